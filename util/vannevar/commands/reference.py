"""Writes the command reference from the catalog: `python -m vannevar.commands.reference > docs/commands.md`."""

from __future__ import annotations

from collections.abc import Iterator

from vannevar.commands import catalog
from vannevar.commands.engine.notation import Command, described_commands
from vannevar.model.effects import PUBLIC_NAME

_INTRODUCTION = """# Command reference

Generated from the catalog by `python -m vannevar.commands.reference`.
See [Adding a command](adding-a-command.md).
A command, subcommand or option that the catalog lacks is unknown, and asks.

*Effect* is what the command does besides reading and writing files; its arguments may add to that or replace it.
*Marked options* carry an effect of their own. Each example also runs as a test, and names the finer kinds of effect:
`list` is a read of names; `replace`, `move` and `mode` are writes; `git-read` and `stage` are `git-local`.
"""


def reference() -> str:
    known = {name: entry for name, entry in catalog.load().items() if not entry.secrets_only}
    lines = [_INTRODUCTION]
    for family in sorted({entry.module.partition(".")[0] for entry in known.values()}):
        programs = {name: entry for name, entry in known.items() if entry.module.partition(".")[0] == family}
        lines += (f"## {family.replace('_', ' ').capitalize()}", "", "| Command | Effect | Marked options | Example |")
        lines += ("|---|---|---|---|", *map(_row, described_commands(programs)), "")
    return "\n".join(lines)


def _row(entry: Command) -> str:
    example = next(iter(entry.examples.items()), None)
    cells = (
        _code(entry.names.replace("|", ", ")),
        PUBLIC_NAME[entry.effect] if entry.effect else "",
        "; ".join(_marked(entry)),
        f"{_code(example[0])}: {_code(example[1]) if example[1] else 'nothing'}" if example else "",
    )
    return f"| {' | '.join(cells)} |"


def _marked(entry: Command) -> Iterator[str]:
    by_effect: dict[str, list[str]] = {}
    for option in dict.fromkeys(entry.declared.values()):
        kind = option.adds or option.replaces
        if kind or "program" in option.roles:
            by_effect.setdefault(PUBLIC_NAME[kind] if kind else "unknown", []).append(option.names[-1])
    return (f"{_code(' '.join(names))}: {effect}" for effect, names in by_effect.items())


def _code(text: str) -> str:
    text = text.replace("|", "\\|").replace("\n", " \u21b5 ")
    return f"`` {text} ``" if "`" in text else f"`{text}`"


if __name__ == "__main__":
    print(reference(), end="")
