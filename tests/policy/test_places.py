import os

import pytest

from support.sandbox import CHECKOUT
from support.tables import lines


@lines(r"""
    cat README.md ~/project/src/app.py src/../notes.txt
    echo hi > new.txt 2> /dev/null >> /tmp/a.log
    cat /private/tmp/a /etc/os-release /proc/cpuinfo ~/go/pkg/mod/x/y.go ~/.cargo/registry/src/a.rs
    ls -a .git .github .env
    cat .gitignore .github/workflows/ci.yml .missing .venv/pyvenv.cfg .git/HEAD
    git add .gitignore .github
    touch .claude/worktrees/topic/src/a.py
    cd /tmp && touch a
    mkdir -p .github
    cat < /dev/stdin > /dev/stderr
    diff_dir=$(mktemp -d) && cp src/dirty.py "$diff_dir" && rm -r "$diff_dir"
    touch /tmp/run-$$-$(date +%F).log
""")
def test_allowed(pristine, command):
    assert pristine.bash(command).decision == "allow"


@lines(r"""
    cat ~/other/notes.txt
    ls ~
    echo ~/*
    test -f ~/.bashrc
    cat ../project-old/a
    cat outside/notes.txt
    cat outside/../.bashrc
    cat .git/config
    touch .newrc
    touch src/.hidden/a
    touch .claude/worktrees/topic/.npmrc
    cat /proc/self/cwd/README.md
    cat /proc/cpuinfo/../self/environ
    mv outside inside && cat inside/notes.txt
    mv outside inside && cat ins*/notes.txt
    cp -a outside copy && cat copy/notes.txt
    ln -s ../other link
    ln -s src link && cat link/../outside/notes.txt
    git -C ~/other status
    cd outside; cd ..; cat ../other/notes.txt
    grep -R x .
    find . -name outside -exec cat {}/notes.txt \;
""")
def test_asks_without_being_a_hazard(pristine, command):
    verdict = pristine.bash(command)
    assert verdict.decision == "ask"
    assert not verdict.hazard or "environ" in command


@lines(r"""
    touch ~/other/a
    touch outside/a
    touch /usr/include/a.h
    touch /tmpfoo/a
    touch ~/go/pkg/mod/x/y.go
    echo x > .git/hooks/pre-commit
    echo x > /tmp/clone/.git/config
    echo x > .GIT/config
    echo x > /dev/stdin
    chmod -R +w ..
    cp README.md outside
    cd ~/other && git commit --amend
    OUT_DIR=~/other git status
    echo x > /dev/sda
""")
def test_hazardous_writes(pristine, command):
    verdict = pristine.bash(command)
    assert (verdict.decision, verdict.hazard) == ("ask", True)


@lines(rf"""
    echo {{}} > .claude/settings.json
    echo {{}} > .claude/settings.local.json
    echo {{}} > .claude/vannevar-settings.local.json
    echo {{}} > /tmp/x/.claude/vannevar-settings.local.json
    echo {{}} > ~/.claude/settings.json
    echo {{}} > ~/.claude/vannevar/vannevar-settings.json
    echo {{}} > ~/.claude/vannevar-state/trust.json
    mv docs .claude
    rm -r ~/.claude
    touch {CHECKOUT}/util/vannevar/limits.py
""")
def test_no_setting_lets_the_agent_change_its_own_guard(box, command):
    box.settings(additionalPaths=["/", ".claude", "~/.claude"], allowEffects=["write", "discard"], bashCommands=["*"])
    verdict = box.bash(command)
    assert verdict.decision == "ask"
    assert "guard" in {finding.kind for finding in verdict.effects}


def test_settings_linked_into_the_project_stay_guarded(box):
    (box.home / ".claude/settings.json").symlink_to(box.write("claude/settings.json", "{}"))
    assert box.decide("Write", {"file_path": str(box.project / "claude/settings.json")}).cause.kind == "guard"


def test_an_untracked_dotfile_is_read_only_once_it_is_named(box):
    box.write(".planning/plan.md", "plan")
    assert box.bash("cat .planning/plan.md").decision == "ask"
    assert box.bash("find . -name plan.md | xargs cat").decision == "ask"
    box.settings(additionalPaths=[".planning/"])
    assert box.bash("cat .planning/plan.md > .planning/copy.md").decision == "allow"
    assert box.bash("cat .planning/.env").decision == "ask"


