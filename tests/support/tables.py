"""Cases written one to a line."""

import pytest


def lines(text):
    """Parametrize a test's `command` with each line of `text`, in which `\\n` stands for a line break."""
    commands = [line.strip().replace("\\n", "\n") for line in text.strip().splitlines()]
    return pytest.mark.parametrize("command", commands)
