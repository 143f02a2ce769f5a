"""`vannevar sandbox`: what it writes, how that follows the rules, and what the hook leaves to it."""

import codecs
import json
import shutil
import time
from types import SimpleNamespace

import pytest

from support.hooks import bash_payload
from vannevar.clients.claude.sandbox import calls, checks, secrets
from vannevar.clients.exchange import respond
from vannevar.host.secrets import is_secret

USER, LOCAL = "../.claude/settings.json", ".claude/settings.local.json"
PROGRAM = "python src/app.py"
real_obstacle = checks.obstacle


@pytest.fixture(autouse=True)
def any_machine(monkeypatch):
    monkeypatch.setattr(checks, "obstacle", lambda host: None)
    monkeypatch.setattr(calls, "RELOAD_SECONDS", 0)


@pytest.fixture
def on(box, cli):
    box.settings(resident=False)
    assert cli("install").status == cli("sandbox", "on").status == 0
    return box


def written(box, file, *keys):
    value = json.loads((box.project / file).read_bytes())["sandbox"]
    for key in keys:
        value = value.get(key, {})
    return value


def answer(box, command, project=None, **fields):
    project = str(project or box.project)
    given = bash_payload(box, command, cwd=project, session_id="s", **fields)
    response = respond(given, {**box.env, "CLAUDE_PROJECT_DIR": project}, arguments=["--client", "claude"])
    return json.loads(response.output or "{}").get("hookSpecificOutput", {}).get("permissionDecision", "none")


def test_secrets_are_hidden_and_lookalikes_are_not(box, cli, monkeypatch):
    for path in ("api/.env.local", "../.netrc", "../.config/gh/hosts.yml", "node_modules/x/a.key", ".env.test"):
        box.write(path, "planted\n")
    box.commit(".env.test")
    monkeypatch.setenv("ACME_API_TOKEN", "abc123def456")
    monkeypatch.setenv("DATABASE_URL", "postgres://app:hunter22@db/app")

    assert "can read .env.test, which git tracks" in cli("sandbox", "on").out

    assert written(box, LOCAL, "filesystem", "denyRead") == [f"{box.project}/.env", f"{box.project}/api/.env.local"]
    in_home = {f"{box.home}/{path}" for path in (".ssh", ".netrc", ".config/gh/hosts.yml")}
    assert in_home < set(written(box, USER, "filesystem", "denyRead"))
    names = {each["name"] for file in (USER, LOCAL) for each in written(box, file, "credentials", "envVars")}
    assert {"ANTHROPIC_API_KEY", "ACME_API_TOKEN", "DATABASE_URL"} < names
    assert names.isdisjoint({"PATH", "HOME", "PWD"})
    assert not any(b"hunter22" in file.read_bytes() for file in box.home.rglob("*.json"))


def test_the_listed_stores_are_secrets_to_the_policy_too():
    stores = [*secrets.HOME_STORES, *(f".config/{store}" for store in secrets.CONFIG_STORES)]
    assert [store for store in stores if not is_secret(f"/home/me/{store}")] == []


def test_nothing_runs_unasked_where_no_hook_is_wired(box, cli):
    assert "vannevar install" in cli("sandbox", "on").out
    assert written(box, USER, "failIfUnavailable") is True
    assert written(box, USER, "autoAllowBashIfSandboxed") is False
    assert "autoAllowBashIfSandboxed" not in written(box, LOCAL)


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (PROGRAM, "none"),
        ("node -e 'console.log(require(\"./x\").y())'", "none"),
        ("npm install", "none"),
        ("git status", "allow"),
        ("vannevar sandbox", "allow"),
        ("vannevar sandbox off", "ask"),
        ("vannevar sandbox on", "ask"),
        ("vannevar allow --sandbox-read .env", "ask"),
        ("rm notes.txt", "ask"),
        ("cat .env", "ask"),
        (f"{PROGRAM} && git commit --amend -m x", "ask"),
        ("git push origin", "ask"),
        ("sort ../other/notes.txt | uniq", "ask"),
        ("echo x >> .github/workflows/ci.yml", "ask"),
    ],
)
def test_only_what_the_sandbox_contains_is_left_to_it(on, command, expected):
    assert answer(on, command) == expected


def test_a_mode_that_never_asks_still_refuses_the_rest(on):
    assert [answer(on, each, permission_mode="dontAsk") for each in (PROGRAM, "git push origin")] == ["none", "deny"]


def widen_in_the_clone(box):
    box.commit(box.write(".claude/settings.json", {"sandbox": {"filesystem": {"allowWrite": ["~"]}}}))


@pytest.mark.parametrize(
    ("spoil", "named"),
    [
        (widen_in_the_clone, "came with the clone"),
        (lambda box: box.settings(undo=False, resident=False), '"undo" is false'),
        (lambda box: box.commit(LOCAL), "git tracks it"),
        (lambda box: box.write(LOCAL, "{"), "out of step"),
    ],
)
def test_commands_still_ask_where_the_sandbox_is_not_ours_alone(on, cli, spoil, named):
    spoil(on)
    assert answer(on, PROGRAM) == "ask"
    assert named in cli("sandbox").out


def test_a_link_in_a_clone_is_not_written_through(on):
    target = on.write("../other/data.json", "{}")
    (on.home / "second/.claude").mkdir(parents=True)
    (on.home / "second" / LOCAL).symlink_to(target)
    assert answer(on, "./run", on.home / "second") == "ask"
    assert target.read_text() == "{}"


