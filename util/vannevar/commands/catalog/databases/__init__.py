"""The clients of databases."""
