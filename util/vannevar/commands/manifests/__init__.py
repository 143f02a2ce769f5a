"""Readers of the files in which projects define their tasks."""
