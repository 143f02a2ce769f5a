"""Losses that a command's words do not show."""
