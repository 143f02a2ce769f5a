"""The commands, for agents other than Claude Code."""

import json

import pytest

from support.agent_payloads import AGENTS, call, patch
from vannevar.hook.wiring import hook_command

each_agent = pytest.mark.parametrize("agent", AGENTS)
FILES = {
    "codex": (".codex/hooks.json", ".codex/hooks.json"),
    "gemini": (".gemini/settings.json", ".gemini/settings.json"),
    "copilot": (".copilot/hooks/vannevar.json", ".github/hooks/vannevar.json"),
    "opencode": (".config/opencode/plugins/vannevar.js", ".opencode/plugins/vannevar.js"),
}


@pytest.fixture(autouse=True)
def usual_folders(monkeypatch):
    for name in ("CODEX_HOME", "GEMINI_CLI_HOME", "COPILOT_HOME"):
        monkeypatch.delenv(name, raising=False)


def failures(cli, agent):
    checks = cli("doctor", "--agent", agent, "--json").json["checks"]
    return {check["name"]: check["detail"] for check in checks if check["status"] == "fail"}


@each_agent
@pytest.mark.parametrize("in_project", [False, True])
def test_install_and_uninstall(box, cli, agent, in_project):
    file = box.project / FILES[agent][1] if in_project else box.home / FILES[agent][0]
    options = ["--agent", agent, *(["--project"] if in_project else [])]
    status = box.git("status", "--porcelain")
    assert cli("install", *options, "--dry-run").status == 0
    assert not file.exists()
    assert cli("install", *options).status == 0
    assert json.dumps(hook_command(agent)) in file.read_text()
    assert box.git("status", "--porcelain") == status
    assert "already" in cli("install", *options).out
    assert cli("uninstall", *options).status == 0
    assert not file.exists()


@pytest.mark.parametrize("agent", ["codex", "gemini"])
def test_the_users_file_comes_back_to_the_byte(box, cli, agent):
    theirs = '\ufeff{\r\n\t"hooks": {"Stop": [{"hooks": [{"command": "say done"}]}]}\r\n}'.encode()
    file = box.write(box.home / FILES[agent][0], theirs)
    cli("install", "--agent", agent)
    assert b"say done" in file.read_bytes()
    assert "wiring" not in failures(cli, agent)
    cli("uninstall", "--agent", agent)
    assert file.read_bytes() == theirs


@pytest.mark.parametrize("theirs", ['// {a\n{"ui": {"url": "http://a"} // b, "\n/* c */}\n', "{ // {a\n/* c */}"])
def test_comments_in_geminis_settings_are_kept(box, cli, theirs):
    file = box.write(box.home / FILES["gemini"][0], theirs)
    assert cli("install", "--agent", "gemini").status == 0
    assert "wiring" not in failures(cli, "gemini")
    cli("uninstall", "--agent", "gemini")
    assert file.read_text() == theirs
    cli("install", "--agent", "gemini")
    file.write_text(file.read_text().replace('"hooks"', '/* later */ "hooks"', 1))
    cli("uninstall", "--agent", "gemini")
    left = file.read_text()
    assert "hooks" not in left
    assert all(comment in left for comment in ("// {a", "/* c */", "/* later */"))


def test_a_plain_install_names_the_agents_that_it_finds(box, cli):
    (box.home / ".codex").mkdir()
    assert "`vannevar install --agent codex`" in cli("install").out
    cli("install", "--agent", "codex")
    assert "codex" not in cli("install").out


def test_install_warns_of_a_file_that_git_tracks(box, cli):
    box.commit(box.write(".gemini/settings.json", {"ui": {}}))
    assert "Do not commit" in cli("install", "--agent", "gemini", "--project").out


def test_doctor_notices_claude_codes_hook_in_codex(box, cli):
    hooks = [{"hooks": [{"type": "command", "command": hook_command("claude")}]}]
    box.write(box.home / ".codex/hooks.json", {"hooks": {"PreToolUse": hooks}})
    assert "--client codex" in failures(cli, "codex")["wiring"]


def test_install_follows_the_clients_variable(box, cli, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(box.home / "elsewhere"))
    cli("install", "--agent", "codex")
    assert (box.home / "elsewhere/hooks.json").exists()


@pytest.mark.parametrize("agent", ["copilot", "opencode"])
def test_doctor_tries_the_hook(cli, agent):
    assert list(failures(cli, agent)) == ["wiring"]
    cli("install", "--agent", agent)
    assert not failures(cli, agent)


