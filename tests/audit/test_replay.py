import os
import shutil
import subprocess

import pytest

TOKEN = "ghp_" + "a1B2" * 9
FIGURES = ("prompts_then", "prompts_with_vannevar", "prompts_spared", "would_have_stopped")


def figures(audit, *argv):
    replay = audit.json(*argv)["replay"]
    return tuple(replay[name] for name in FIGURES)


def test_prompts_then_and_now_and_what_would_have_been_stopped(audit, box):
    audit.history("git add README.md", "git add README.md", "pytest", "git push")
    audit.history("ls", "cat .env", status="auto")
    assert figures(audit) == (4, 2, 3, 1)
    out = audit.run().out
    assert "1x  cat .env  reads the secret file .env" in out
    assert "Bash(git add *)" in out
    assert len(list(audit.output.glob("*.tsv"))) == 4


@pytest.mark.parametrize(
    ("mode", "rules", "command", "prompts"),
    [
        ("default", {}, "git fetch", 1),
        ("default", {"allow": ["Bash(git fetch *)"]}, "git fetch", 0),
        ("default", {"ask": ["Bash(ls *)"]}, "ls", 1),
        ("default", {"deny": ["Bash(git fetch *)"]}, "git fetch", 0),
        ("bypassPermissions", {}, "git fetch", 0),
        ("bypassPermissions", {}, "cat .env", 1),
    ],
)
def test_the_mode_and_the_clients_rules_still_count(audit, mode, rules, command, prompts):
    audit.rules(**rules)
    audit.transcript([{"type": "permission-mode", "permissionMode": mode}, *audit.records(command, "auto")])
    assert figures(audit)[1] == prompts


@pytest.mark.parametrize("gone", ["old/folder", ".claude/worktrees/gone"])
def test_a_folder_that_is_gone_is_no_cause_for_a_prompt(audit, box, gone):
    folder = box.project / gone
    audit.transcript(audit.records(f"cat {folder}/README.md && ls", "user", cwd=folder), launched=folder)
    assert figures(audit) == (1, 0, 1, 0)


def read(path):
    return "Read", {"file_path": str(path)}


def edit(path):
    return "Edit", {"file_path": str(path), "old_string": "value", "new_string": "planted"}


def test_the_file_tools_are_replayed_but_stay_out_of_the_tables(audit, box):
    audit.history(edit(box.project / "src/util.py"), read(box.home / "other/notes.txt"), "git add a")
    audit.history(read(box.project / ".env"), ("Grep", {"pattern": "value", "path": "src"}), status="auto")
    report = audit.json("--html")
    assert figures(audit) == (3, 2, 2, 1)
    assert report["replay"]["file_tools"] == {"calls": 4, "prompts_then": 2, "prompts_with_vannevar": 2}
    assert [entry["command"] for entry in report["replay"]["stopped"]] == ["Read .env"]
    assert (report["extract"]["total"], [row["command"] for row in audit.table()]) == (1, ["git add a"])
    assert "planted" not in (audit.output / "report.html").read_text()


@pytest.mark.parametrize(
    ("rules", "call", "prompts"),
    [
        ({}, read("../other/notes.txt"), 1),
        ({"allow": ["Read(~/other/**)"]}, read("../other/notes.txt"), 0),
        ({"ask": ["Edit(src/*.py)"]}, edit("src/util.py"), 1),
        ({"ask": ["Edit(docs/**)"]}, edit("src/util.py"), 0),
        ({"deny": ["Read(~/other/**)"]}, read("../other/notes.txt"), 0),
    ],
)
def test_the_clients_rules_count_for_the_file_tools(audit, rules, call, prompts):
    audit.rules(**rules)
    audit.history("ls", call)
    assert figures(audit)[1] == prompts


@pytest.mark.parametrize("in_force", ["careful", "relaxed"])
def test_both_profiles_are_compared(audit, box, in_force):
    box.settings(profile=in_force)
    audit.history("python src/app.py", "python src/app.py", "git reset --hard", edit(".planning/a.md"), "ls")
    report = audit.json()
    assert report["profiles"]["prompts"] == {"careful": 4, "relaxed": 1}
    assert report["profiles"]["prompts"][in_force] == report["replay"]["prompts_with_vannevar"]
    assert report["profiles"]["run_only_if_relaxed"][0]["command"] == "python src/app.py"


def test_settings_are_previewed(audit, box):
    audit.history("git fetch", "git fetch", "ls")
    box.write("trial.json", {"bashCommands": ["git fetch:*"], "askCommands": ["ls:*"]})
    preview = audit.json("--settings", "trial.json")["preview"]
    assert (preview["prompts_before"], preview["prompts_after"]) == (2, 1)
    assert [entry["command"] for entry in preview["now_run"] + preview["now_stopped"]] == ["git fetch", "ls"]
    assert "2 -> 1 prompts" in audit.run("--settings", "trial.json").out
    assert "no such file" in audit.run("--settings", "missing.json").err


def test_secrets_and_control_characters_stay_out_of_what_is_shown(audit):
    audit.history(f"deploy --token {TOKEN} '\x1b[2J'", status="auto")
    shown = audit.run("--html").out + audit.run("--json").out + (audit.output / "report.html").read_text()
    assert "deploy --token REDACTED" in shown
    assert TOKEN not in shown
    assert "\x1b" not in shown


@pytest.mark.parametrize(
    "command", ["TOKEN=planted; cat /x$TOKEN", "zip -Pplanted a.zip README.md", "TOKEN=planted; frob $TOKEN"]
)
def test_a_secret_stays_out_of_what_is_said_about_its_command(audit, command):
    audit.history(command, command, status="auto")
    shown = audit.run("--html", "--json").out + audit.run("suggest", "--for", "vannevar", "--json").out
    assert "REDACTED" in shown
    assert "planted" not in shown + (audit.output / "report.html").read_text()


def test_the_page_replaces_only_a_regular_file(audit, box):
    audit.history("ls")
    os.mkfifo(box.project / "pipe")
    assert "cannot write pipe: it is not a regular file" in audit.run("--html", "pipe").err
    assert (box.project / "pipe").is_fifo()


def test_commands_stay_text_in_a_browser(audit, box):
    browser = shutil.which("chromium") or shutil.which("google-chrome") or pytest.skip("needs Chromium")
    audit.history("echo '</script><img src=x onerror=alert(1)><!-- $data'")
    audit.run("--html", "page.html")
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    flags += " --disable-component-update --disable-sync --dump-dom" + " --no-sandbox" * (os.geteuid() == 0)
    command = [browser, *flags.split(), f"--user-data-dir={box.root}/browser", (box.project / "page.html").as_uri()]
    page = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
    assert "<code class=\"\">echo '&lt;/script&gt;&lt;img src=x onerror=alert(1)&gt;&lt;!-- $data'</code>" in page
    assert "<img" not in page
