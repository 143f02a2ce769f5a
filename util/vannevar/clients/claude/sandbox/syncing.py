"""Brings the client's files in step with the policy, and puts them back."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from vannevar.clients.claude.sandbox import git_exclude, plan, user_record
from vannevar.clients.claude.sandbox.records import Record, put_in, take_out
from vannevar.clients.claude.sandbox.secrets import secret_variables
from vannevar.clients.claude.settings import ClientFile, client_file
from vannevar.decision import Situation
from vannevar.host import Host
from vannevar.host.git import is_tracked
from vannevar.host.locations import config_folder
from vannevar.settings.editing import EditError
from vannevar.settings.trust import digest


def sync(situation: Situation, is_hooked: bool, environment: Mapping[str, str], overrule: bool = False) -> list[str]:
    """Returns the files that changed. `environment` is searched for secrets, whose names are remembered."""
    host, launched = situation.host, situation.launched
    if situation.settings.problems:
        raise EditError(f"fix the settings in {situation.settings.problems[0]}")
    user = Record(_users_file(host), variables=sorted(secret_variables(environment)))
    changed = [user.file] if put_in(plan.for_user(situation), user, user_record(host), overrule) else []
    if not situation.project:
        return changed
    local = Record(f"{launched}/.claude/settings.local.json", launched)
    # This is written unasked, so a clone must not be able to aim it at another file, or carry it into a commit.
    if os.path.realpath(local.file) != local.file or is_tracked(host, local.file):
        raise EditError(f"{local.file} was left as it is: git tracks it, or a link leads there")
    wanted = plan.for_project(situation, (Record.load(user_record(host)) or user).variables, is_hooked)
    if put_in(wanted, local, project_record(host, launched), overrule):
        changed.append(local.file)
    git_exclude.cover(host, launched, [local.file, *wanted.lists[plan.DENY_READ]], wanted.lists[plan.DENY_WRITE])
    return changed


def is_in_users_settings(host: Host) -> bool:
    """Whoever takes the sandbox out by hand does not want it put back."""
    file = client_file("user", _users_file(host))
    return file is not None and setting(file, plan.ENABLED) is True


def setting(file: ClientFile, key: str) -> Any:
    value: Any = file.document
    for name in key.split("."):
        value = value.get(name) if isinstance(value, dict) else None
    return value


def _users_file(host: Host) -> str:
    return f"{config_folder(host)}/settings.json"


def project_record(host: Host, launched: str) -> str:
    return f"{os.path.dirname(user_record(host))}/project-{digest(os.fsencode(launched))[:16]}.json"


def all_records(host: Host) -> list[str]:
    """The user's comes last: while it is there, `off` can be tried again."""
    folder = os.path.dirname(user_record(host))
    projects = sorted(name for name in host.names(folder) if name.startswith("project-"))
    return [*(f"{folder}/{name}" for name in projects), user_record(host)]


def restore(host: Host, record_path: str) -> str | None:
    """Returns the file that was put back, if there is such a record."""
    record = Record.load(record_path)
    if not record:
        return None
    if record.launched:
        git_exclude.uncover(host, record.launched)
    take_out(record, record_path)
    return record.file
