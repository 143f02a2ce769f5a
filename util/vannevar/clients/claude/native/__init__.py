"""What Claude Code decides about a Bash command from its own rules, as measured on version 2.1.358."""

from vannevar.clients.claude.native.model import Client, NativeVerdict
from vannevar.clients.claude.native.rules import Rule, Rules

__all__ = ["Client", "NativeVerdict", "Rule", "Rules"]
