import io
import json
import os
import shlex

import pytest

from support.tables import lines
from vannevar.host import Host
from vannevar.settings.files import end_session, session_file

LOCAL = ".claude/vannevar-settings.local.json"


def saved(box):
    return json.loads((box.project / LOCAL).read_bytes())


@pytest.mark.parametrize(
    ("rule", "stored", "command", "decision"),
    [
        ("allow 'frob build:*'", {"bashCommands": ["frob build:*"]}, "frob build -x", "allow"),
        ("allow --path ../other", {"additionalPaths": ["~/other"]}, "touch ~/other/x", "allow"),
        ("allow --path .planning/", {"additionalPaths": [".planning"]}, "touch .planning/x", "allow"),
        ("allow --read-path '~/other'", {"readOnlyPaths": ["~/other"]}, "cat ~/other/notes.txt", "allow"),
        ("allow --effect remote-read", {"allowEffects": ["remote-read"]}, "git fetch", "allow"),
        ("allow --host docs.rs", {"allowHosts": ["docs.rs"]}, "curl https://docs.rs/a", "allow"),
        ("allow --library PIL", {"allowLibraries": ["PIL"]}, "python3 -c 'import PIL; PIL.f()'", "allow"),
        ("allow --write-host ci.test", {"writeHosts": ["ci.test"]}, "curl -d a https://ci.test", "allow"),
        ("deny --host '*.ci.test'", {"denyHosts": ["*.ci.test"]}, "curl https://a.ci.test", "deny"),
        ("ask 'git commit:*'", {"askCommands": ["git commit:*"]}, "git commit -m x", "ask"),
        ("deny --effect delete", {"denyEffects": ["delete"]}, "rm README.md", "deny"),
        ("deny 'ls:*' -m 'Use tree'", {"denyCommands": [{"pattern": "ls:*", "message": "Use tree"}]}, "ls", "deny"),
    ],
)
def test_a_rule_takes_effect_stays_out_of_git_and_can_be_forgotten(box, cli, rule, stored, command, decision):
    status, earlier = box.git("status", "--porcelain"), box.bash(command).decision
    words = shlex.split(rule)
    assert cli(*words).status == 0
    assert "already" in cli(*words).out
    assert (saved(box), box.bash(command).decision) == (stored, decision)
    assert box.git("status", "--porcelain") == status
    assert cli("forget", *words[1 : 3 if words[1].startswith("-") else 2]).status == 0
    assert box.bash(command).decision == earlier != decision


def test_the_global_file_may_be_tracked_by_vannevars_own_clone(box, cli):
    file = box.settings(bashCommands=[])
    for arguments in (("init", "-q"), ("add", "."), ("commit", "-qm", "Add settings")):
        box.git("-C", str(file.parent), *arguments)
    assert cli("allow", "--global", "frob:*").status == 0
    assert box.bash("frob").decision == "allow"
    assert "Removed" in cli("forget", "frob *").out
    assert box.git("-C", str(file.parent), "status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("allow 'a && b'", "joins commands"),
        ("allow git push", "in quotes"),
        ("allow ''", "one line of text"),
        ("allow --effect remote-red", 'did you mean "remote-read"'),
        ("allow --path '/opt/*/x'", "without wildcards"),
        ("allow 'frob --token hunter22:*'", "secret"),
        ("deny --effect install -m No", "only a command pattern"),
        ("deny mcp__github__delete_repo", "--tool mcp__github__delete_repo"),
        ("deny 'WebFetch(domain:example.com)'", "--host example.com"),
        ("deny 'Read(./secrets/**)'", "no effect"),
        ("ask WebSearch", "--tool WebSearch"),
        ("deny Bash", "'*' matches every command"),
        ("deny secret-read", "--effect secret-read"),
        ("allow https://docs.rs", "--host"),
        ("allow --host https://docs.rs/a", "no scheme"),
        ("deny --tool Write", "judged by what each call does"),
        ("deny --tool mcp__github", "'mcp__github__*'"),
        ("deny --tool 'WebFetch(domain:a.test)'", "use --host"),
        ("allow --path .env", "secret file"),
        ("allow --read-path ~/.ssh", "secret file"),
        ("allow --path .git", "git's own"),
        ("allow --path .claude/settings.json", "own rules"),
        ("allow --path .", "open already"),
        ("allow 'cat .env'", "secret file"),
        ("allow 'vannevar trust:*'", "own rules"),
        ("allow --library requests", "always asks"),
        ("allow --library zod/v4", "top-level name"),
        ("allow --remote upstream", "no git remote upstream"),
        ("allow --session frob", "no session"),
        ("allow", "is required"),
        ("allow --last", "no prompt yet"),
        ("forget frob", "no rule"),
        ("alow x", "did you mean 'allow'"),
    ],
)
def test_a_bad_rule_is_refused_with_its_cause(box, cli, arguments, cause):
    result = cli(*shlex.split(arguments))
    assert result.status and cause in result.err
    assert not (box.project / LOCAL).exists()


