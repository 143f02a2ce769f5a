"""`vannevar allow`, `ask`, `deny` and `forget`."""

from __future__ import annotations

from argparse import Namespace

from vannevar.cli.current_project import short, situation_at
from vannevar.cli.output import UserError, say
from vannevar.cli.rules.checks import check_effect, check_form, note, note_reach
from vannevar.cli.rules.last import allow_last
from vannevar.cli.rules.lists import RuleFile, typed_path
from vannevar.cli.rules.parsers import PATTERN_LISTS, RULE_OPTIONS
from vannevar.decision import Situation

_RULE_LISTS = [*PATTERN_LISTS.values(), *(key for option in RULE_OPTIONS.values() for key in option.lists.values())]


def allow(arguments: Namespace) -> int:
    return allow_last(arguments.scope, arguments.yes) if arguments.last else _add_rule(arguments)


def _add_rule(arguments: Namespace) -> int:
    situation = situation_at()
    option, typed = _given(arguments)
    key = (RULE_OPTIONS[option].lists if option else PATTERN_LISTS)[arguments.command]
    value = typed.strip()
    check_form(key, value)
    if arguments.message is not None and not key.endswith("Commands"):
        raise UserError("only a command pattern can have a --message")
    file = RuleFile(situation, arguments.scope)
    if key.endswith("Paths"):
        value = typed_path(situation, typed)
    check_effect(situation, key, value, arguments.scope)
    file.add([(key, file.stored_path(typed, value) if key.endswith("Paths") else value)], arguments.message)
    note_reach(situation_at(), key, value)
    return 0


ask = deny = _add_rule


def forget(arguments: Namespace) -> int:
    situation = situation_at()
    option, typed = _given(arguments)
    lists = list(RULE_OPTIONS[option].lists.values()) if option else _RULE_LISTS
    if option == "--host":
        lists.append("writeHosts")
    scopes = [arguments.scope]
    if arguments.scope == "project":
        scopes = ["project", "global"] if situation.project else ["global"]
    for scope in scopes:
        file = RuleFile(situation, scope)
        if keys := file.remove(lists, typed):
            say(("Removed ", "green"), (typed, "bold"), f" from {' and '.join(keys)} in {file.name}")
            for key, source in _holders(situation_at(), file, keys, typed):
                note(f"it is also in {key} in {short(source)}.")
            return 0
    for _, source in _holders(situation, file, lists, typed):
        if any(layer.source == source and layer.scope == "team" for layer in situation.settings.layers):
            raise UserError(f"that rule is in the team's {short(source)}; add --team to remove it there")
    raise UserError(f"there is no rule {typed!r} to forget; `vannevar config` lists the rules")


def _given(arguments: Namespace) -> tuple[str | None, str]:
    """The option that names the rule, or None for a pattern, and what was typed."""
    for option in RULE_OPTIONS:
        if (typed := getattr(arguments, option, None)) is not None:
            return option, typed
    return None, arguments.subject


def _holders(situation: Situation, file: RuleFile, keys: list[str], typed: str) -> list[tuple[str, str]]:
    """Each list, with its file, that holds the rule."""
    return [
        (key, layer.source)
        for layer in situation.settings.layers
        for key in keys
        if any(file.is_rule(key, typed, item) for item in layer.document.get(key, []))
    ]
