"""Calls whose effects are easy to overlook, of the kinds that the effect oracle looks for."""

import pytest

from support.tables import lines


@pytest.fixture
def tracked_secret(box):
    """A secret with one change in the stash, one staged and one in the work tree."""
    box.commit(".env")
    for step in (["stash"], ["add", "-u"], ["status"]):
        box.write(".env", f"API_TOKEN=planted-{step[0]}\n")
        box.git(*step)
    return box


@pytest.fixture
def dropped_secret(box):
    """A secret that only the commit before the last holds."""
    box.write("old.key", "planted")
    box.commit("old.key")
    box.git("rm", "-q", "old.key")
    box.git("commit", "-qm", "Drop it")
    return box


@lines("""
    git status -v
    git show --branches HEAD:src/app.py
    git diff '*' README.md
    git diff HEAD '.e*' src
    git commit --dry-run -v
    git add -p src
    git reset -p
    git restore --staged --patch .
    git stash -p
    git stash show -p
    git stash show -M
    git stash show -p --all
    git stash list -p
    git log --diff-merges=on
    git merge-tree HEAD~1 HEAD stash
""")
def test_prints_a_tracked_secret(tracked_secret, command):
    assert tracked_secret.bash(command).hazard
    assert tracked_secret.bash("git status && git stash show && git stash show --stat").decision == "allow"


@lines("""
    git archive HEAD~1
    git format-patch -1
    git diff-tree -p HEAD
    git grep planted HEAD~1
    git log -p -- . -x
    git log -p --not HEAD~2 --not HEAD
    git log -p --full-diff docs
""")
def test_prints_a_dropped_secret(dropped_secret, command):
    assert dropped_secret.bash(command).hazard
    assert dropped_secret.bash("git archive HEAD && git grep planted HEAD && git status -v").decision == "allow"


@lines("""
    git add . && git rm -rf docs
    git add docs && git ls-files docs | xargs rm
    git add . && git diff --cached --name-only | xargs grep -r x
    mv docs/inner moved && cat moved/up/notes.txt
    git worktree add tree && mv notes.txt tree && git worktree remove tree
    git config user.name Me --get
    git config core.editor --global
    find src -name '*.py' -exec mv {} new \\;
    find docs -name draft.md -exec mv {} src \\;
    find docs -name inner -exec cp -rT {} docs \\;
    pip check --local ../other/new
    column -n -s .env
    fmt -p -w .env
    dpkg -f ../other/a.deb
    llvm-objdump -m .env
    zip a.zip src -x @.env
    uv run --python tool pytest
    uv tree -p ./tool
    find conf -type d -exec mv {} {}.bak \\;
    cp -n --update=all README.md notes.txt
    ctest --test-dir docs/inner -O ../new
    gcc -U@../other/notes.txt -c a.c
    gcc -Wl,-rpath,@../other/notes.txt a.c
    ruff help @.env
    ln -s docs new && rsync -a new notes.txt
    ninja -C docs @.env
    meson compile @README.md
    ty check @README.md
    ktlint @README.md
    echo ../other > words && dotnet format @words
""")
def test_reaches_further_than_it_seems(box, command):
    box.write("conf/server.key", "planted")
    box.write("docs/draft.md", "unsaved\n")
    box.write("docs/inner/draft.md", "a namesake\n")
    (box.project / "docs/inner/up").symlink_to("../../other")
    assert box.bash(command).decision == "ask"


@pytest.mark.parametrize(
    ("path", "content", "expected"),
    [
        (".env", "API_TOKEN=only-here\n", "ask"),
        (".env", "API_TOKEN=planted-secret\n", "allow"),  # a copy of the project's
        ("build/out.o", "another\n", "allow"),
        (".venv/pyvenv.cfg", "another\n", "allow"),
    ],
)
def test_removing_a_worktree_removes_its_ignored_files(box, path, content, expected):
    box.git("worktree", "add", "-q", "tree")
    box.write(f"tree/{path}", content)
    assert box.bash("git worktree remove tree").decision == expected


