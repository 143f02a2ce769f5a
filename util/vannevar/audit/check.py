"""Holds the history against the client's rules as they are today."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from vannevar.audit.table import Usage
from vannevar.clients.claude.native.model import Client, NativeVerdict
from vannevar.host import is_within


class Checked(NamedTuple):
    usage: Usage
    verdict: NativeVerdict


def check(client: Client, usages: Iterable[Usage]) -> list[Checked]:
    return [Checked(usage, decide_in_place(client, usage.command, usage.cwd, usage.project)) for usage in usages]


def in_place(client: Client, project: str) -> Client:
    """Paths are judged from where a call was made, which may be a worktree or another project."""
    return client._replace(project=project) if project and not is_within(project, client.project) else client


def decide_in_place(client: Client, command: str, cwd: str, project: str) -> NativeVerdict:
    client = in_place(client, project)
    return client.decide(command, cwd if is_within(cwd, client.project) else None)


def result_files(checked: Iterable[Checked]) -> dict[str, list[Checked]]:
    by_decision: dict[str, list[Checked]] = {"allow": [], "ask": [], "deny": []}
    for row in checked:
        by_decision[row.verdict.decision].append(row)
    return {
        "commands_not_allowed.tsv": by_decision["ask"],
        "commands_denied.tsv": by_decision["deny"],
        "commands_compound_not_allowed.tsv": [row for row in by_decision["ask"] if row.verdict.compound],
    }
