"""The stricter answers for an agent that a program runs: nothing is left to the client, and the worst is refused."""

from __future__ import annotations

from vannevar.host import is_within
from vannevar.model.effects import Kind
from vannevar.model.request import Request
from vannevar.model.rules import Rule
from vannevar.model.verdict import Finding, Verdict
from vannevar.policy.places import Places
from vannevar.policy.wording import reason, sentence

_SYSTEM_FOLDERS = """
    /bin /boot /dev /etc /lib /lib32 /lib64 /opt /proc /run /sbin /sys /usr /var
    /Applications /Library /System /private/etc /private/var
""".split()
_SCRATCH_FOLDERS = ("/var/tmp", "/var/folders", "/private/var/tmp", "/private/var/folders")


def narrowed(verdict: Verdict, request: Request, places: Places) -> Verdict:
    """The verdict as allow, ask or deny."""
    if verdict.decision == "deny":
        return verdict
    for finding in verdict.effects:
        if advice := _refusal(finding, request, places):
            return verdict._replace(decision="deny", reason=reason(sentence(finding), advice), cause=finding)
    if all(finding.decision == "allow" for finding in verdict.effects):
        return verdict._replace(decision="allow", cause=None)
    return verdict._replace(decision="ask")


def _refusal(finding: Finding, request: Request, places: Places) -> str | None:
    """What the model should do instead, if this effect is refused without asking."""
    if _changes_the_system(finding, places):
        return "System directories are never written; work inside the project instead."
    is_known_change = finding.changes and finding.kind not in ("tool", "unknown")
    if request.is_planning and is_known_change and finding.rule_id is not Rule.CLIENT_FILE:
        return "Change nothing while in plan mode."
    if finding.decision == "allow":
        return None
    if finding.rule_id is Rule.ERROR:
        return "A call that cannot be judged is not run; try a simpler one, or tell the user."
    if finding.rule_id is Rule.OTHER_TOOL:
        return "It is not in the allowTools setting; use another tool."
    if finding.kind in (Kind.PRIVILEGE, Kind.CATASTROPHE):
        return "Do the task without it, or tell the user what to run."
    if finding.hazard and finding.destroys:
        return "Delete only committed files, build output and temporary files."
    return None


def _changes_the_system(finding: Finding, places: Places) -> bool:
    path = finding.path
    # Allowing writes in general does not open these folders; naming one in additionalPaths does.
    is_open_place = finding.decision == "allow" and finding.rule_id is not Rule.ALLOW_EFFECTS
    if path is None or finding.kind not in (Kind.WRITE, Kind.DELETE) or is_open_place:
        return False
    own = [folder for folder in (places.project, places.home, *_SCRATCH_FOLDERS) if folder and folder != "/"]
    return any(is_within(path, folder) for folder in _SYSTEM_FOLDERS) and not any(is_within(path, f) for f in own)
