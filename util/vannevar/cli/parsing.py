"""The parsers of the subcommands."""

from __future__ import annotations

import argparse
from typing import NoReturn

from vannevar.model.text import printable


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {printable(message)}\nSee `{self.prog} --help`.\n")


class Commands:
    """The parser of each subcommand, by name."""

    def __init__(self) -> None:
        self.parsers: dict[str, Parser] = {}

    def add(self, name: str, module: str, description: str, *examples: str, notes: str = "") -> Parser:
        shown = "examples:" + "".join(f"\n  vannevar {name} {example}" for example in examples) if examples else ""
        self.parsers[name] = parser = Parser(
            prog=f"vannevar {name}",
            description=description,
            epilog="\n\n".join(filter(None, (notes, shown))),
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        parser.set_defaults(module=module, command=name)
        return parser
