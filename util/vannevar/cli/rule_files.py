"""Edits the user's or the project's Vannevar settings, and keeps the file valid, out of git and no more trusted."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager

from vannevar.cli.current_project import keep_out_of_git, short
from vannevar.cli.output import UserError, say
from vannevar.cli.trust import record_trust
from vannevar.decision import Situation
from vannevar.host import Host
from vannevar.host.locations import PROJECT_SETTINGS, global_settings
from vannevar.settings.document import checked
from vannevar.settings.editing import JsonText, editing
from vannevar.settings.trust import is_trusted


def rule_file(situation: Situation, everywhere: bool) -> str:
    if everywhere:
        return global_settings(situation.host)
    if not situation.project:
        raise UserError(f"{short(situation.launched)} is not a project; run this in one, or add --global")
    return f"{situation.project}/{PROJECT_SETTINGS}"


@contextmanager
def editing_rules(path: str, loosens: bool = False) -> Iterator[JsonText]:
    host = Host(os.environ)
    is_global = path == global_settings(host)
    if os.path.islink(path) and not os.path.exists(path):
        raise UserError(f"{short(path)} is a link that leads nowhere")
    with editing(path) as document:
        was_trusted = is_global or document.original is None or is_trusted(host, path, document.original)
        if loosens and not was_trusted:
            raise UserError(
                f"{short(path)} came with the clone, so an approval in it would not count.\n"
                "Review it with `vannevar trust` first, or add --global."
            )
        yield document
        if document.is_changed:
            checked(document.get())
    if is_global or not document.is_changed:
        return
    if was_trusted and not is_trusted(Host(os.environ), path, document.content):
        record_trust(host, path, document.content)
    if keep_out_of_git(path):
        say(("The project's settings stay out of git, through .git/info/exclude.", "dim"))