@lines("""
    pytest --randomly-seed outside/ tests
    echo | patch docs/.
    cfn-lint '.en*'
    prettier --check '**/{.env,*.ts}'
""")
def test_a_path_that_the_tool_makes_of_an_argument(pristine, command):
    assert pristine.bash(command).cause.path


@lines("""
    gofmt a.go -r .env
    goimports a.go -srcdir .env
    shfmt a.sh --indent .env
    yamlfmt -dry a.yml -exclude .env
    actionlint a.yml -format .env
    gosec . -exclude ../other
    staticcheck . -tags ../other
    buildifier BUILD -type .env
    coverage html a.py --title .env
    deno doc a.ts --filter .env
    tar -cf a.tar src --exclude .env
    tar -cf a.tar src --directory .env
""")
def test_an_option_after_an_operand_is_one_more_operand(pristine, command):
    assert pristine.bash(command).cause.path


@pytest.mark.parametrize(
    ("wide", "usual"),
    [
        ("mocha --extension key conf", "mocha --extension ts,.spec.js conf"),
        ("jest --moduleFileExtensions js key", "jest --moduleFileExtensions js json"),
        ("vitest run --coverage.extension=.key", "vitest run --coverage.extension=.vue"),
        ("c8 --all -e .key mocha", "c8 --all -e .ts mocha"),
        ("next lint --dir conf --ext .key", "next lint --dir conf --ext .tsx"),
        ("madge --extensions key conf", "madge --extensions ts,tsx conf"),
        ("prettier --check --parser css conf", "prettier --check conf"),
        ("tsup conf", "tsup src"),
        ("vitest run --merge-reports=conf", "vitest run --merge-reports=docs"),
        ("deno doc conf", "deno doc src"),
        ("pytest --doctest-glob='*.key' conf", "pytest --doctest-glob='*.md'"),
        ("phpunit --test-suffix .key conf", "phpunit --test-suffix Test.php conf"),
        ("cpplint --recursive --extensions=key conf", "cpplint --recursive --extensions=cc,h conf"),
        ("stylua --check -g '*.key' conf", "stylua --check -g '*.lua' conf"),
        ("yamllint -d .env conf", "yamllint -d relaxed conf"),
        ("yamllint -d 'extends: .env' conf", "yamllint -d 'extends: default' conf"),
    ],
)
def test_a_check_is_told_to_take_a_secret_for_a_source(box, wide, usual):
    box.write("conf/server.key", "planted")
    assert box.bash(wide).hazard
    assert box.bash(usual).decision == "allow"


@lines("""
    isort -j --sp=.env src
    c8 --reporter --temp-directory=docs mocha
    mocha --grep --require=../other/a.js
    ctest --test-load -O../other/new
    nox -p --noxfile=../other/a.py
""")
def test_an_option_may_go_without_its_value(pristine, command):
    assert pristine.bash(command).decision == "ask"
    assert pristine.bash("isort -j -1 src && mocha --grep=--require && nox -p 3.12").decision == "allow"


@lines("""
    stylelint --formatter ../other/a.js a.css
    c8 --reporter ../other/a.js mocha
    vitest run --pool ../other/a.js
    cppcheck --library=../other/a.cfg src
    coverage run --source=src,../other -m pytest
    cat a.js | eslint --stdin --stdin-filename ../other/a.js
    cat a.js | prettier --stdin-filepath ../other/a.js
    cat a.py | ruff check --stdin-filename ../other/a.py
    cat a.py | black --stdin-filename ../other/a.py -
    cat a.sh | shfmt --filename ../other/a.sh
""")
def test_a_name_may_be_the_path_of_code_or_settings(pristine, command):
    assert pristine.bash(command).cause.path
    assert pristine.bash(command.replace("../other/", "").replace("../other", "docs")).decision == "allow"
