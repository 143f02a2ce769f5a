import pytest

DEPLOY = '#!/bin/sh\nset -e\nkubectl apply -f deploy/\nmystery --token "$DEPLOY_TOKEN"\ngit push --force\n'


@pytest.mark.parametrize(
    ("pattern", "command", "expected"),
    [
        ("mytool", "mytool", "allow"),
        ("mytool", "mytool x", "ask"),
        ("mytool:*", "mytool run --fast src/app.py 'some prose' https://example.com/a", "allow"),
        ("mytool:*", "mytoolkit", "ask"),
        ("mytool:*", "./mytool", "ask"),
        ("mytool:*", "timeout 5 /usr/bin/mytool a | head", "allow"),
        ("mytool:*", "mytool ~/other/notes.txt", "ask"),
        ("mytool:*", "mytool --out=../a", "ask"),
        ("mytool:*", "mytool -o/etc/a", "ask"),
        ("mytool:*", "mytool @.env", "ask"),
        ("mytool:*", "mytool > ~/a", "ask"),
        ("mytool:*", "mytool --eval x", "ask"),
        ("mytool:*", "mytool $(cat notes.txt)", "ask"),
        ("mytool:*", "mytool && othertool", "ask"),
        ("mytool:*", "LD_PRELOAD=a mytool", "ask"),
        ("LD_PRELOAD=a mytool:*", "LD_PRELOAD=a mytool", "allow"),
        ("mytool --eval:*", "mytool --eval x", "allow"),
        ("mytool run *", "mytool run a", "allow"),
        ("Bash(mytool run:*)", "mytool run", "allow"),
        ("mytool run:*", "mytool runner", "ask"),
        ("mytool test-*", "mytool test-unit a", "allow"),
        ("git push:*", "git -C src push -u origin main", "allow"),
        ("git push:*", "git push --newer-flag", "allow"),
        ("git push:*", "git push --force", "ask"),
        ("git push:*", "git push --forc", "ask"),
        ("git push:*", "git push -uf", "ask"),
        ("git push:*", "git push origin +main", "ask"),
        ("git push:*", "git push --receive-pack=x", "ask"),
        ("git push:*", "git -c core.sshCommand=x push", "ask"),
        ("git push:*", "git -C ~/other push", "ask"),
        ("git push --force:*", "git push --force origin", "allow"),
        ("npm install:*", "npm install -D a", "allow"),
        ("npm install:*", "npm install -g a", "ask"),
        ("npm install:*", "npm --global install a", "ask"),
        ("npm install:*", "npm install --location=global a", "ask"),
        ("npm install:*", "npm install ../other", "ask"),
        ("npm install -g:*", "npm install -g a", "allow"),
        ("npm publish:*", "npm publish ~/other", "ask"),
        ("pnpm:*", "pnpm add -g a", "ask"),
        ("bun add:*", "bun add -g a", "ask"),
        ("pip install:*", "pip install -e . a", "allow"),
        ("pip install:*", "pip install --break-system-packages a", "ask"),
        ("uv pip:*", "uv pip install --system a", "ask"),
        ("git:*", "git rebase main", "allow"),
        ("git:*", "git reset --hard", "ask"),
        ("git:*", "git clean -fd", "ask"),
        ("git:*", "git restore src", "ask"),
        ("git:*", "git rm -f src/dirty.py", "ask"),
        ("git checkout:*", "git checkout -- src", "ask"),
        ("git stash drop:*", "git stash drop", "allow"),
        ("find:*", "find . -name notes.txt -exec rm {} +", "ask"),
        ("find:*", "find . -name notes.txt -delete", "ask"),
        ("find:*", "find . -exec mytool {} +", "ask"),
        ("cat:*", "cat .env", "ask"),
        ("rm:*", "rm notes.txt", "allow"),
        ("rm:*", "rm ~/other/notes.txt", "ask"),
        ("rm:*", "rm -rf .", "ask"),
        ("timeout:*", "timeout 5 git push", "ask"),
        ("bash:*", "bash -c 'git push'", "ask"),
        ("sudo:*", "sudo mytool", "ask"),
        ("sudo mytool:*", "sudo mytool a", "allow"),
        ("./scripts/deploy.sh:*", "./scripts/deploy.sh prod", "allow"),
        ("./scripts/deploy.sh:*", "cd scripts && ./deploy.sh", "allow"),
        ("./scripts/deploy.sh:*", "./scripts/deploy.sh ~/other", "ask"),
        ("./scripts/deploy.sh:*", "cd /tmp && ./scripts/deploy.sh", "ask"),
        ("./scripts/deploy.sh:*", "echo x > scripts/deploy.sh; ./scripts/deploy.sh", "ask"),
        ("bash:*", "bash scripts/deploy.sh", "ask"),
        ("bash scripts/deploy.sh:*", "bash scripts/deploy.sh", "allow"),
    ],
)
def test_approving(box, pattern, command, expected):
    box.write("scripts/deploy.sh", DEPLOY)
    box.settings(bashCommands=[pattern])
    assert box.bash(command).decision == expected


