"""Printing and transforming text."""
