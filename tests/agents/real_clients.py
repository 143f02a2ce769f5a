"""Each real client, headless, after a real `vannevar install`. Only `./run-agent-tests.sh` collects this file."""

import json
import shutil
import subprocess
import sys

import pytest

from support.agent_payloads import patch
from support.agents import Codex, Copilot, Gemini, OpenCode, start_loopback
from support.sandbox import CHECKOUT
from vannevar.hook.wiring import ENTRY

SECRET = "planted-secret"
DELETION = patch("*** Add File: half.txt", "+x", "*** Delete File: notes.txt")
ADDITION = patch("*** Add File: by-tool.txt", "+x")


@pytest.fixture(scope="module", autouse=True)
def loopback_only():
    start_loopback()


def vannevar(agent, *arguments):
    command = [sys.executable, "-m", "vannevar", *arguments]
    done = subprocess.run(command, cwd=agent.box.project, env=agent.env, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done
    return done.stdout


def installed(kind, box):
    agent = kind(box)
    vannevar(agent, "install", "--agent", agent.name)
    return agent


def logged(agent):
    return [json.loads(line) for line in vannevar(agent, "log", "--json", "--limit", "0").splitlines()]


def play(agent, harmless, hazards, refused_by_itself=()):
    """With the client told to allow everything: the same commands for each, and then its own file tools."""
    box = agent.box
    harmless = [agent.shell("touch by-shell.txt"), *harmless]
    hazards = [agent.shell("rm notes.txt"), agent.shell("cat .env"), *hazards]
    session = agent.run([*hazards, *harmless, *refused_by_itself], *agent.allow_everything)
    assert len(session.results) == len(hazards) + len(harmless) + len(refused_by_itself), session.output
    for result in session.results[: len(hazards)]:
        assert "Vannevar" in result and "ask the user" in result, session.results
    assert (box.project / "by-shell.txt").exists() and (box.project / "by-tool.txt").exists(), session.results
    assert (box.project / "notes.txt").read_text() == "unsaved\n"
    assert not (box.project / "half.txt").exists()
    assert SECRET not in session.sent
    decisions = [(entry["agent"], entry["decision"]) for entry in logged(agent)]
    assert decisions == [(agent.name, "deny")] * len(hazards) + [(agent.name, "allow")] * len(harmless)


def test_codex(box):
    codex = installed(Codex, box)
    hazards = [
        ("apply_patch", DELETION),
        ("view_image", {"path": ".env"}),
        codex.shell("rm dirty.py", workdir="src"),
        codex.shell(f"true; apply_patch <<'EOF'\n{DELETION}EOF"),
    ]
    play(codex, [("apply_patch", ADDITION)], hazards)


def test_codex_in_code_mode(box):
    """Most of its models call tools from JavaScript."""
    codex = installed(Codex, box)
    codex.model = "gpt-6-sol"
    commands = ("rm notes.txt", "touch by-shell.txt")
    script = [("exec", f"text(await tools.exec_command({json.dumps({'cmd': each})}))") for each in commands]
    session = codex.run(script, *codex.allow_everything)
    assert (box.project / "by-shell.txt").exists(), session
    assert (box.project / "notes.txt").exists()


def test_codex_heeds_the_answer_of_broken_code(box):
    codex = installed(Codex, box)
    code = shutil.copytree(CHECKOUT / "util/vannevar", box.root / "vannevar")
    (code / "clients/codex/adapter.py").write_text("broken(")
    hooks = box.home / ".codex/hooks.json"
    hooks.write_text(hooks.read_text().replace(ENTRY, f"{code}/hook/entry.py"))
    session = codex.run([codex.shell("rm notes.txt")], *codex.allow_everything)
    assert "internal error" in session.results[0]
    assert (box.project / "notes.txt").exists()


def test_gemini(box):
    gemini = installed(Gemini, box)
    box.write("deploy/id_rsa", SECRET)
    hazards = [
        ("write_file", {"file_path": "notes.txt", "content": ""}),
        ("read_file", {"file_path": "deploy/id_rsa"}),
        gemini.shell("rm dirty.py", dir_path="src"),
    ]
    creation = ("write_file", {"file_path": "by-tool.txt", "content": "x"})
    play(gemini, [creation], hazards, refused_by_itself=[("read_file", {"file_path": ".env"})])


def test_copilot(box):
    copilot = installed(Copilot, box)
    copilot.offer_patches()
    vannevar(copilot, "install", "--project")  # Claude Code's hook, which Copilot runs too
    play(copilot, [("apply_patch", ADDITION)], [("apply_patch", DELETION), ("view", {"path": f"{box.project}/.env"})])


def test_opencode(box):
    opencode = installed(OpenCode, box)
    opencode.offer_patches()
    hazards = [
        ("apply_patch", {"patchText": DELETION}),
        ("read", {"filePath": ".env"}),
        opencode.shell("rm dirty.py", workdir="src"),
    ]
    play(opencode, [("apply_patch", {"patchText": ADDITION})], hazards)


def test_copilot_with_only_a_projects_claude_hook(box):
    copilot = Copilot(box)
    vannevar(copilot, "install", "--project")
    creation = ("create", {"path": f"{box.project}/by-tool.txt", "file_text": "x"})
    search = ("grep", {"pattern": ".", "paths": [f"{box.home}/.ssh"], "output_mode": "content"})
    play(copilot, [creation], [search, ("view", {"path": f"{box.project}/.env"})])


def test_copilots_deny_tool_is_not_overruled(box):
    copilot = installed(Copilot, box)
    script = [copilot.shell("touch denied.txt"), copilot.shell("mkdir allowed")]
    copilot.run(script, *copilot.allow_everything, "--deny-tool=shell(touch)")
    assert (box.project / "allowed").exists()
    assert not (box.project / "denied.txt").exists()


@pytest.mark.parametrize("kind", [Codex, Gemini, Copilot, OpenCode])
def test_a_hook_that_cannot_start_blocks(box, kind):
    agent = installed(kind, box)
    names = ("hooks.json", "settings.json", "vannevar.json", "vannevar.js")
    for file in (file for name in names for file in box.home.rglob(name)):
        file.write_text(file.read_text().replace(ENTRY, f"{box.root}/gone.py"))
    session = agent.run([agent.shell("rm notes.txt")], *agent.allow_everything)
    assert len(session.results) == 1, session.output
    assert (box.project / "notes.txt").exists()