def test_home_is_no_project(box, cli, monkeypatch):
    monkeypatch.chdir(box.home)
    assert "--global" in cli("allow", "frob:*").err


def test_a_rule_that_does_less_than_it_seems_is_pointed_out(cli):
    assert "'frob push:*' would" in cli("deny", "frob push").out
    assert "denyCommands wins" in cli("allow", "frob push:*").out
    cli("ask", "--global", "--effect", "install")
    assert (
        "askEffects in ~/.claude/vannevar/vannevar-settings.json, which wins" in cli("allow", "--effect", "install").out
    )


def test_a_rule_that_opens_everything_is_pointed_out(cli):
    assert "every program" in cli("allow", "*").out
    assert "can run any script" in cli("allow", "python:*").out
    assert "whole home folder" in cli("allow", "--read-path", "..").out


def test_a_broken_file_is_left_and_a_bad_entry_can_be_forgotten(box, cli):
    box.write(LOCAL, {"allowEffects": ["instal"]})
    assert 'did you mean "install"' in cli("allow", "frob:*").err
    assert cli("forget", "instal").status == 0
    assert saved(box) == {"allowEffects": []}


@lines("""
    frob build --fast
    git fetch origin && git push origin main
    TOKEN=hunter22 frob deploy
    frob ~/other/notes.txt
    python ~/other/report.py weekly
    cat ~/other/notes.txt > .planning/copy
    frob <<'EOF'\\nhunter22\\nEOF
""")
def test_the_latest_prompt_is_turned_into_rules_that_work(box, cli, hook, command):
    assert [hook("twiddle"), hook(command), hook("ls"), hook("vannevar allow --last")] == ["ask", "ask", "allow", "ask"]
    assert "Checked" in cli("allow", "--last").out
    assert [hook(command), box.bash("twiddle").decision] == ["allow", "ask"]
    assert "hunter22" not in json.dumps(saved(box))
    assert "no longer asks, so nothing" in cli("allow", "--last").out


def test_a_rule_that_shares_a_word_with_a_masked_value_is_still_found(box, cli, hook):
    command = "docker run -e ROLE=worker shop-worker"
    assert hook(command) == "ask"
    cli("allow", "--last")
    assert (saved(box)["bashCommands"], hook(command)) == (["docker run shop-worker"], "allow")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("frob; cat .env", "always needs you"),
        ("frob $(cat notes.txt)", "would approve too much"),
        ("frob ghp_aB3dE5gH7jK9mN1pQ2sT4vW6yZ8cF0xL2k", "would have to hold a secret"),
        ("bash <<'EOF'\nfrob\nEOF", "leaves out part"),
        ("frob " + "word " * 1000, "leaves out part"),
        ("echo $API_TOKEN > /dev/null; rm /tmp/*", "no rule was added"),
    ],
    ids=lambda value: value[:30],
)
def test_a_prompt_that_no_narrow_rule_answers_changes_nothing(box, cli, hook, command, cause):
    hook(command)
    assert cause in cli("allow", "--last").err
    assert not (box.project / LOCAL).exists()


def test_the_latest_prompt_of_a_file_tool(box, cli, hook):
    write = {"file_path": str(box.home / "other/new.txt"), "content": "text"}
    hook(write, "Write")
    cli("allow", "--last", "--yes")
    assert (saved(box), hook(write, "Write")) == ({"additionalPaths": ["~/other/new.txt"]}, "allow")


def test_a_heredoc_that_the_log_leaves_out_does_not_stand_in_the_way(cli, hook):
    command = "python3 - <<'PY'\nprint(1)\nPY\nfrob build"
    hook(command)
    assert "unchecked" in cli("allow", "--last").out
    assert hook(command) == "allow"


def test_a_library_that_a_heredoc_imports_can_be_approved(box, cli, hook):
    command = "python3 - <<'PY'\nimport humanize\nprint(humanize.ordinal(3), 'private words')\nPY"
    assert hook(command) == "ask"
    cli("allow", "--last")
    assert (saved(box), hook(command)) == ({"allowLibraries": ["humanize"]}, "allow")
    assert "private" not in cli("log", "--json").out


def test_the_clients_own_prompt_for_a_fetch_counts_unless_its_rule_spared_it(box, cli, hook):
    box.write(".claude/settings.local.json", {"permissions": {"allow": ["WebFetch(domain:pypi.org)"]}})
    fetches = [{"url": f"https://{host}/a", "prompt": "Read it"} for host in ("docs.rs", "pypi.org")]
    assert [hook(fetch, "WebFetch") for fetch in fetches] == ["pass", "pass"]
    assert cli("allow", "--last").status == 0
    assert (saved(box), hook(fetches[0], "WebFetch")) == ({"allowHosts": ["docs.rs"]}, "allow")


def test_a_hazard_needs_a_confirmation(box, cli, hook, monkeypatch):
    hook("git reset --hard")
    result = cli("allow", "--last")
    assert "git reset --hard" in result.out and "add --yes" in result.err
    for answer, status, decision in (("n", 1, "ask"), ("y", 0, "allow")):
        terminal = io.StringIO(f"{answer}\n")
        terminal.isatty = lambda: True
        monkeypatch.setattr("sys.stdin", terminal)
        assert (cli("allow", "--last").status, box.bash("git reset --hard").decision) == (status, decision)


