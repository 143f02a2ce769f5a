"""Learns from Claude Code's transcripts: what was asked, which rules would help, and what Vannevar would change."""

from collections.abc import Callable
from contextlib import AbstractContextManager

# Given a label and a total, yields the function that is told of each advance.
Progress = Callable[[str, int], AbstractContextManager[Callable[[int], None]]]


class AuditError(Exception):
    """Something that the user can put right. The message names the cause."""