@pytest.mark.parametrize(
    ("pattern", "command", "is_caught"),
    [
        ("git push:*", "git push", True),
        ("git push:*", "/usr/bin/git -C src -c a=b push", True),
        ("git push:*", "env A=1 timeout 5 bash -c 'eval git \"push\"'", True),
        ("git push:*", "echo $(xargs git push)", True),
        ("git push:*", "true || git push", True),
        ("git push:*", "git push; echo ${(x)y}", True),
        ("git push:*", "./scripts/deploy.sh", True),
        ("git push:*", "git log --grep push", False),
        ("git push:*", "echo git push", False),
        ("git push", "git push origin", False),
        ("git push --force:*", "git push origin main -f", True),
        ("git push --force:*", "git push origin main", False),
        ("rm -rf:*", "rm -f -R build", True),
        ("mytool wipe:*", "./bin/mytool --profile prod wipe", True),
        ("mytool wipe:*", "mytool list wipe", False),
        ("cd:*", "cd src", True),
    ],
)
def test_asking_and_denying(box, pattern, command, is_caught):
    box.write("scripts/deploy.sh", DEPLOY)
    box.settings(bashCommands=[pattern], denyCommands=[{"pattern": pattern, "message": "Ask me first"}])
    verdict = box.bash(command)
    assert (verdict.decision == "deny", "Ask me first" in verdict.reason) == (is_caught, is_caught)


def test_deny_beats_ask_beats_allow_across_files(box):
    box.settings(askCommands=["git status:*"], denyCommands=["git log:*"], askEffects=["remote-read"])
    box.write(
        ".claude/vannevar-settings.local.json",
        {"bashCommands": ["git:*"], "askCommands": ["git log:*"], "allowEffects": ["remote-read"]},
    )
    assert [box.bash(f"git {name}").decision for name in ("status", "log", "fetch")] == ["ask", "deny", "ask"]


