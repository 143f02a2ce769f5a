import pytest


def in_both_modes(box, command):
    return box.bash(command).decision, box.bash(command, mode="bypassPermissions").decision


@pytest.mark.parametrize(
    "path",
    """.mcp.json .codex/config.toml ~/.codex/rules/a.rules .gemini/settings.json .cursor/hooks.json .cursor/hooks/a.sh
    .github/hooks/a.json .opencode/plugins/a.js opencode.json .vscode/mcp.json .claude/hooks/a.py .qwen/settings.json
    """.split(),
)
def test_no_mode_or_setting_lets_an_agent_rewrite_an_agents_rules(pristine, path):
    settings = {"allowEffects": ["write"], "additionalPaths": ["~"]}
    assert pristine.bash(f"echo a > {path}", mode="bypassPermissions", settings=settings).decision == "ask"


@pytest.mark.parametrize(
    "command",
    [
        "echo a > .cursor/rules/style.mdc",
        "echo a > .git/COMMIT_MSG.txt && git commit -F .git/COMMIT_MSG.txt",
        "rm -rf .venv && python -m venv .venv",
        "cd ../other && npm test",
        "git worktree add ../sibling",
        "echo a > lefthook.yml",
        "echo a > gradle/wrapper/gradle-wrapper.properties",
    ],
)
def test_what_asks_and_is_no_hazard(pristine, command):
    assert in_both_modes(pristine, command) == ("ask", "pass")


@pytest.mark.parametrize("command", ["echo a > .git/HEAD", "echo a > .git/hooks/commit-msg", "rm -rf .venv notes.txt"])
def test_their_neighbours_are_hazards(pristine, command):
    assert in_both_modes(pristine, command) == ("ask", "ask")


def test_a_project_in_an_agents_folder_of_checkouts_is_ordinary(box):
    project = box.write("../.codex/worktrees/a/shop/package.json", "{}").parent
    assert box.bash("echo {} > package.json", cwd=project, project=project).decision == "allow"


def test_a_sweep_does_not_pass_over_a_tools_settings(box):
    box.write("lefthook.yml", "a: b\n")
    assert box.bash("find . -maxdepth 1 -name '*.yml' -exec sed -i s/a/b/ {} +").decision == "ask"


def test_a_credential_folder_linked_into_the_project(box):
    box.write("kube/config", "token: planted\n")
    (box.home / ".kube").symlink_to("project/kube")
    for command in ("cat ~/.kube/config", "cat kube/config", "grep -r token .", "grep -r token kube", "git add -A"):
        assert box.bash(command).cause.rule == "secrets", command
    assert box.bash("grep -r TODO . && ls kube").decision == "allow"


def test_the_target_of_a_linked_env_file(box):
    box.write("config/development", "PASSWORD=planted\n")
    (box.project / "docs/.env").symlink_to("../config/development")
    assert box.bash("grep -r PASSWORD .").decision == "ask"
    assert box.bash("grep -r --include='*.py' PASSWORD .").decision == "allow"
    assert box.bash("cat ../config/development", cwd="docs").decision == "ask"


@pytest.mark.parametrize("name", ["env.bak", "prod.env.orig", "secrets.yaml~"])
def test_a_copy_of_a_secret_is_one(pristine, name):
    assert pristine.bash(f"cat {name}").decision == "ask"


def test_an_empty_git_folder_is_no_repository(box):
    (box.project / "src/.git").mkdir()
    assert box.bash("rm src/util.py").decision == "allow"
