"""What Claude Code decides about a call from its own rules, as measured on version 2.1.358."""
