"""Learns from Claude Code's transcripts: what was asked, which rules would help, and what Vannevar would change."""
