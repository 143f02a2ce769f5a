"""Reads the history that Claude Code keeps of its sessions."""