def test_doctor_explains_codexs_trust(box, cli):
    cli("install", "--agent", "codex")
    assert "Hooks need review" in failures(cli, "codex")["trust"]
    state = f'[hooks.state."{box.home}/.codex/hooks.json:pre_tool_use:0:0"]\ntrusted_hash = "sha256:0"\n'
    box.write(box.home / ".codex/config.toml", f"[features]\nhooks = false\n{state}")
    found = failures(cli, "codex")
    assert list(found) == ["trust", "enabled"]
    assert "has changed" in found["trust"]


def test_doctor_explains_geminis_trust(box, cli):
    cli("install", "--agent", "gemini")
    assert "runs no hook here" in failures(cli, "gemini")["trust"]
    folders = {str(box.home / "other"): "TRUST_PARENT"}
    box.write(box.home / ".gemini/trustedFolders.json", folders)
    assert not failures(cli, "gemini")
    box.write(box.home / ".gemini/trustedFolders.json", {**folders, str(box.project): "DO_NOT_TRUST"})
    box.write(".gemini/settings.json", {"hooksConfig": {"enabled": False}})
    assert list(failures(cli, "gemini")) == ["enabled", "trust"]


def test_doctor_notices_a_hook_that_is_off_or_damaged(box, cli):
    cli("install", "--agent", "copilot", "--project")
    box.write(box.home / ".copilot/settings.json", '// Mine\n{"disableAllHooks": true}')
    assert list(failures(cli, "copilot")) == ["enabled", "trust"]
    cli("install", "--agent", "opencode")
    plugin = box.home / FILES["opencode"][0]
    plugin.write_text(plugin.read_text() + "(")
    assert "old or edited" in failures(cli, "opencode")["wiring"]


@each_agent
def test_the_log_serves_why_allow_and_stats(box, cli, agent):
    call(box, agent, "git status")
    assert call(box, agent, "frobnicate --all")[0] == "pass"
    assert f"[{agent}] " in cli("log").out
    assert "frobnicate --all" in cli("why").out
    stats = cli("stats", "--json").json
    assert (stats["calls"], stats["promptsSaved"], len(stats["causes"])) == (2, 0, 1)
    assert cli("allow", "--last").status == 0
    assert box.bash("frobnicate --all").decision == "allow"


def test_why_explains_a_denied_patch_whose_body_is_not_logged(box, cli):
    lines = ["*** Add File: a.py", "+unlogged", "*** Update File: README.md", "*** Move to: b.md"]
    text = patch(*lines, "*** Delete File: notes.txt")
    call(box, "codex", {"command": text}, "apply_patch", permission_mode="bypassPermissions")
    call(box, "codex", f"apply_patch <<'EOF'\n{patch(*lines[:2])}EOF")
    call(box, "opencode", {"filePath": "a.py", "content": "unlogged"}, "write")
    assert "unlogged" not in cli("log", "--json").out
    explained = cli("why", "--json").json
    assert explained["hazard"]
    names = {effect["path"].rpartition("/")[2] for effect in explained["effects"]}
    assert names == {"a.py", "README.md", "b.md", "notes.txt"}


@pytest.mark.parametrize(
    ("agent", "tool", "given"),
    [
        ("gemini", "grep_search", {"pattern": "api_token", "no_ignore": True}),
        ("copilot", "Glob", {"pattern": "*", "paths": ["src", "../other"]}),
        ("opencode", "bash", {"command": "rm dirty.py", "workdir": "src"}),
        ("opencode", "db_drop_table", {}),
    ],
)
def test_why_finds_the_same_cause(box, cli, agent, tool, given):
    call(box, agent, given, tool)
    logged = cli("log", "--json").json["cause"]["description"]
    assert logged in [effect["description"] for effect in cli("why", "--json").json["effects"]]


def test_a_patch_that_codex_reports_twice_is_saved_once(box, cli):
    text = patch("*** Update File: notes.txt", "@@", "-unsaved", "+changed")
    call(box, "codex", f"apply_patch <<'EOF'\n{text}EOF")
    call(box, "codex", {"command": text}, "apply_patch", parent_tool_use_id="step0")
    box.write("notes.txt", "changed\n")
    assert len(cli("undo", "--list", "--json").json) == 1
    assert cli("undo", "--yes").status == 0
    assert (box.project / "notes.txt").read_text() == "unsaved\n"