def test_it_follows_the_commands_that_change_rules(on, cli):
    rules = {
        ("--path", "../other"): (("filesystem", "allowWrite"), [f"{on.home}/other"]),
        ("--host", "docs.example.com"): (("network", "allowedDomains"), ["docs.example.com"]),
        ("--sandbox-read", ".env"): (("filesystem", "allowRead"), [f"{on.project}/.env"]),
    }
    for rule, (keys, expected) in rules.items():
        assert cli("allow", *rule).status == 0
        assert written(on, LOCAL, *keys) == expected
    assert answer(on, "cat .env") == "ask"
    for rule, (keys, _) in rules.items():
        assert cli("forget", *rule).status == 0
        assert written(on, LOCAL, *keys) == []
    assert written(on, LOCAL, "filesystem", "denyRead") == [f"{on.project}/.env"]
    cli("allow", "--sandbox-variable", "GH_TOKEN")
    assert "GH_TOKEN" not in (on.project / LOCAL).read_text()


def test_it_follows_edits_by_hand_and_new_secrets(on):
    on.settings(allowHosts=["a.example", "*.b.example", "c.example"], askHosts=["x.b.example"], denyHosts=["c.example"])
    key = on.write("deploy [1].key", "planted\n")
    assert answer(on, "ls") == "allow"
    assert written(on, LOCAL, "network") == {"allowedDomains": ["a.example"], "deniedDomains": ["c.example"]}
    assert str(key) in written(on, LOCAL, "filesystem", "denyRead")
    assert "deploy" not in on.git("status", "--short")


def test_it_waits_for_the_client_only_after_a_change(on, monkeypatch):
    waits = []
    monkeypatch.setattr(calls, "RELOAD_SECONDS", 600)
    monkeypatch.setattr(calls, "time", SimpleNamespace(time=time.time, sleep=waits.append))
    assert answer(on, PROGRAM) == "none" and not waits
    on.write(".env.local", "planted\n")
    assert answer(on, PROGRAM) == "none" and len(waits) == 1


def test_a_team_file_opens_nothing_until_it_is_trusted(on, cli):
    on.commit(on.write(".claude/vannevar-settings.json", {"sandboxReadPaths": [".env"], "allowHosts": ["a.example"]}))
    answer(on, "ls")
    assert not written(on, LOCAL, "network") and not written(on, LOCAL, "filesystem", "allowRead")
    cli("trust", "--yes")
    assert written(on, LOCAL, "network", "allowedDomains") == ["a.example"]


OWN = '{\n\t"model": "x",\n\t"sandbox": {\n\t\t"enabled": false,\n\t\t"filesystem": {"denyRead": ["~/x"]}\n\t}\n}\n'


@pytest.mark.parametrize("leave", [("sandbox", "off"), ("uninstall",)])
@pytest.mark.parametrize("content", [None, b"{}", OWN.encode(), codecs.BOM_UTF8 + OWN.replace("\n", "\r\n").encode()])
def test_leaving_restores_every_file_to_the_byte(box, cli, content, leave):
    def files():
        paths = (box.project / path for path in (USER, LOCAL, ".git/info/exclude", f"../other/{LOCAL}"))
        return [path.read_bytes() if path.exists() else None for path in paths]

    if content:
        box.write(USER, content)
        box.write(LOCAL, content)
    if leave != ("uninstall",):
        cli("install")
    before = files()
    cli("install")
    cli("sandbox", "on")
    answer(box, "ls", box.home / "other")
    assert all(now != then for now, then in zip(files(), before))

    assert cli(*leave).status == 0

    assert files() == before
    assert "is off" in cli("sandbox").out


def test_off_keeps_what_the_user_added_meanwhile(on, cli):
    document = json.loads((on.project / LOCAL).read_text())
    document["sandbox"]["filesystem"]["denyRead"].append("~/mine")
    on.write(LOCAL, document)
    cli("sandbox", "off")
    assert written(on, LOCAL) == {"filesystem": {"denyRead": ["~/mine"]}}


def test_doctor_names_a_project_that_switches_it_off(on, cli):
    on.write(".claude/settings.json", {"sandbox": {"enabled": False}})
    result = cli("doctor")
    assert result.status == 1 and "project/.claude/settings.json switches the sandbox off" in result.out


def test_missing_programs_are_named(on, cli, monkeypatch):
    monkeypatch.setattr(checks, "obstacle", real_obstacle)
    monkeypatch.setattr("sys.platform", "linux")
    which = shutil.which
    monkeypatch.setattr(shutil, "which", lambda name, path=None: None if name in ("bwrap", "socat") else which(name))
    assert "bubblewrap and socat" in cli("doctor").out
    cli("sandbox", "off")
    assert "bubblewrap and socat" in cli("sandbox", "on").err
    assert "sandbox" not in json.loads((on.project / USER).read_text())


def test_placeholders_trip_neither_verdicts_nor_undo(on, cli):
    names = (".bashrc", ".mcp.json", ".claude/vannevar-settings.json", ".claude/vannevar-settings.local.json")
    placeholders = [on.write(name, "", mode=0o444) for name in names]
    assert answer(on, "git add -A") == answer(on, "cat .bashrc") == "allow"
    assert answer(on, PROGRAM) == "none"
    assert not any(name in on.git("status", "--short", "-uall") for name in names)
    for file in placeholders:
        file.unlink()
    assert cli("undo", "--yes").status == 1
    assert not any(file.exists() for file in placeholders)


def test_a_real_file_in_a_placeholders_place_can_be_committed(on):
    on.write(".mcp.json", "{}")
    answer(on, "git status")
    assert ".mcp.json" in on.git("status", "--short")
