"""The `vannevar` command."""
