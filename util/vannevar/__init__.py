"""Works out what a Claude Code tool call would do, and whether that needs the user."""

from vannevar.decision import decide
from vannevar.verdict import Decision, Finding, Fix, Verdict

__all__ = ["Decision", "Finding", "Fix", "Verdict", "decide"]