def test_prompts_of_several_sessions_need_a_confirmation(box, cli, hook, monkeypatch):
    hook("frob build", session_id="one")
    hook("twiddle build", session_id="two")
    result = cli("allow", "--last")
    assert "frob build" in result.out and "add --yes" in result.err
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "one")
    assert cli("allow", "--last").status == 0
    assert saved(box) == {"bashCommands": ["frob build:*"]}


@pytest.mark.parametrize("rule", [["--last"], ["frob:*"]])
def test_a_grant_for_one_session(box, cli, hook, rule):
    hook("frob build", session_id="one")
    assert cli("allow", "--session", *rule).status == 0
    assert [hook("frob build", session_id=name) for name in ("one", "two")] == ["allow", "ask"]
    assert not (box.project / LOCAL).exists()
    end_session(Host(box.env), "one")
    assert hook("frob build", session_id="one") == "ask"


def test_a_grant_for_a_session_runs_out(box, cli, hook):
    hook("frob build", session_id="one")
    cli("allow", "--last", "--session")
    os.utime(session_file(Host(box.env), "one"), (0, 0))
    assert hook("frob build", session_id="one") == "ask"
    cli("allow", "--session", "twiddle:*")
    assert [hook(command, session_id="one") for command in ("frob build", "twiddle")] == ["ask", "allow"]


def test_a_remote_is_approved_by_name(box, cli):
    box.git("remote", "add", "origin", "https://example.com/shop.git")
    assert cli("allow", "--remote", "origin").status == 0
    assert [box.bash(command).decision for command in ("git push origin main", "git push -f")] == ["allow", "ask"]


def test_a_tool_is_named_by_a_glob(box, cli):
    cli("allow", "--tool", "mcp__forge__*")
    cli("deny", "--tool", "mcp__forge__merge_*")
    found = [cli("explain", "--json", "--tool", f"mcp__forge__{name}").json for name in ("get_issue", "merge_branch")]
    assert [verdict["decision"] for verdict in found] == ["allow", "deny"]
    assert cli("forget", "--tool", "mcp__forge__*").status == 0
    assert "vannevar allow --tool mcp__forge__get_issue" in cli("explain", "--tool", "mcp__forge__get_issue").out


def test_the_profile_is_shown_and_chosen(box, cli):
    assert cli("profile").out.startswith("careful (the default)")
    assert cli("profile", "relaxed", "--global").status == 0
    assert "install:declared" in cli("profile").out and box.bash("npm ci").decision == "allow"
    cli("profile", "careful")
    assert (saved(box), box.bash("npm ci").decision) == ({"profile": "careful"}, "ask")
    assert "still makes it careful" in cli("profile", "relaxed", "--global").out


def test_why_explains_the_latest_prompt(cli, hook):
    assert "no prompt yet" in cli("why").err
    hook("ls && curl https://docs.rs/serde")
    hook("ls")
    assert "vannevar allow --host docs.rs" in cli("why").out


def test_editing_a_cloned_file_trusts_nothing_in_it(box, cli):
    box.write(LOCAL, {"bashCommands": ["frob:*"]})
    box.commit(LOCAL)
    assert "vannevar trust" in cli("allow", "twiddle:*").err
    assert cli("deny", "ls:*").status == 0
    assert [box.bash(command).decision for command in ("frob", "twiddle", "ls")] == ["ask", "ask", "deny"]
    assert cli("config", "--json").json["awaitingTrust"][0]["value"] == "frob:*"
    assert "vannevar trust" in cli("explain", "frob").out


def test_trust_holds_through_own_edits_only(box, cli):
    box.write(LOCAL, {"bashCommands": ["frob:*"]})
    box.write(".claude/settings.json", {"permissions": {"additionalDirectories": ["../other"]}})
    box.commit(".claude")
    shown = cli("trust").out
    assert "frob:*" in shown and "../other" in shown
    cli("allow", "twiddle:*")
    assert box.bash("frob && twiddle && touch ../other/x").decision == "allow"
    box.write(LOCAL, {"bashCommands": ["frob:*", "pulled:*"]})
    assert box.bash("frob").decision == "ask"
    cli("trust", "--revoke")
    assert box.bash("touch ../other/x").decision == "ask"


def test_config_says_where_each_setting_came_from(box, cli):
    everywhere = str(box.settings(bashCommands=["a"], otherwise="pass"))
    here = str(box.write(LOCAL, {"bashCommands": ["b"]}))
    settings = cli("config", "--json").json["settings"]
    assert [(entry["value"], entry["source"]) for entry in settings["bashCommands"]] == [("a", everywhere), ("b", here)]
    assert (settings["otherwise"]["source"], settings["log"]["source"]) == (everywhere, "defaults")
    box.write(LOCAL, "{,}")
    result = cli("config")
    assert result.status == 1 and "line 1, column 2" in result.out
