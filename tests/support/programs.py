"""Tables of inline programs: a language and a program on each line, with ¶ for a line break."""

import shlex

import pytest


def programs(table):
    starts = {"py": "python3 -c", "js": "bun -e", "rb": "ruby -e"}
    rows = [line.partition(" ") for line in table.strip().splitlines()]
    commands = [f"{starts[language]} {shlex.quote(text.replace('¶', chr(10)))}" for language, _, text in rows]
    return pytest.mark.parametrize("command", commands)