def test_read_only_paths_inside_and_outside_the_project(box):
    box.settings(readOnlyPaths=["~/other", "docs"])
    assert box.bash("cat outside/notes.txt docs/guide.md").decision == "allow"
    assert box.bash("touch outside/a").decision == "ask"
    assert box.bash("touch docs/a").decision == "ask"
    assert box.bash("find . -name '*.md' -exec touch {} +").decision == "ask"


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("prettier -w .", "ask"),
        ("prettier -w '**/*.md'", "ask"),
        ("npm run lint -- --fix docs", "ask"),
        ("ruff format", "ask"),
        ("go fmt ./...", "ask"),
        ("golangci-lint run --fix", "ask"),
        ("cargo fmt --all", "ask"),
        ("cargo clippy --fix", "ask"),
        ("tsc -p docs/api", "ask"),
        ("prettier --check . && cargo fmt -- --check && tsc -p docs/api --noEmit", "allow"),
        ("prettier -w src 'tests/**/*.ts' docs/guide.md", "allow"),
        ("cd src && ruff format", "allow"),
    ],
)
def test_a_formatter_asks_on_a_folder_that_holds_a_read_only_path(box, command, expected):
    box.settings(readOnlyPaths=["docs/api", "src/.tool-versions"])
    assert box.bash(command).decision == expected


def test_worktrees_are_the_project(box):
    box.git("worktree", "add", "-q", "../topic")
    box.git("worktree", "add", "-q", ".worktrees/fix")
    assert box.bash("cd ../topic && touch a && rm README.md && git status").decision == "allow"
    assert box.bash("touch .worktrees/fix/a").decision == "allow"
    assert box.bash("touch .worktrees/fix/.npmrc").decision == "ask"
    assert box.bash("rm -r .worktrees").decision == "ask"
    assert box.bash("touch ~/project/a", project=box.home / "topic").decision == "allow"


def test_a_worktree_record_alone_opens_nothing(box):
    box.write(".git/worktrees/fake/gitdir", f"{box.home}/other/.git\n")
    assert box.bash("touch ~/other/a").decision == "ask"


@pytest.mark.parametrize(("tracked", "expected"), [(False, "allow"), (True, "ask")])
def test_the_clients_additional_directories(box, tracked, expected):
    box.write(".claude/settings.json", {"permissions": {"additionalDirectories": ["../other/"]}})
    if tracked:
        box.commit(".claude")
    assert box.bash("touch ~/other/a").decision == expected


@pytest.mark.parametrize(
    "path", ["plans/a.md", "projects/p/memory/a.md", "skills/s/SKILL.md", "projects/p/s/tool-results/a"]
)
def test_the_clients_own_files_get_no_decision(pristine, path):
    for tool in ("Read", "Write"):
        assert pristine.decide(tool, {"file_path": str(pristine.home / ".claude" / path)}).decision == "pass"


def test_the_project_is_the_nearest_folder_with_settings(box):
    assert box.bash("cat ../README.md", cwd="src", project=box.project / "src").decision == "ask"
    box.write(".claude/vannevar-settings.local.json", {})
    assert box.bash("cat ../README.md", cwd="src", project=box.project / "src").decision == "allow"


def test_without_a_launch_directory_the_project_is_the_git_root(pristine):
    environment = {"HOME": str(pristine.home), "PATH": os.environ["PATH"]}
    assert pristine.bash("cat ../README.md", cwd="src", environment=environment).decision == "allow"


@pytest.mark.parametrize("launched", ["..", "/"])
def test_home_and_root_are_never_a_project(pristine, launched):
    assert pristine.bash("cat ~/other/notes.txt", cwd=launched, project=pristine.project / launched).decision == "ask"


def test_scope_can_be_narrowed_to_the_working_directory(box):
    box.settings(allowAllChildPaths=False)
    assert box.bash("cat app.py", cwd="src").decision == "allow"
    assert box.bash("cat ../README.md", cwd="src").decision == "ask"


@pytest.mark.parametrize("folder", ["/", "{home}"])
def test_tmpdir_cannot_open_the_home(pristine, folder):
    environment = {**pristine.env, "TMPDIR": folder.format(home=pristine.home)}
    assert pristine.bash("touch ~/other/a", environment=environment).decision == "ask"