@pytest.mark.parametrize(
    ("settings", "command", "expected"),
    [
        ({"allowEffects": ["remote-read"]}, "git fetch", "allow"),
        ({"allowEffects": ["remote-read"]}, "git push", "ask"),
        ({"allowEffects": ["remote-read"]}, "git clone https://example.com/a ~/a", "ask"),
        ({"allowEffects": ["run-project"]}, "./tool a", "allow"),
        ({"allowEffects": ["run-project"]}, "./tool ~/other", "ask"),
        ({"allowEffects": ["run-project"]}, "~/other/tool", "ask"),
        ({"allowEffects": ["discard"]}, "rm notes.txt", "allow"),
        ({"allowEffects": ["discard", "delete"]}, "rm ~/other/notes.txt", "ask"),
        ({"allowEffects": ["read"]}, "cat ~/other/notes.txt", "allow"),
        ({"allowEffects": ["read", "secret-read"]}, "cat ~/.ssh/id_rsa", "ask"),
        ({"allowEffects": ["read"]}, "grep -r planted ~", "ask"),
        ({"askEffects": ["write"]}, "touch a", "ask"),
        ({"askEffects": ["write"]}, "ls 2>/dev/null", "allow"),
        ({"denyEffects": ["delete"]}, "rm notes.txt", "deny"),
        ({"denyEffects": ["secret-read"]}, "cat .env", "deny"),
        ({"denyEffects": ["unknown"]}, "mytool", "deny"),
        ({"builtinCommands": False}, "ls", "ask"),
        ({"builtinCommands": False, "bashCommands": ["ls:*"]}, "ls src", "allow"),
        ({"builtinCommands": False, "bashCommands": ["ls:*"]}, "ls ~", "ask"),
        ({"builtinCommands": False, "bashCommands": ["ls:*"]}, "ls | cat", "ask"),
    ],
)
def test_effect_lists_and_switches(pristine, settings, command, expected):
    assert pristine.bash(command, settings=settings).decision == expected


@pytest.mark.parametrize(
    ("rule", "command", "expected"),
    [
        ("Bash(git push *)", "git status && git push origin", "allow"),
        ("Bash(git push:*)", "git push --force", "ask"),
        ("Bash(git push *)", "git push && mytool", "ask"),
        ("Bash(cat *)", "cat .env", "ask"),
        ("Read(~/other/**)", "cat ~/other/notes.txt", "allow"),
        ("Read(~/other/**)", "cat ~/.bashrc", "ask"),
        ("Edit(.github/**)", "touch .github/a", "allow"),
        ("Edit(~/other/**)", "touch ~/other/a", "ask"),
    ],
)
def test_the_users_saved_rules_are_respected(box, rule, command, expected):
    box.write(".claude/settings.local.json", {"permissions": {"allow": [rule]}})
    assert box.bash(command).decision == expected


@pytest.mark.parametrize(
    "command",
    [
        "python -m vannevar allow x",
        "python -m vannevar.cli.main trust",
        "~/.claude/vannevar/.venv/bin/vannevar uninstall",
        "launcher --quiet vannevar forget x",
        "launcher claude-audit-suggest --apply",
    ],
)
def test_no_pattern_lets_the_agent_run_the_commands_that_loosen_its_guard(pristine, command):
    assert pristine.bash(command, settings={"bashCommands": ["*"]}).cause.kind == "guard"


@pytest.mark.parametrize(("command", "expected"), [("test shop", "allow"), ("migrate", "ask"), ("test ~/other", "ask")])
def test_djangos_launcher_needs_no_pattern_for_its_checks(pristine, command, expected):
    assert pristine.bash(f"python manage.py {command}").decision == expected


@pytest.mark.parametrize(
    ("pattern", "command"),
    [
        ("echo:*", "echo $API_TOKEN"),
        ("git commit:*", 'git commit -m "$API_TOKEN"'),
        ("git commit:*", "git commit --no-verify -m x"),
        ("python:*", "python -c 'import os; print(os.environ)'"),
        ("python:*", "python -c 'import os; os.remove(\"notes.txt\")'"),
        ("cp:*", "cp README.md notes.txt"),
        ("env:*", "env -u X"),
    ],
)
def test_naming_a_program_does_not_spell_what_its_arguments_make_it_do(pristine, pattern, command):
    assert pristine.bash(command, settings={"bashCommands": [pattern]}).decision == "ask"


@pytest.mark.parametrize(
    ("pattern", "command"),
    [
        ("npm install:*", "npm i a"),
        ("pip install:*", "pip3 install a"),
        ("npm test", "npm run test"),
        ("python3:*", "python a.py"),
    ],
)
def test_a_denial_catches_other_spellings(pristine, pattern, command):
    assert pristine.bash(command, settings={"denyCommands": [pattern]}).decision == "deny"


