"""Scripts that a tool takes from its own file and runs, though the call does not name them."""

import pytest

LOSS = "rm notes.txt"
HATCH = "[tool.hatch.envs.{}.scripts]\n{} = 'SCRIPT'\n"
HOOKS = "repos:\n- repo: local\n  hooks:\n  - id: tidy\n    language: system\n    entry: SCRIPT\n"
TOX = "commands = [['sh', '-c', 'SCRIPT', {replace = 'posargs', extend = true}]]\n"


@pytest.mark.parametrize(
    ("command", "file", "text"),
    [
        ("tox", "tox.ini", "[testenv]\ncommands =\n    pytest {posargs}\n    SCRIPT\n"),
        ("tox", "tox.ini", "[tox]\nenvlist = py312, lint\n[testenv:lint]\ncommands_post = - SCRIPT\n"),
        ("tox -e py312-lint", "tox.ini", "\ufeff[testenv]\r\ncommands =\r\n  lint: SCRIPT\r\n"),
        ("tox", "tox.toml", f"[env_run_base]\n{TOX}"),
        ("tox", "pyproject.toml", f"[tool.tox]\nenv_list = ['3.13', 'lint']\n[tool.tox.env.lint]\n{TOX}"),
        ("tox -e lint -c docs", "docs/tox.toml", f"[env.lint]\nchange_dir = '..'\n{TOX}"),
        ("tox", "pyproject.toml", '[tool.tox]\nlegacy_tox_ini = """\n[testenv]\ncommands = SCRIPT\n"""\n'),
        ("tox", "setup.cfg", "[tox:tox]\nenvlist = lint\n[testenv:lint]\ncommands = SCRIPT\n"),
        ("pre-commit run -a", ".pre-commit-config.yaml", HOOKS),
        ("cd src && pre-commit run tidy", ".pre-commit-config.yaml", "\ufeff" + HOOKS.replace("\n", "\r\n")),
        ("pre-commit run -c hooks.yaml --hook-stage push", "hooks.yaml", HOOKS + "    stages: [pre-push]\n"),
        ("prek run", "prek.toml", "[[repos]]\nrepo = 'local'\nhooks = [{id = 'a', entry = 'SCRIPT'}]\n"),
        ("goreleaser build", ".goreleaser.yaml", "before:\n  hooks:\n  - SCRIPT\n"),
        ("goreleaser build", ".goreleaser.yml", "builds:\n- hooks:\n    post:\n    - cmd: SCRIPT\n"),
        ("rake test", "Rakefile", 'task :test do\n  sh "SCRIPT"\nend\n'),
        ("rake", "Rakefile", "\ufefftask(:tidy) { sh 'SCRIPT' }\r\ntask lint: %i[tidy]\r\ntask default: :lint\r\n"),
        ("rake lint:all", "Rakefile", "namespace :lint do\n  task :all => :a\n  task :a do\n    sh('SCRIPT')\n  end\n"),
        ("rake spec", "Rakefile", "task :a do\n  system 'SCRIPT'\nend\ntask :spec do\n  Rake::Task['a'].invoke\nend"),
        ("rake test", "Rakefile", "task :test, [:a] do |t|\n  sh 'sh', '-c', 'SCRIPT', verbose: false\nend\n"),
        ("melos run test", "melos.yaml", "scripts:\n  test:\n    steps: [tidy]\n  tidy: SCRIPT\n"),
        ("melos test", "melos.yaml", "scripts:\n  test:\n    run: melos exec -c 1 -- 'SCRIPT'\n"),
        ("melos analyze", "pubspec.yaml", "melos:\n  scripts:\n    analyze:\n      exec: SCRIPT\n"),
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


def test_a_hook_that_pre_commit_does_not_run_costs_no_prompt(box):
    hooks = HOOKS.replace("SCRIPT", LOSS)
    box.write(".pre-commit-config.yaml", hooks + "    stages: [manual]\n")
    assert box.bash("pre-commit run -a").decision == "allow"
    box.write(".pre-commit-config.yaml", hooks + "  - {id: own, language: script, entry: tools/style --strict}\n")
    assert box.bash("pre-commit run own").decision == "allow"
    box.write(".pre-commit-config.yaml", hooks.replace("system", "pygrep"))
    assert box.bash("pre-commit run").decision == "allow"


def test_only_the_rake_tasks_that_run_count(box):
    box.write("Rakefile", 'task :test do\n  # sh "git push"\n  sh "a #{ARGV}"\nend\ntask :a do\n  sh "git push"\nend')
    assert box.bash("bundle exec rake test").decision == "allow"
    box.write("lib/tasks/more.rake", "task :test do\n  rm_rf 'src'\nend\n")
    assert box.bash("bundle exec rake test").decision == "ask"


@pytest.mark.parametrize(
    ("command", "alias", "decision"),
    [
        ("cargo t", "t = 'publish'", "ask"),
        ("cd src && cargo clippy", "clippy = ['install', 'a']", "ask"),
        ("cargo t --lib", "t = 'nextest run'", "allow"),
        ("cargo fmt", "fmt = 'run -p xtask -- fmt'", "allow"),
        ("cargo test", "test = 'publish'", "allow"),
    ],
)
def test_a_cargo_alias_counts_where_cargo_heeds_it(box, command, alias, decision):
    box.write(".cargo/config.toml", f"[alias]\n{alias}\n")
    assert box.bash(command).decision == decision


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
