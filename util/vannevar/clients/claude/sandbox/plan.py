"""What the policy comes to in the client's sandbox settings.

The user's file gets what holds everywhere. Whatever opens something for a project goes into that project's local file,
so a project in which no hook has run is confined and still asks.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from vannevar.clients.claude.sandbox import secrets
from vannevar.clients.claude.settings import client_files
from vannevar.decision import Situation
from vannevar.host import Host, is_within
from vannevar.host.git import is_tracked
from vannevar.host.locations import PROJECT_SETTINGS, config_folder, global_settings, state_folder
from vannevar.host.placeholders import is_placeholder
from vannevar.policy.guards import configures_an_agent
from vannevar.policy.network import REGISTRIES, is_host
from vannevar.policy.places import Zone
from vannevar.settings import Settings
from vannevar.settings.files import TEAM_SETTINGS

ENABLED, UNASKED = "sandbox.enabled", "sandbox.autoAllowBashIfSandboxed"
DENY_READ, DENY_WRITE = "sandbox.filesystem.denyRead", "sandbox.filesystem.denyWrite"
ALLOW_READ, ALLOW_WRITE = "sandbox.filesystem.allowRead", "sandbox.filesystem.allowWrite"
ALLOW_HOSTS, DENY_HOSTS = "sandbox.network.allowedDomains", "sandbox.network.deniedDomains"
VARIABLES = "sandbox.credentials.envVars"
_DEPTH_IN_OTHER_PLACES = 2  # they can be as large as a package cache
_configures_an_agent = lru_cache(maxsize=1024)(configures_an_agent)  # it goes by the name alone


class Plan(NamedTuple):
    """For one of the client's files, by dotted key."""

    switches: dict[str, bool]
    lists: dict[str, list[Any]]


def for_user(situation: Situation) -> Plan:
    host = situation.host

    def everywhere(key: str) -> set[str]:
        return {entry.value for entry in situation.settings.entries(key) if entry.source == global_settings(host)}

    shared = {situation.places.real(path) for path in everywhere("sandboxReadPaths") if path[0] in "/~$"}
    own = (f"{config_folder(host)}/vannevar", global_settings(host), state_folder(host))  # the file may be a link
    return Plan(
        {ENABLED: True, "sandbox.failIfUnavailable": True, UNASKED: False},
        {
            DENY_READ: sorted(secrets.machine_secrets(host) - shared),
            ALLOW_READ: sorted(shared),
            DENY_WRITE: sorted(set(map(host.real_path, own))),
            DENY_HOSTS: sorted(everywhere("denyHosts")),
            VARIABLES: _hidden(set(secrets.CLIENT_VARIABLES) - everywhere("sandboxVariables")),
        },
    )


def for_project(situation: Situation, seen_variables: Iterable[str], is_hooked: bool) -> Plan:
    """Commands run unasked only where the hook is there to ask about hazards."""
    settings, places = situation.settings, situation.places
    shared = _paths(situation, "sandboxReadPaths")
    writable = _paths(situation, "additionalPaths")
    read_only = (path for folder in (situation.launched, *writable) for path in places.read_only_below(folder))
    variables = {*secrets.USUAL_VARIABLES, *seen_variables, *_configured_secrets(situation)}
    return Plan(
        {UNASKED: True} if is_hooked else {},
        {
            # Git holds a tracked file's content anyway, and would take a hidden one for changed.
            DENY_READ: sorted(p for p in project_secrets(situation) - shared if not is_tracked(situation.host, p)),
            ALLOW_READ: sorted(shared),
            DENY_WRITE: sorted({*_guards(situation, writable), *filter(os.path.exists, read_only)}),
            ALLOW_WRITE: sorted(writable),
            ALLOW_HOSTS: sorted(_open_hosts(settings)),
            DENY_HOSTS: sorted(_values(settings, "denyHosts")),
            VARIABLES: _hidden(variables - _values(settings, "sandboxVariables")),
        },
    )


def project_secrets(situation: Situation) -> set[str]:
    """Those in the project, and near the top of the other places that the settings name."""
    host, places = situation.host, situation.places
    found = secrets.secrets_below(host, situation.project or situation.launched)
    for folder in _paths(situation, "additionalPaths") | _paths(situation, "readOnlyPaths"):
        if not is_within(places.home, folder) and places.locate(folder).zone is not Zone.TEMPORARY:
            found |= secrets.secrets_below(host, folder, _DEPTH_IN_OTHER_PLACES)
    return found


def _guards(situation: Situation, writable: set[str]) -> set[str]:
    """Vannevar's and the agents' settings, where they would be writable. Ours may not be created either."""
    launched = situation.launched
    roots = (launched, *writable, *(situation.places.real(each.value) for each in situation.client.opened_folders()))
    paths = {*filter(os.path.exists, situation.places.guarded_paths()), *_agent_settings(situation.host, launched)}
    paths -= {
        f"{launched}/.claude/settings.json",
        f"{launched}/.claude/settings.local.json",
    }  # the client does it
    reachable = {path for path in paths if any(is_within(path, root) for root in roots) and not is_placeholder(path)}
    return {*reachable, f"{launched}/{PROJECT_SETTINGS}", f"{launched}/{TEAM_SETTINGS}"}


def _agent_settings(host: Host, folder: str) -> list[str]:
    """The client guards its own, and keeps worktrees beside them."""
    paths = (f"{folder}/{name}" for name in host.names(folder) if name != ".claude")
    return list(filter(_configures_an_agent, paths))


def _open_hosts(settings: Settings) -> set[str]:
    """The sandbox cannot tell reading from writing, and has no way to ask about one host within a wildcard."""
    if {"remote-read", "remote-write"} & (_values(settings, "askEffects") | _values(settings, "denyEffects")):
        return set()
    hosts = _values(settings, "allowHosts") | _values(settings, "writeHosts")
    if {"remote-read", "remote-read:registry", "install", "install:declared"} & _values(settings, "allowEffects"):
        hosts |= REGISTRIES
    asked, denied = _values(settings, "askHosts"), _values(settings, "denyHosts")
    return {
        host
        for host in map(str.lower, hosts)
        if not any(is_host(rule, host) for rule in asked | denied)
        and not any(is_host(host, rule.lower()) for rule in asked)
    }


def _configured_secrets(situation: Situation) -> set[str]:
    blocks = (file.document.get("env") for file in client_files(situation.host, situation.launched))
    return {name for block in blocks if isinstance(block, dict) for name in secrets.secret_variables(block)}


def _hidden(variables: set[str]) -> list[dict[str, str]]:
    return [{"name": name, "mode": "deny"} for name in sorted(variables)]


def _values(settings: Settings, key: str) -> set[str]:
    return {entry.value for entry in settings.entries(key)}


def _paths(situation: Situation, key: str) -> set[str]:
    return set(map(situation.places.real, _values(situation.settings, key)))
