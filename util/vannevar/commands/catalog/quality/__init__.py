"""Linters and generators that belong to no one language."""
