"""Runs each step of an audit: reads what it needs, writes its files, and returns a report to print."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from functools import cached_property

from vannevar.audit import AuditError, reports
from vannevar.audit.check import Checked, check, result_files
from vannevar.audit.extract import Extraction, extract
from vannevar.audit.page import render_page
from vannevar.audit.redundant import review
from vannevar.audit.replay import replay, replay_profiles
from vannevar.audit.reports import Report
from vannevar.audit.suggest import Suggestions, suggest_native
from vannevar.audit.suggest_settings import suggest_settings
from vannevar.audit.table import COMMANDS_FILE, Usage, format_table, is_masked, read_table, summarise, unmasked
from vannevar.audit.workspace import OUTPUT_FOLDER, Workspace
from vannevar.cli.audit import console
from vannevar.cli.current_project import keep_out_of_git, short
from vannevar.cli.options import parse_since
from vannevar.cli.output import UserError, print_json, progress
from vannevar.cli.rule_files import editing_rules, rule_file
from vannevar.clients.claude.calls import situation_in
from vannevar.clients.claude.native.model import Client
from vannevar.clients.claude.transcripts.finding import find_transcripts
from vannevar.decision import Situation
from vannevar.host import Host
from vannevar.model.text import printable
from vannevar.settings.editing import editing, write_atomically

_CLIENT_SETTINGS = ".claude/settings.local.json"


def run(step: str, arguments: Namespace) -> int:
    audit = _Audit(arguments, with_files=step == "everything" or arguments.target == "vannevar")
    steps: dict[str, tuple[Callable[[], Report], Callable[[Report], None]]] = {
        "extract": (audit.extract, console.print_extract),
        "check": (audit.check, console.print_check),
        "command": (audit.check_command, console.print_verdict),
        "suggest": (audit.suggest, console.print_suggest),
        "redundant": (audit.redundant, console.print_redundant),
        "everything": (audit.everything, console.print_everything),
    }
    work, show = steps["command" if getattr(arguments, "command", None) is not None else step]
    try:
        report = work()
    except AuditError as error:
        raise UserError(error) from error
    if arguments.json:
        print_json({"version": reports.FORMAT_VERSION, **report})
    else:
        show(report)
    return 0


class _Audit:
    def __init__(self, arguments: Namespace, with_files: bool) -> None:
        self._with_files = with_files
        self._arguments = arguments
        self._workspace = Workspace()

    def extract(self) -> Report:
        return reports.of_extraction(self._extraction, self._extracted, f"{OUTPUT_FOLDER}/{COMMANDS_FILE}")

    def check(self) -> Report:
        files = result_files(self._checked)
        for name, rows in files.items():
            reasons = {usage.command: verdict.reason for usage, verdict in rows}
            self._workspace.save(name, format_table((row.usage for row in rows), reasons))
        return reports.of_check(self._checked, [f"{OUTPUT_FOLDER}/{name}" for name in files])

    def check_command(self) -> Report:
        if not self._arguments.command.strip():
            raise UserError("--command is empty")
        verdict = self._client.decide(self._arguments.command, self._workspace.cwd)
        return reports.of_verdict(self._arguments.command, verdict, self._shown)

    def suggest(self) -> Report:
        arguments = self._arguments
        if arguments.target == "vannevar":
            self._require_usable_settings(None)
            found = suggest_settings(
                self._workspace.root, [*self._usages, *self._file_usages()], arguments.min_count, progress
            )
        else:
            found = suggest_native(self._client, self._checked, arguments.min_count)
        applied = self._shown(self._apply(found)) if arguments.apply and found.offered else None
        return reports.of_suggestions(found, arguments.target, applied)

    def redundant(self) -> Report:
        has_history = os.path.exists(self._workspace.output_path(COMMANDS_FILE))
        found = review(self._client, self._usages if has_history else [])
        return reports.of_review(found, len(self._client.rules.all), has_history, self._shown)

    def everything(self) -> Report:
        preview = self._arguments.settings
        self._require_usable_settings(preview)
        self._usages = self._extracted
        report = {step.__name__: step() for step in (self.extract, self.check, self.suggest, self.redundant)}
        calls = [*self._extraction.calls, *self._extraction.file_calls]
        replayed = replay(self._client, calls, progress)
        previewed = replayed if preview is None else replay(self._client, calls, progress, preview)
        report["replay"] = reports.of_replay(previewed)
        in_force = self._situation().settings.choice("profile").value
        report["profiles"] = reports.of_profiles(in_force, replay_profiles(self._client, replayed, in_force, progress))
        asking = summarise(row.call for row in replayed if not row.is_harmless)
        advice = suggest_settings(self._workspace.root, asking, self._arguments.min_count, progress)
        report["advice"] = reports.of_suggestions(advice, "vannevar", None)
        if preview is not None:
            report["preview"] = reports.of_preview(preview, replayed, previewed)
        if self._arguments.html is None:
            return report
        title = "All projects" if self._arguments.all_projects else self._shown(self._workspace.root)
        return {**report, "html": self._save_page(render_page(title, report, previewed))}

    def _read_history(self, roots: tuple[str, ...] | None) -> Extraction:
        since = parse_since(self._arguments.since) if self._arguments.since is not None else None
        transcripts = find_transcripts(self._workspace.projects_folder, roots)
        return extract(transcripts, roots, self._arguments.threshold, since, progress, self._with_files)

    @cached_property
    def _history(self) -> Extraction:
        return self._read_history(None if self._arguments.all_projects else self._workspace.work_trees())

    def _file_usages(self) -> list[Usage]:
        return summarise(self._history.file_calls)

    @cached_property
    def _extraction(self) -> Extraction:
        found = self._history
        for problem in found.unreadable:
            _warn(f"cannot read {problem}")
        if not found.calls:
            raise UserError(self._why_no_history(found))
        return found

    @cached_property
    def _extracted(self) -> list[Usage]:
        usages = summarise(self._extraction.calls)
        self._workspace.save(COMMANDS_FILE, format_table(usages))
        return usages

    @cached_property
    def _usages(self) -> list[Usage]:
        try:
            usages, warning = read_table(self._workspace.output_path(COMMANDS_FILE))
        except FileNotFoundError:
            _warn(f"there is no {OUTPUT_FOLDER}/{COMMANDS_FILE} yet, so claude-audit-extract runs first")
            return self._extracted
        if warning:
            _warn(warning)
        projects = {usage.project or usage.cwd for usage in usages if is_masked(usage)}
        if not projects:
            return usages
        return unmasked(usages, self._read_history((*self._workspace.work_trees(), *sorted(projects - {""}))).calls)

    @cached_property
    def _client(self) -> Client:
        client = self._workspace.client(getattr(self._arguments, "client_settings", None))
        for file in client.rules.files:
            if file.problem:
                _warn(f"{self._shown(file.path)} is skipped, as Claude Code skips it: {file.problem}")
        if not client.rules.all and getattr(self._arguments, "command", None) is None:
            user_file = self._shown(f"{os.path.dirname(self._workspace.projects_folder)}/settings.json")
            _warn(
                f"there are no permission rules in {user_file}, .claude/settings.json or {_CLIENT_SETTINGS}, "
                "so only Claude Code's read-only commands count as allowed"
            )
        return client

    @cached_property
    def _checked(self) -> Sequence[Checked]:
        usages = self._usages  # first, so that a missing history is the first thing said
        return check(self._client, usages)

    def _why_no_history(self, found: Extraction) -> str:
        arguments, shown = self._arguments, self._shown
        whose = "any project" if arguments.all_projects else shown(self._workspace.root)
        if found.transcripts:
            when = f" since {arguments.since}" if arguments.since else ""
            damage = f" ({found.damaged_lines:,} damaged lines were skipped)" if found.damaged_lines else ""
            return f"no Bash calls{when} in the {found.transcripts:,} transcript(s) of {whose}{damage}"
        return (
            f"no Claude Code history for {whose} in {shown(self._workspace.projects_folder)}\n"
            "Run this in a project where you have used Claude Code, or try `vannevar audit --all-projects`.\n"
            "If Claude Code keeps its files elsewhere, set CLAUDE_CONFIG_DIR."
        )

    def _shown(self, path: str) -> str:
        inside = f"{self._workspace.root}/"
        return path.removeprefix(inside) if path.startswith(inside) else short(path)

    def _situation(self, settings: str | None = None) -> Situation:
        return situation_in(Host(os.environ), self._workspace.root, self._workspace.root, settings)

    def _require_usable_settings(self, preview: str | None) -> None:
        if problems := self._situation(preview).settings.problems:
            raise UserError(f"fix the settings in {problems[0]}")

    def _apply(self, found: Suggestions) -> str:
        candidates = [suggestion.candidate for suggestion in found.offered]
        if self._arguments.target == "claude":
            path = f"{self._workspace.root}/{_CLIENT_SETTINGS}"
            with editing(path, private=not os.path.exists(path)) as document:
                document.add(["permissions", "allow"], [candidate.value for candidate in candidates])
            keep_out_of_git(path)
            return path
        path = rule_file(self._situation(), everywhere=False)
        with redirect_stdout(sys.stderr), editing_rules(path, loosens=True) as document:
            for candidate in candidates:
                document.add([candidate.key], [candidate.value])
        return path

    def _save_page(self, page: str) -> str:
        if not self._arguments.html:
            return self._workspace.save("report.html", page)
        path = os.path.realpath(self._arguments.html)
        try:
            write_atomically(path, page.encode(errors="backslashreplace"), private=True)
        except OSError as error:
            raise UserError(f"cannot write {self._arguments.html}: {error.strerror}") from error
        return self._shown(path)


def _warn(message: str) -> None:
    print(printable(f"Note: {message}"), file=sys.stderr)
