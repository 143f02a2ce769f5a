"""Claude Code: its hook protocol, tools, modes, settings and permission rules."""
