"""Readers of the small programs that commands take inline."""
