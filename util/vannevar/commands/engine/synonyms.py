"""Other spellings of the same command, which a pattern that asks or denies must catch too."""

from __future__ import annotations

import re
from collections.abc import Sequence

_VERSIONED = re.compile(r"(python|pip|pypy|ruby|php|gcc|g\+\+|clang(?:\+\+|-format|-tidy)?)-?[0-9][0-9.]*")
_SPELLINGS = {
    "npm install": "npm i|npm in|npm add",
    "npm uninstall": "npm un|npm rm|npm r|npm remove|npm unlink",
    "npm update": "npm up|npm upgrade",
    "npm run": "npm run-script",
    "npm run test": "npm test|npm t|npm tst",
    "npm run start": "npm start",
    "npx": "npm exec|npm x",
    "pnpm install": "pnpm i",
    "pnpm remove": "pnpm rm|pnpm un|pnpm uninstall",
    "pnpm": "pnpm run",
    "yarn": "yarn run",
    "bun install": "bun i",
    "bun add": "bun a",
    "bun remove": "bun rm",
    "bunx": "bun x",
    "cargo run": "cargo r",
    "cargo build": "cargo b",
    "cargo test": "cargo t",
    "docker compose": "docker-compose",
    "docker rmi": "docker image rm",
    "docker": "docker container",
    "git add": "git stage",
    "node": "nodejs",
}
_USUAL = {
    tuple(other.split()): tuple(usual.split()) for usual, others in _SPELLINGS.items() for other in others.split("|")
}


def without_version(program: str) -> str:
    versioned = _VERSIONED.fullmatch(program)
    return versioned[1] if versioned else program


def usual_spelling(words: Sequence[str]) -> tuple[str, ...]:
    words = (without_version(words[0]), *words[1:])
    for length in (3, 2, 1):
        if words[:length] in _USUAL:
            return usual_spelling(_USUAL[words[:length]] + words[length:])
    return words
