"""The outputs of `kubectl get` that hold nothing but the names of objects and the like."""

from __future__ import annotations

import re

from vannevar.commands.engine.call import Call
from vannevar.shell.values import NAME, Stream

# At a high verbosity kubectl logs whole answers, and a sort by a secret's data tells of it.
_ONLY_SELECT = frozenset(
    "-n --context -A -l --field-selector --no-headers -o --show-labels --ignore-not-found --request-timeout".split()
)
_FIELD = r"\.(metadata\.(name|namespace|creationTimestamp)|type|kind)"
_TEXT = r"""\{"([\w /:,=-]|\\[nt])*"\}|[\w /:,=-]"""
_FIELDS = rf"(\{{(\.items\[[0*]\])?{_FIELD}\}}|{_TEXT})+"
# When a template fails, as with an index past the end, kubectl prints all that it was given. These cannot fail on a
# list that holds anything.
_LISTING = (
    rf"name|wide|jsonpath=({_FIELDS}|\{{range \.items\[\*\]\}}{_FIELDS}\{{end\}})"
    rf"|custom-columns=[\w-]*:{_FIELD}(,[\w-]*:{_FIELD})*"
)
# Their names are DNS names. That of a namespace is left unknown, since it may be production's.
_NAMED_PLAINLY = {
    "po|pods?": "pod",
    "deploy|deployments?": "deployment.apps",
    "sts|statefulsets?": "statefulset.apps",
    "jobs?": "job.batch",
    "svc|services?": "service",
}
_ONE_NAME = r"jsonpath=\{(\.items\[-?\d+\])?\.metadata\.name\}"


def _only_selects(call: Call) -> bool:
    has_other_option = any(_ONLY_SELECT.isdisjoint(given.option.names) for given in call.match.given)
    return call.origin.head[1:] == ("get",) and not (has_other_option or call.match.unlisted or call.match.uncertain)


def only_lists(call: Call) -> bool:
    """Whether it prints no object's data or annotations. The default table has neither."""
    forms = call.values("--output")
    if "--allow-missing-template-keys" in " ".join(call.origin.argv):  # with `=false`, it counts as not given
        return False
    is_one_object = len(call.operands) > 1 or "/" in "".join(call.operands)
    if is_one_object and any(".items" in form for form in forms):
        return False
    return _only_selects(call) and all(re.fullmatch(_LISTING, form) for form in forms)


def printed_names(call: Call) -> Stream | None:
    """What it prints, where that is only names."""
    kind, form = "".join(call.operands[:1]), call.value("--output") or ""
    prefix = next((prefix for kinds, prefix in _NAMED_PLAINLY.items() if re.fullmatch(kinds, kind)), None)
    if not prefix or not _only_selects(call):
        return None
    if form == "name":
        return Stream((f"{prefix}/{NAME}",))
    if re.fullmatch(_ONE_NAME, form):
        return Stream(("", NAME), exact=True)
    if form == "jsonpath={.items[*].metadata.name}":  # two stand for any greater number
        return Stream(("", NAME, f"{NAME} {NAME}"), exact=True)
    return None
