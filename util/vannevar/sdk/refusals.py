"""Narrows a verdict to allow, ask or deny. A guard has no client's rules to pass to, and some things it never asks."""

from __future__ import annotations

from vannevar.decision import Situation
from vannevar.host import is_within
from vannevar.model.effects import Kind
from vannevar.model.verdict import Finding, Verdict
from vannevar.policy.modes import verdict_for
from vannevar.policy.ruling import DESCRIPTIONS

_SYSTEM_FOLDERS = """
    /bin /boot /dev /etc /lib /lib32 /lib64 /opt /proc /run /sbin /sys /usr /var
    /Applications /Library /System /private/etc /private/var
""".split()
_SCRATCH_FOLDERS = ("/var/tmp", "/var/folders", "/private/var/tmp", "/private/var/folders")


def narrowed(situation: Situation, verdict: Verdict, mode: str) -> Verdict:
    if verdict.decision == "deny":
        return verdict
    for finding in verdict.effects:
        if advice := _advice(situation, finding, mode):
            reason = verdict_for([finding._replace(decision="deny")], "default", "ask").reason
            return denied(verdict._replace(reason=reason, cause=finding), advice)
    return verdict if verdict.decision == "allow" else verdict._replace(decision="ask")


def denied(verdict: Verdict, advice: str) -> Verdict:
    return verdict._replace(decision="deny", reason=f"{verdict.reason}. {advice}")


def _advice(situation: Situation, finding: Finding, mode: str) -> str | None:
    """What the model should do instead, if this effect is refused without asking."""
    if _changes_the_system(situation, finding):
        return "System directories are never written; work inside the project instead."
    if finding.decision == "allow":
        is_premature = mode == "plan" and finding.changes and finding.kind != "tool"
        return "Change nothing while in plan mode." if is_premature else None
    if finding.rule == "error":
        return "A call that cannot be judged is not run; try a simpler one, or tell the user."
    if finding.kind == "tool":
        return "It is not in the allowTools setting; use another tool."
    if finding.kind in (Kind.PRIVILEGE, Kind.CATASTROPHE):
        return "Do the task without it, or tell the user what to run."
    if finding.hazard and finding.description.startswith(DESCRIPTIONS[Kind.DELETE]):
        return "Delete only committed files, build output and temporary files."
    return None


def _changes_the_system(situation: Situation, finding: Finding) -> bool:
    path = finding.path
    # Allowing writes in general does not open these folders; naming one in additionalPaths does.
    is_allowed_place = finding.decision == "allow" and not finding.rule.startswith("allowEffects")
    if path is None or finding.kind not in (Kind.WRITE, Kind.DELETE) or is_allowed_place:
        return False
    home = situation.host.real_path(situation.host.home)
    own = [folder for folder in (situation.project, home, *_SCRATCH_FOLDERS) if folder and folder != "/"]
    return any(is_within(path, folder) for folder in _SYSTEM_FOLDERS) and not any(is_within(path, f) for f in own)
