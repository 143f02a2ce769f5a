"""The PreToolUse hook: a tiny client, the warm process that it asks, and the protocol that both speak."""