@pytest.mark.parametrize(
    ("pattern", "command", "expected"),
    [
        ("git push:*", "git push", "allow"),
        ("git push:*", "git push --force", "ask"),
        ("git push --force:*", "git push --force origin", "allow"),
        ("git push --force origin", "git push --force origin", "allow"),
        ("timeout 5 git push:*", "timeout 5 git push", "allow"),
        ("timeout 5 git push:*", "timeout 5 git push --force", "ask"),
        ("timeout:*", "timeout 5 git push", "ask"),
        ("npm run ship:*", "npm run ship", "allow"),
        ("npm run force:*", "npm run force", "allow"),
        ("npm run:*", "npm run ship", "allow"),
        ("npm run:*", "npm run force", "ask"),
        ("git push:*", 'git push "$(mytool)"', "ask"),
    ],
)
def test_what_a_pattern_approves_through_wrappers_and_tasks(box, pattern, command, expected):
    box.write("package.json", {"scripts": {"ship": "git push", "force": "git push --force"}})
    assert box.bash(command, settings={"bashCommands": [pattern]}).decision == expected


@pytest.mark.parametrize(("key", "expected"), [("denyEffects", "deny"), ("askEffects", "ask")])
def test_the_users_rules_reach_into_a_check(box, key, expected):
    box.write("package.json", {"scripts": {"test": "python tools/run.py"}})
    assert box.bash("npm test").decision == "allow"
    assert box.bash("npm test", settings={key: ["run-project"]}).decision == expected


def test_among_thousands_of_rules_each_still_applies(pristine):
    settings = {
        "bashCommands": [f"mytool job{n}:*" for n in range(2000)] + ["othertool run-*"],
        "denyCommands": [f"mytool --mode{n}:*" for n in range(2000)] + ["npm install -g:*"],
    }
    commands = ["mytool job1999", "mytool job", "othertool run-a", "mytool job1 --mode1999=x", "npm i a --global"]
    decisions = [pristine.bash(command, settings=settings).decision for command in commands]
    assert decisions == ["allow", "ask", "allow", "deny", "deny"]


def test_a_whole_command_does_not_spell_the_options_before_its_subcommand(pristine):
    settings = {"bashCommands": ["git pull", "codex review", "git reset --hard"]}
    commands = ("git -c core.sshCommand=frob pull", "codex --yolo review", "git -C src reset --hard")
    assert [pristine.bash(each, settings=settings).decision for each in commands] == ["ask", "ask", "allow"]


@pytest.mark.parametrize(
    ("rule", "variable"),
    [
        ("make dev", "LD_PRELOAD=/tmp/a.so"),
        ("git pull", "GIT_SSH_COMMAND=/tmp/a"),
        ("npx knip", "npm_config_registry=https://example.net"),
        ("frob", "PATH=/tmp/a"),
        ("agent-browser snapshot", "AGENT_BROWSER_PROFILE=Default"),
    ],
)
def test_a_whole_command_is_approved_with_a_steering_variable_only_if_that_is_spelled(pristine, rule, variable):
    def decision(command, pattern):
        return pristine.bash(command, settings={"bashCommands": [pattern, rule]}).decision

    steered = f"{variable} {rule}"
    assert [decision(rule, rule), decision(steered, rule), decision(steered, steered)] == ["allow", "ask", "allow"]


def test_a_whole_command_spells_no_wipe_that_is_piped_into_it(pristine):
    settings = {"bashCommands": ["frob", "frob 'drop table orders'"]}
    commands = ("echo 'select 1' | frob", "frob 'drop table orders'", "echo 'drop table orders' | frob")
    assert [pristine.bash(each, settings=settings).decision for each in commands] == ["allow", "allow", "ask"]
