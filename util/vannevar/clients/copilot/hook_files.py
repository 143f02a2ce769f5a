"""Where Vannevar's own hook for Copilot lies."""

from __future__ import annotations

from vannevar.host import Host
from vannevar.host.git import find_repository
from vannevar.host.locations import agent_folders


def user_file(host: Host) -> str:
    return f"{agent_folders(host)['copilot']}/hooks/vannevar.json"


def project_file(host: Host, launched: str) -> str:
    repository = find_repository(host, launched)
    return f"{repository.root if repository else launched}/.github/hooks/vannevar.json"


def commands_in(path: str) -> list[str]:
    from vannevar.clients.hook_groups import is_ours  # only a call through Claude Code's hook needs these
    from vannevar.clients.user_files import read_object

    hooks = read_object(path).get("hooks")
    entries = hooks.get("PreToolUse") if isinstance(hooks, dict) else None
    commands = [entry.get("bash") for entry in entries if isinstance(entry, dict)] if isinstance(entries, list) else []
    return [str(command) for command in commands if is_ours(command)]


def has_own_hook(host: Host, launched: str) -> bool:
    return any(commands_in(path) for path in (user_file(host), project_file(host, launched)))
