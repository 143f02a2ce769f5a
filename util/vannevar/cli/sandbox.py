"""`vannevar sandbox`."""

from __future__ import annotations

import os
from argparse import Namespace

from vannevar.cli.current_project import short, situation_at
from vannevar.cli.output import UserError, say
from vannevar.clients.claude.sandbox import checks, is_on, syncing, user_record
from vannevar.clients.claude.wiring import ClaudeWiring
from vannevar.clients.wiring import Check
from vannevar.decision import Situation
from vannevar.hook.wiring import hook_command
from vannevar.host import HostError
from vannevar.model.limits import LimitExceeded
from vannevar.settings.editing import EditError


def sandbox(arguments: Namespace) -> int:
    situation = situation_at()
    if arguments.state == "on":
        return _switch_on(situation)
    if not is_on(situation.host):
        say("The sandbox is off.", "" if arguments.state else " `vannevar sandbox on` confines commands.")
    elif arguments.state == "off":
        switch_off(situation)
    else:
        say("The sandbox is on.")
        return _report(situation)
    return 0


def _switch_on(situation: Situation) -> int:
    if cause := checks.obstacle(situation.host):
        raise UserError(f"nothing was changed, as the sandbox cannot run here: {cause}")
    changed = _sync(situation_at(), overrule=True)
    for path in changed:
        say(("Wrote", "green"), " the sandbox settings to ", (short(path), "bold"), ".")
    if changed:
        say("Restart Claude Code. Each other project gets its part at its first command.")
    else:
        say("The sandbox is already on.")
    return _report(situation_at())


def switch_off(situation: Situation, only_here: bool = False) -> None:
    host = situation.host
    for record in [syncing.project_record(host, situation.launched)] if only_here else syncing.all_records(host):
        if path := syncing.restore(host, record):
            say(("Took", "green"), " the sandbox settings out of ", (short(path), "bold"), ".")


def keep_in_step() -> int:
    """After a command that may have changed the rules."""
    situation = situation_at()
    if is_on(situation.host) and (problem := _sync_problem(situation)):
        say(("Note: ", "yellow"), problem)
    return 0


def sandbox_checks(situation: Situation) -> list[Check]:
    """Brings the settings in step first, as the next call would."""
    if not is_on(situation.host):
        return []
    if not os.access(os.path.dirname(user_record(situation.host)), os.W_OK):
        return [Check("note", "sandbox", "not checked: Vannevar's state is read-only here, as it is in the sandbox")]
    if problem := _sync_problem(situation):
        return [Check("FAIL", "sandbox", problem)]
    found = list(checks.findings(situation_at()))
    wiring = _wiring(situation)
    if not wiring.is_wired() or any("--client" not in wired.command for wired in wiring.wired_commands()):
        found.append(Check("note", "sandbox", "commands still ask until you run `vannevar install`"))
    return found or [Check("ok", "sandbox", "on, and in step with the rules")]


def _report(situation: Situation) -> int:
    found = [check for check in sandbox_checks(situation) if check.status != "ok"]
    for check in found:
        say(("Problem: ", "red") if check.status == "FAIL" else ("Note: ", "yellow"), check.detail)
    return int(any(check.status == "FAIL" for check in found))


def _sync_problem(situation: Situation) -> str | None:
    try:
        if syncing.is_in_users_settings(situation.host):
            _sync(situation)
    except (UserError, EditError, HostError, OSError) as error:
        return f"the sandbox is out of step, so commands still ask: {error}"
    return None


def _sync(situation: Situation, overrule: bool = False) -> list[str]:
    try:
        return syncing.sync(situation, _wiring(situation).is_wired(), os.environ, overrule)
    except LimitExceeded as error:
        raise UserError(f"the search for this project's secrets is {error}") from error


def _wiring(situation: Situation) -> ClaudeWiring:
    return ClaudeWiring(situation.host, situation.launched, hook_command(ClaudeWiring.name))
