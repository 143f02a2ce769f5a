import json
import re
import resource
import shutil
import sys

import pytest

from support.hooks import hook_path
from support.sandbox import CHECKOUT
from vannevar.hook.wiring import hook_command

OTHER = {"type": "command", "command": "audit.sh"}
BY_HAND = {"type": "command", "command": f"{CHECKOUT}/validate-bash/run.sh"}
FILES_BY_HAND = {"type": "command", "command": f"{CHECKOUT}/validate-file-read-write-edit/run.sh"}


@pytest.fixture
def settings(box):
    return box.home / ".claude/settings.json"


def hooks(*groups):
    return {"hooks": {"PreToolUse": [{"matcher": matcher, "hooks": handlers} for matcher, *handlers in groups]}}


def failures(cli):
    result = cli("doctor", "--json")
    failed = [check["detail"] for check in result.json["checks"] if check["status"] == "fail"]
    assert result.status == bool(failed)
    return "\n".join(failed)


def test_an_empty_home_is_wired_once_and_left_empty(cli, settings):
    shutil.rmtree(settings.parent)
    assert cli("install").status == 0
    ours = {"type": "command", "command": hook_command("claude")}
    wired = hooks(("Bash|Monitor", ours), ("Read|Write|Edit|MultiEdit|NotebookEdit|Glob|Grep", ours))
    wired["hooks"]["PreToolUse"].append({"matcher": "^(WebFetch|WebSearch|mcp__.*)$", "hooks": [ours]})
    wired["hooks"]["SessionEnd"] = [{"matcher": "*", "hooks": [ours]}]
    assert "already wired" in cli("install").out
    assert json.loads(settings.read_text()) == wired
    assert cli("uninstall").status == 0
    assert not settings.exists()
    assert "not wired" in cli("uninstall").out


@pytest.mark.parametrize(
    "earlier",
    [
        "{}",
        '{"hooks": {"PreToolUse": [ ]}}',
        '\ufeff{\r\n\t"model": "opus",\r\n\t"hooks": {}\r\n}\r\n',
        json.dumps({"env": {"A": "é"}, **hooks(("Bash", OTHER))}, indent=4),
    ],
)
def test_uninstalling_gives_back_the_same_bytes(box, cli, settings, earlier):
    real = box.write(box.home / "dotfiles/claude.json", earlier, mode=0o640)
    settings.symlink_to(real)
    cli("install")
    assert real.read_text().count("--client claude") == 4
    (backup,) = settings.parent.rglob("settings-backup-*")
    assert (backup.read_bytes(), backup.stat().st_mode & 0o777) == (earlier.encode(), 0o600)
    cli("uninstall")
    assert (real.read_bytes(), real.stat().st_mode & 0o777, settings.is_symlink()) == (earlier.encode(), 0o640, True)


def test_changes_made_since_installing_survive(box, cli, settings):
    box.write(settings, hooks(("Bash", OTHER, BY_HAND), ("Read", FILES_BY_HAND)))
    cli("install")
    assert "run.sh" not in settings.read_text()
    box.write(settings, {**json.loads(settings.read_text()), "model": "opus"})
    cli("uninstall")
    assert json.loads(settings.read_text()) == {**hooks(("Bash", OTHER)), "model": "opus"}


@pytest.mark.parametrize("content", ['{"model": "opus",}', "[]", '{"hooks": []}', '{"hooks": {"PreToolUse": {}}}'])
def test_a_file_that_cannot_be_used_is_named_and_untouched(box, cli, settings, content):
    box.write(settings, content)
    result = cli("install")
    assert (result.status, settings.read_text()) == (1, content)
    assert f"{settings} was left as it is" in result.err


def test_a_dry_run_writes_nothing_and_shows_no_key(box, cli, settings):
    box.write(settings, {"env": {"ANTHROPIC_API_KEY": "planted-secret"}})
    before = (list(settings.parent.iterdir()), settings.read_bytes())
    shown = cli("install", "--dry-run").out
    assert "Bash|Monitor" in shown and "planted-secret" not in shown
    assert (list(settings.parent.iterdir()), settings.read_bytes()) == before


