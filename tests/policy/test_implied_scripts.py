"""Scripts that a tool takes from its own file and runs, though the call does not name them."""

import pytest

LOSS = "rm notes.txt"
HATCH = "[tool.hatch.envs.{}.scripts]\n{} = 'SCRIPT'\n"


@pytest.mark.parametrize(
    ("command", "file", "text"),
    [
        ("tox", "tox.ini", "[testenv]\ncommands =\n    pytest {posargs}\n    SCRIPT\n"),
        ("tox", "tox.ini", "[tox]\nenvlist = py312, lint\n[testenv:lint]\ncommands_post = - SCRIPT\n"),
        ("tox -e py312-lint", "tox.ini", "\ufeff[testenv]\r\ncommands =\r\n  lint: SCRIPT\r\n"),
        ("pdm build", "pyproject.toml", "[tool.pdm.scripts]\npre_build = 'SCRIPT'\n"),
        ("pdm run pytest", "pyproject.toml", "[tool.pdm.scripts]\npost_run = 'SCRIPT'\n"),
        ("hatch test", "pyproject.toml", HATCH.format("hatch-test", "run")),
        ("hatch fmt", "pyproject.toml", HATCH.format("hatch-static-analysis", "format-fix")),
        ("composer validate", "composer.json", '{"scripts": {"pre-command-run": "SCRIPT"}}'),
        ("composer test", "composer.json", '{"scripts": {"all": "SCRIPT"}, "scripts-aliases": {"all": ["test"]}}'),
    ],
)
def test_a_check_asks_only_if_such_a_script_does(box, command, file, text):
    box.write(file, text.replace("SCRIPT", "ruff check"))
    assert box.bash(command).decision == "allow"
    box.write(file, text.replace("SCRIPT", LOSS))
    assert box.bash(command).decision == "ask"


def test_what_tox_does_not_run_or_keeps_to_its_environment_costs_no_prompt(box):
    box.write(
        "tox.ini",
        """[tox]
env_list = py{311,312}
[testenv]
changedir = tests
commands =
    python -m pip install -e ..
    rm -rf {envtmpdir}/x
    pytest --cov ../src \\
        {posargs:-q}
    release: twine upload dist/a
[testenv:ship]
commands = git push
""",
    )
    assert box.bash("tox -p auto").decision == "allow"


def test_go_clean_removes_a_file_that_is_named_after_the_module(box):
    box.write("go.mod", "module example.com/tally/v2\n")
    box.write("main.go", "package main\n")
    assert box.bash("go clean").decision == "allow"
    box.write("tally", "a script of the user's\n")
    assert box.bash("go clean").decision == "ask"


def test_sphinx_does_not_build_over_unsaved_files(pristine):
    assert pristine.bash("sphinx-build docs build/html").decision == "allow"
    assert pristine.bash("sphinx-build docs src").decision == "ask"


def test_a_format_task_that_cannot_be_followed_may_rewrite_a_read_only_folder(box):
    box.write("package.json", {"scripts": {"format": "neaten", "format:check": "neaten -n", "test": "jest"}})
    assert box.bash("npm run format && npm test").decision == "allow"
    box.settings(readOnlyPaths=["docs"])
    assert box.bash("npm run format").decision == "ask"
    assert box.bash("npm run format:check").decision == "allow"
