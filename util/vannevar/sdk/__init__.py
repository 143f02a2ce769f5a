"""Puts Vannevar's policy in front of a Claude Agent SDK program. Needs the extra `vannevar[sdk]`."""

from vannevar.sdk.guard import Guard
from vannevar.sdk.records import Outcome, Question
from vannevar.sdk.terminal import ask_in_terminal

__all__ = ["Guard", "Outcome", "Question", "ask_in_terminal"]