def test_a_project_is_wired_outside_git(box, cli, settings, monkeypatch):
    status = box.git("status", "--porcelain")
    monkeypatch.chdir("src")
    cli("install", "--project")
    assert "entry.py" in (box.project / ".claude/settings.local.json").read_text()
    assert (box.git("status", "--porcelain"), settings.exists()) == (status, False)
    assert "uninstall --project" in cli("uninstall").out


def test_the_clients_own_folder_is_respected(box, cli, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(box.home / "elsewhere"))
    cli("install")
    assert "entry.py" in (box.home / "elsewhere/settings.json").read_text()


def test_doctor_passes_a_fresh_install_and_its_own_calls_do_not_count(cli, hook):
    assert "not wired" in failures(cli)
    cli("install")
    assert failures(cli) == ""
    assert "never" in cli("doctor").out
    hook("ls")
    assert " s ago, in ~/project" in cli("doctor").out


def test_doctor_knows_its_hook_in_another_spelling(box, cli, settings, hook):
    cli("install")
    settings.write_text(re.sub(r"test -r \S+ && exec ", "", settings.read_text()))
    assert "the hook answers in" in cli("doctor").out


def test_doctor_tries_hooks_that_were_wired_by_hand(box, cli, settings, monkeypatch):
    monkeypatch.setenv("PATH", hook_path(box))
    box.settings(resident=False)
    box.write(settings, hooks(("Bash", BY_HAND)))
    assert "not for Monitor, Read" in cli("doctor").out
    box.write(settings, hooks(("Bash", BY_HAND), ("Read|Write|Edit", FILES_BY_HAND)))
    assert "the file hook answers in" in cli("doctor").out


@pytest.mark.parametrize(
    ("path", "content", "expected"),
    [
        (".claude/settings.json", {"disableAllHooks": True}, "disableAllHooks in ~/project/.claude/settings.json"),
        (".claude/settings.local.json", "{", "Claude Code cannot use"),
        (".claude/vannevar-settings.local.json", {"bashComands": []}, 'did you mean "bashCommands"'),
        ("../.claude/vannevar-state/trust.json", "[", "is damaged"),
        ("../.claude/vannevar-state/decisions.jsonl/file", "", "the log cannot be kept in"),
        ("../.claude/settings.json", hooks(("*", {"command": "/gone/validate-bash/run.sh"})), "which is gone"),
    ],
)
def test_doctor_names_the_trouble(box, cli, path, content, expected):
    cli("install")
    box.write(path, content)
    assert expected in failures(cli)


def test_doctor_is_not_content_where_nothing_can_be_written(cli):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))  # a write then fails as it does on a full disk
    try:
        failed = failures(cli)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "the log cannot be kept in" in failed


def test_doctor_knows_the_plugin(box, cli, settings):
    plugins = settings.parent / "plugins"
    box.write(settings, {"enabledPlugins": {"vannevar@vannevar": True}})
    box.write(plugins / "installed_plugins.json", {"plugins": {"vannevar@vannevar": [{"installPath": str(CHECKOUT)}]}})
    box.write(plugins / "data/vannevar-vannevar/failed", "no network")
    assert "no network" in failures(cli)
    box.write(plugins / "data/vannevar-vannevar/python", sys.executable + "\n")
    assert failures(cli) == ""
    assert "the hook answers in" in cli("doctor").out
    assert "run `claude plugin uninstall vannevar@vannevar`" in cli("uninstall").out


def test_doctor_runs_no_command_from_a_settings_file(box, cli):
    script = box.write("validate-bash/run.sh", f"#!/bin/sh\ntouch {box.root}/ran\n", mode=0o755)
    box.write(".claude/settings.json", hooks(("*", {"type": "command", "command": str(script)})))
    assert "not tried" in failures(cli)
    assert not (box.root / "ran").exists()
