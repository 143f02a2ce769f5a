"""Chooses a settings file and edits it. The file stays valid and no more trusted, and a personal one out of git."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager

from vannevar.cli.current_project import keep_out_of_git, short
from vannevar.cli.output import UserError, say
from vannevar.cli.trust import record_trust
from vannevar.decision import Situation
from vannevar.host import Host
from vannevar.host.git import find_repository
from vannevar.host.locations import PROJECT_SETTINGS, global_settings, state_folder
from vannevar.settings import Layer
from vannevar.settings.document import checked
from vannevar.settings.editing import JsonText, editing
from vannevar.settings.files import TEAM_SETTINGS, is_current, personal_file, session_file, team_files
from vannevar.settings.trust import is_trusted


def rule_file(situation: Situation, everywhere: bool) -> str:
    if everywhere:
        return global_settings(situation.host)
    if not situation.project:
        raise UserError(f"{short(situation.launched)} is not a project; run this in one, or add --global")
    return personal_file(situation.host, situation.project)


def team_file(situation: Situation) -> str:
    """That of this checkout: the nearest that there is, or else a new one at the repository's root."""
    if not situation.project:
        raise UserError(f"{short(situation.launched)} is not a project; run this in one")
    if roots := list(team_files(situation.host, situation.launched).values()):
        return f"{roots[-1]}/{TEAM_SETTINGS}"
    repository = find_repository(situation.host, situation.project)
    is_usable = repository and repository.root != situation.places.home
    return f"{repository.root if repository and is_usable else situation.project}/{TEAM_SETTINGS}"


def fresh_session_file(host: Host, session: str) -> str:
    """Grants that have run out are removed, so that an edit does not bring them back."""
    if not session:
        raise UserError("that call came from no session")
    folder = os.path.dirname(path := session_file(host, session))
    os.makedirs(state_folder(host), 0o700, exist_ok=True)
    os.makedirs(folder, 0o700, exist_ok=True)
    for name in os.listdir(folder):
        if not is_current(f"{folder}/{name}"):
            os.unlink(f"{folder}/{name}")
    return path


@contextmanager
def editing_rules(path: str, loosens: bool = False) -> Iterator[JsonText]:
    host = Host(os.environ)
    is_personal = path.endswith(f"/{PROJECT_SETTINGS}")
    is_shared = path.endswith(f"/{TEAM_SETTINGS}")
    if os.path.islink(path) and not os.path.exists(path):
        raise UserError(f"{short(path)} is a link that leads nowhere")
    with editing(path, private=not is_shared and not os.path.exists(path)) as document:
        was_trusted = document.original is None or is_trusted(host, path, document.original)
        if is_shared and not Layer(path, document.get()).loosening():
            was_trusted = True  # whatever it approves after this edit is the user's own
        if loosens and is_personal and not was_trusted:
            raise UserError(
                f"{short(path)} came with the clone, so an approval in it would not count.\n"
                "Review it with `vannevar trust` first, or add --global."
            )
        yield document
        if document.is_changed:
            checked(document.get())
    if not document.is_changed or not (is_personal or is_shared):
        return
    if was_trusted and not is_trusted(Host(os.environ), path, document.content):
        record_trust(host, path, document.content)
    if loosens and not was_trusted:
        say(("Note: ", "yellow"), "this file approves nothing for you until you review it with `vannevar trust`.")
    if is_personal and keep_out_of_git(path):
        say(("The project's settings stay out of git, through .git/info/exclude.", "dim"))
