"""`vannevar audit` and the four `claude-audit-*` commands."""
