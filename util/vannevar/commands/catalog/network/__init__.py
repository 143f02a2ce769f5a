"""Requests, transfers and remote shells."""
