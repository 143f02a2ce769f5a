"""`vannevar install` and `uninstall`."""

from __future__ import annotations

import difflib
from argparse import Namespace
from collections.abc import Sequence

from vannevar.cli.current_project import keep_out_of_git, short, situation_at
from vannevar.cli.output import UserError, say
from vannevar.cli.sandbox import switch_off
from vannevar.cli.undo_store import say_where_copies_are
from vannevar.clients.claude.plugins import OWN_PLUGIN
from vannevar.clients.user_files import Change, UserFile
from vannevar.clients.wiring import DEFAULT_AGENT, WIRINGS, Wiring, wiring_class
from vannevar.decision import Situation
from vannevar.hook import resident
from vannevar.hook.wiring import hook_command
from vannevar.host.git import find_repository
from vannevar.masking import mask


def wiring_for(situation: Situation, agent: str | None) -> Wiring:
    agent = agent or DEFAULT_AGENT
    if agent not in WIRINGS:
        raise UserError(f"--agent takes one of {', '.join(WIRINGS)}, not {agent!r}")
    return wiring_class(agent)(situation.host, situation.launched, hook_command(agent))


def install(arguments: Namespace) -> int:
    situation = situation_at()
    wiring = wiring_for(situation, arguments.agent)
    files = _files(situation, wiring, arguments.project)
    planned = [change for file in files if (change := file.put_in(situation.host, dry_run=True))]
    if not planned:
        say("Vannevar is already wired into ", _named(files), ".")
    elif arguments.dry_run:
        _show(planned)
    else:
        for change in filter(None, (file.put_in(situation.host, dry_run=False) for file in files)):
            say(("Wired", "green"), " Vannevar into ", (short(change.path), "bold"), ".")
            _mention_backup(change)
            if arguments.project and keep_out_of_git(change.path):
                say(("The file is listed in .git/info/exclude, so it stays out of git.", "dim"))
            elif arguments.project and _is_tracked(situation, change.path):
                say(("Do not commit this change:", "yellow"), " the hook's path is true of this machine only.")
        say(f"{wiring.next_step()} `{wiring.own_command('doctor')}` checks the wiring.")
    if not arguments.agent:
        _name_other_agents(situation)
    return 0


def uninstall(arguments: Namespace) -> int:
    situation = situation_at()
    wiring = wiring_for(situation, arguments.agent)
    files = _files(situation, wiring, arguments.project)
    if wiring.name == DEFAULT_AGENT and not arguments.dry_run:  # without the hooks, hazards would run in it unasked
        switch_off(situation, only_here=arguments.project)
    changes = [change for file in reversed(files) if (change := file.take_out(situation.host, arguments.dry_run))]
    if not changes:
        say("Vannevar is not wired into ", _named(files), ".")
    elif arguments.dry_run:
        _show(changes)
        return 0
    for change in changes:
        path = (short(change.path), "bold")
        say(("Removed", "green"), " Vannevar's hooks from ", path, ". Your rules and log are kept.")
        _mention_backup(change)
    if not arguments.dry_run:
        resident.stop(situation.host)  # wherever the hooks remain, the next call starts it again
        say_where_copies_are(situation)
    command = wiring.own_command("uninstall")
    how = {
        "user": f"run `{command}`",
        "project": f"run `{command} --project`",
        "plugin": f"run `claude plugin uninstall {OWN_PLUGIN}`",
        "other": "edit that file",
    }
    remaining = wiring_for(situation_at(), arguments.agent).wired_commands()
    for path_left, scope in {wired.path: wired.scope for wired in remaining}.items():
        say(("It is still wired", "yellow"), f" into {short(path_left)}: {how[scope]}.")
    return 0


def _files(situation: Situation, wiring: Wiring, in_project: bool) -> Sequence[UserFile]:
    if in_project and not situation.project:
        raise UserError(f"{short(situation.launched)} is not a project; run this in one, or leave out --project")
    return wiring.files(in_project)


def _is_tracked(situation: Situation, path: str) -> bool:
    repository = find_repository(situation.host, situation.launched)
    return bool(repository and repository.tracks(path))


def _name_other_agents(situation: Situation) -> None:
    for wiring in (wiring_for(situation, agent) for agent in WIRINGS if agent != DEFAULT_AGENT):
        if wiring.is_on_this_machine() and not wiring.is_wired():
            say(f"{wiring.title} is here too; `{wiring.own_command('install')}` gives it the same policy.")


def _named(files: Sequence[UserFile]) -> tuple[str, str]:
    return " and ".join(short(file.path) for file in files), "bold"


def _mention_backup(change: Change) -> None:
    if change.backup:
        say((f"The earlier file is kept as {short(change.backup)}.", "dim"))


def _show(changes: Sequence[Change]) -> None:
    for change in changes:
        say("Would change ", (short(change.path), "bold"), ":")
        # No context is shown, as the lines around may hold an API key.
        lines = difflib.unified_diff(change.before.splitlines(), change.after.splitlines(), n=0, lineterm="")
        for line in list(lines)[2:]:
            say((mask(line.expandtabs(4)), {"+": "green", "-": "red"}.get(line[0], "dim")))
