"""The way into this package for a call that is about to run."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from vannevar.host import Host, HostError, is_within
from vannevar.log.redaction import redacted
from vannevar.model.effects import Analysis, Effect, GitLoss, Kind
from vannevar.model.request import Autonomy, Request, ShellCommand
from vannevar.model.verdict import Finding, Recovery, Verdict
from vannevar.policy.destruction import OPAQUE_KINDS, is_opaque, overwrites
from vannevar.policy.modes import without_a_copy
from vannevar.policy.places import Places, Zone
from vannevar.policy.wording import destruction_notice
from vannevar.undo import limits
from vannevar.undo.endings import close, leave_open
from vannevar.undo.records import Call, Version
from vannevar.undo.saving import Saved, foresee, save
from vannevar.undo.targets import Targets, targets_of

_OF_THE_WORK_TREE = (GitLoss.WORK_TREE, GitLoss.IGNORED_TOO)
_TEXT_CHARACTERS = 300


def save_before(request: Request, verdict: Verdict, places: Places) -> tuple[list[Finding], Recovery | None]:
    """Returns any new objection to the call, and how much of what it is objected to for could be given back."""
    would_run = verdict.decision == "allow" or (verdict.decision == "pass" and request.autonomy is Autonomy.HANDS_OFF)
    try:
        with _own_time_limit(places.host):
            saved = _save(request, verdict.analysis, places)
    except Exception as error:
        has_targets = any(overwrites(effect) and not effect.guess for effect in verdict.analysis.effects)
        if would_run and has_targets:
            return [without_a_copy("its targets", f"saving failed: {error}")], None
        return [], None
    # What lies in a temporary folder is nobody's work, and often a large binary.
    missed = [(path, cause) for path, cause in saved.missed.items() if places.locate(path).zone is not Zone.TEMPORARY]
    if missed and would_run and not verdict.hazard:
        path, cause = min(missed)
        return [without_a_copy(places.shown(path), cause)], Recovery.NONE
    if verdict.decision == "allow":
        return [], None
    return [], _recovery(verdict, saved, places.host)


def foreseen_recovery(request: Request, verdict: Verdict, places: Places) -> Recovery | None:
    """What `save_before` would say could be given back, with nothing saved."""
    with suppress(HostError, OSError), _own_time_limit(places.host):
        saved = foresee(places.host, *_planned(request, verdict.analysis, places))
        return _recovery(verdict, saved, places.host)
    return None


def notice_of_last_call(request: Request, places: Places) -> str:
    """A line that tells what unsaved work the session's previous command destroyed; empty if none."""
    with suppress(Exception), _own_time_limit(places.host):  # it must not change a verdict
        if destruction := close(places.host, request.session):
            record, paths = destruction
            return destruction_notice(record.call.text, list(map(places.shown, paths)), record.id)
    return ""


@contextmanager
def _own_time_limit(host: Host) -> Iterator[None]:
    """The decision's clock stands still meanwhile."""
    left = host.deadline - time.monotonic()
    host.deadline = time.monotonic() + limits.CALL_SECONDS
    try:
        yield
    finally:
        host.deadline = time.monotonic() + left


def _save(request: Request, analysis: Analysis, places: Places) -> Saved:
    saved = save(places.host, *_planned(request, analysis, places))
    # What an edit replaces is plain to the agent, and it would be tiresome to hear of it each time.
    if saved.record and request.session and any(isinstance(action, ShellCommand) for action in request.actions):
        with suppress(OSError):
            leave_open(places.host, request.session, saved.record)
    return saved


def _planned(request: Request, analysis: Analysis, places: Places) -> tuple[Call, Targets]:
    effects = analysis.effects
    opaque = is_opaque(request, analysis)
    targets = targets_of(analysis, opaque, places, request.cwd)
    commands = [action.text for action in request.actions if isinstance(action, ShellCommand)]
    text = "\n".join(commands) or " ".join(dict.fromkeys(places.shown(e.path) for e in effects if e.path))
    moves = [effect.path for effect in effects if effect.kind is Kind.MOVE and effect.path]
    stashes = any(effect.git_loss is GitLoss.STASHED for effect in effects)
    if stashes and not any(effect.kind in OPAQUE_KINDS for effect in effects):
        moves = targets.trees + moves
    call = Call(
        request.tool[:_TEXT_CHARACTERS],
        redacted(text)[:_TEXT_CHARACTERS],
        places.project or places.launched,
        request.session[:_TEXT_CHARACTERS],
        opaque,
        discards=any(effect.git_loss in _OF_THE_WORK_TREE for effect in effects),
        moves=tuple(dict.fromkeys(moves)),
    )
    return call, targets


def _recovery(verdict: Verdict, saved: Saved, host: Host) -> Recovery | None:
    """None if the verdict names no loss, or one whose place is not known."""
    effects = verdict.analysis.effects
    may_be_anywhere = any(effect.kind is Kind.UNKNOWN and effect.beyond_patterns for effect in effects)
    answers: set[Recovery] = set()
    for finding in verdict.effects:
        if finding.decision == "allow" or not finding.changes or not finding.path or not host.exists(finding.path):
            continue
        if finding.destroys or isinstance(saved.states.get(finding.path), Version):
            answers.add(_recovery_at(finding.path, saved))
    for effect in effects:
        if effect.kind is Kind.CATASTROPHE:
            answers.add(Recovery.NONE)
        if effect.kind is not Kind.DISCARD:
            continue
        if effect.git_loss in _OF_THE_WORK_TREE and not may_be_anywhere:
            answers.add(_recovery_of_work_tree(effect, saved))
        elif effect.elsewhere or effect.git_loss is GitLoss.OTHER:
            answers.add(Recovery.NONE)
        else:
            return None
    return Recovery.PART if len(answers) > 1 else next(iter(answers), None)


def _recovery_at(path: str, saved: Saved) -> Recovery:
    if isinstance(version := saved.states.get(path), Version) and not version.is_folder:
        return Recovery.ALL
    states = [state for place, state in saved.states.items() if is_within(place, path)]
    tree = saved.record and saved.record.tree_of(path)
    is_held = any(isinstance(state, Version) for state in states) or (bool(tree and tree.commit) and not states)
    if not is_held or any(is_within(path, passed_over) for passed_over in saved.passed_over):
        return Recovery.NONE
    is_whole = not any(isinstance(state, str) for state in states)
    return Recovery.ALL if is_whole else Recovery.PART


def _recovery_of_work_tree(effect: Effect, saved: Saved) -> Recovery:
    if not saved.record or not any(tree.repository for tree in saved.record.trees):
        return Recovery.NONE
    gaps = [path for path, state in saved.states.items() if isinstance(state, str)]
    if effect.git_loss is not GitLoss.IGNORED_TOO:
        gaps = [path for path in gaps if not any(is_within(path, sampled) for sampled in saved.sampled)]
    return Recovery.PART if gaps else Recovery.ALL
