"""The one flow behind every interface: a request, to effects, to findings, to a verdict."""

from __future__ import annotations

import os
import shlex
import sys
from collections.abc import Callable, Iterable, Iterator

from vannevar.commands.analyse import analyse
from vannevar.host import Host, HostError
from vannevar.host.locations import find_project, has_bashlex, open_call
from vannevar.model import limits
from vannevar.model.effects import Analysis
from vannevar.model.request import Autonomy, BadInput, Request, ShellCommand
from vannevar.model.verdict import Finding, Recovery, Verdict
from vannevar.policy import unattended
from vannevar.policy.client import Client
from vannevar.policy.destruction import is_opaque, overwrites
from vannevar.policy.judge import Judge
from vannevar.policy.modes import unjudged, verdict_for
from vannevar.policy.places import Places
from vannevar.settings import Settings, load_settings
from vannevar.settings.layers import ExtraSettings, session_layer


class Situation:
    """Where a call is made and under which settings. It remembers facts about the disk, so it serves one decision.

    `cwd` is absolute. `launched` is where the agent was started, if its client says. `settings` is laid over the rest.
    """

    def __init__(
        self,
        host: Host,
        cwd: str,
        launched: str | None = None,
        client: Callable[[Host, str], Client] = Client,
        settings: ExtraSettings | None = None,
    ) -> None:
        self.host = host
        self.cwd = cwd
        project = find_project(host, cwd, launched)
        self.launched, self.project = project
        self.client = client(host, self.launched)
        self._use(load_settings(host, project, settings))
        self._has_saved = False

    def _use(self, settings: Settings) -> None:
        self.settings = settings
        self.places = Places(self.client, settings, self.cwd, self.project)

    def under(self, settings: Settings) -> Situation:
        """The same place with other settings, to see what they would change."""
        from copy import copy

        other = copy(self)
        other._use(settings)
        return other

    def decide(self, request: Request) -> Verdict:
        """Nothing is run, written or raised: a call that cannot be judged asks, with the cause."""
        analysis = Analysis()
        findings: list[Finding] = []
        awaits_trust = False
        try:
            self._add_session_rules(request.session)
            self._check_input(request)
            own_programs = self.settings.own_programs(self.project or self.launched)
            analysis = analyse(request, self.host, self.places.area, own_programs)
            for finding in self._findings(request, analysis):  # those before a failure still count, a denial above all
                findings.append(finding)
            if self.settings.problems:
                raise BadInput(f"fix the settings in {self.settings.problems[0]}")
            if self.settings.awaits_trust and _has_objection(findings):
                trusting = self.under(self.settings.as_if_trusted())
                awaits_trust = not _has_objection(trusting._findings(request, analysis))
        except Exception as error:
            findings.insert(0, unjudged(_explained(error)))
        return self._verdict(findings, request, analysis, awaits_trust=awaits_trust)

    def prepare(self, request: Request, verdict: Verdict) -> Verdict:
        """For a call that may really run: save what it may destroy. The result is the verdict to answer with."""
        if not self.settings.choice("undo").value:
            return verdict
        notice = ""
        if request.session and os.path.lexists(open_call(self.host, request.session)):
            from vannevar.undo.calls import notice_of_last_call

            notice = notice_of_last_call(request, self.places)
        may_destroy = is_opaque(request, verdict.analysis) or any(map(overwrites, verdict.analysis.effects))
        if may_destroy and verdict.decision != "deny":
            from vannevar.undo.calls import save_before

            self._has_saved = True
            objections, recovery = save_before(request, verdict, self.places)
            if objections or recovery:
                findings = [*verdict.effects, *objections]
                awaits_trust = verdict.awaits_trust and not objections
                verdict = self._verdict(findings, request, verdict.analysis, recovery, awaits_trust)
        return verdict._replace(notice=notice) if notice else verdict

    def tidy(self) -> None:
        """What `prepare` leaves until the answer is out."""
        if self._has_saved:
            from vannevar.undo.pruning import prune_if_due

            prune_if_due(self.host)

    def _verdict(
        self,
        findings: list[Finding],
        request: Request,
        analysis: Analysis,
        recovery: Recovery | None = None,
        awaits_trust: bool = False,
    ) -> Verdict:
        verdict = verdict_for(findings, request, self.settings.choice("otherwise").value, recovery, awaits_trust)
        if request.autonomy is Autonomy.UNATTENDED:
            verdict = unattended.narrowed(verdict, request, self.places)
        return verdict._replace(analysis=analysis)

    def _add_session_rules(self, session: str) -> None:
        layer = session_layer(self.host, session)
        if layer and layer not in self.settings.layers:
            self._use(self.settings.with_layer(layer))

    def _check_input(self, request: Request) -> None:
        if request.problem:
            raise BadInput(request.problem)
        if not self.host.is_folder(request.cwd):
            raise BadInput(f"the working directory {request.cwd} does not exist")

    def _findings(self, request: Request, analysis: Analysis) -> Iterator[Finding]:
        judge = Judge(request, self.settings, self.places, analysis.invocations)
        yield from judge.commands()
        if any(isinstance(action, ShellCommand) for action in request.actions) and not has_bashlex():
            raise BadInput(f"bashlex is not installed. Run: {shlex.quote(sys.executable)} -m pip install bashlex")
        if analysis.failure:
            raise analysis.failure
        yield from judge.effects(analysis.effects)
        if request.leaves_sandbox:
            yield judge.leaving_the_sandbox()


def refusal(error: Exception, can_prompt: bool = True) -> Verdict:
    """The verdict for a call that failed before it could be judged at all."""
    return verdict_for([unjudged(_explained(error))], Request("", (), "/", can_prompt=can_prompt), "ask")


def _has_objection(findings: Iterable[Finding]) -> bool:
    return any(finding.decision in ("ask", "deny") for finding in findings)


def _explained(error: Exception) -> str:
    if isinstance(error, RecursionError):
        error = limits.LimitExceeded(limits.NESTING, "levels of nesting")
    if isinstance(error, limits.LimitExceeded):
        return f"the call is {error}"
    return str(error) if isinstance(error, (BadInput, HostError)) else f"internal error: {error!r}"
