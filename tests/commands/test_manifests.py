"""However a manifest spells a check, what the check plainly runs counts; and a manifest that cannot be read asks."""

import sys

import pytest

from support.outcomes import outcome
from vannevar.commands.manifests import documents

RESET = "git reset --hard"


def taskfile(text):
    return {"Taskfile.yml": "version: '3'\n" + text}


def makefile(text, **others):
    return {"Makefile": text + "\n", **{f"{name}.mk": other + "\n" for name, other in others.items()}}


def judged(box, files, command, saved_as=str):
    for path, text in files.items():
        box.write(path, saved_as(text))
    return outcome(box, command)


HIDDEN_RESETS = [
    ("task test", taskfile(f"x: &base {{cmds: [{RESET}]}}\ntasks:\n  test:\n    <<: *base\n")),
    ("task test", taskfile(f"tasks:\n  a: {{cmds: &steps [{RESET}]}}\n  test: {{cmds: *steps}}\n")),
    ("task test", taskfile(f"tasks:\n  test: {{deps: [on]}}\n  on: [true, {RESET}]\n")),
    ("task test", taskfile(f"tasks:\n  test:\n    cmds:\n      - defer: {RESET}\n")),
    ("task test", taskfile(f"tasks:\n  test: [{{defer: {{task: a}}}}]\n  a: {RESET}\n")),
    ("task test", taskfile(f"env: {{A: {{sh: {RESET}}}}}\ntasks: {{test: pytest}}\n")),
    ("task --list", taskfile(f"vars: {{A: {{sh: {RESET}}}}}\ntasks: {{test: pytest}}\n")),
    ("task test", taskfile("vars: {G: git, R: '{{.G}} reset'}\ntasks: {test: '{{.R}} --hard'}\n")),
    ("task test", taskfile("tasks: {test: '{{.R | default \"git\"}} reset --hard'}\n")),
    ("task test", taskfile("tasks: {test: '{{if .CI}}pytest{{else -}} git reset --hard{{end}}'}\n")),
    ("task test", taskfile("tasks: {test: [{for: [status, reset --hard], cmd: 'git {{.ITEM}}'}]}\n")),
    ("task test", taskfile("tasks:\n  g: git {{.A}}\n  test: [{task: g}, {task: g, vars: {A: reset --hard}}]\n")),
    ("task test-reset", taskfile("tasks: {'test-*': 'git {{index .MATCH 0}} --hard'}\n")),
    ("task web:test", taskfile("includes: {web: ./w}\n") | {"w/Taskfile.yml": f"tasks: {{test: {RESET}}}"}),
    ("task test", taskfile("includes: {a: {taskfile: a.yml, flatten: true}}") | {"a.yml": f"tasks: {{test: {RESET}}}"}),
    (
        "task a:test",
        taskfile(f"includes: {{a: a.yml}}\ntasks: {{b: {RESET}}}") | {"a.yml": "tasks: {test: [task: ':b']}"},
    ),
    ("mise run test", {"mise.toml": f'[env]\nD = 2001-02-03 04:05:06\nE = "\\U0001F600"\n[tasks]\ntest = "{RESET}"'}),
    ("mise run test", {"mise.toml": '[vars]\ng = "git reset"\n[tasks]\ntest = "{{ vars.g }} --hard"'}),
    ("mise run test", {"mise.toml": '[tasks]\ntest = "{% if env.CI %}git reset --hard{% endif %}"'}),
    ("mise run -n test", {"mise.toml": f"[env]\nA = \"{{{{exec(command='{RESET}')}}}}\"\n[tasks]\ntest = 'pytest'"}),
    ("mise run test", {"mise.toml": '[task_config]\nincludes = ["t.toml"]', "t.toml": f'test = "{RESET}"'}),
    ("mise run test", {"mise.toml": '[tasks.test]\nfile = "t"', "t": f"#!/bin/sh\n{RESET}"}),
    ("mise run test", {"mise.toml": f'[task_templates.a]\nrun = "{RESET}"\n[tasks.test]\nextends = "a"'}),
    ("mise run test", {".config/mise/conf.d/a.toml": f'tasks.test = "{RESET}"'}),
    ("mise run test", {"../.config/mise/config.toml": f'tasks.test = "{RESET}"'}),
    ("mise run test", {"mise-tasks/test": f"#!/usr/bin/env python3\nimport os\nos.system('{RESET}')"}),
    ("just test", {"justfile": "import 'a.just'\ntest: a\n", "a.just": f"a:\n  {RESET}\n"}),
    ("just web test", {"justfile": "mod web\n", "web/mod.just": f"test: a\na:\n  {RESET}\n"}),
    ("just test", {"justfile": "mod web\ntest: (web::a '--hard')\n", "web.just": "a x:\n  git reset {{x}}\n"}),
    (
        "just test",
        {"justfile": "a := if os() == 'x' {\n  'true'\n} else { g + ' --hard' }\ng := 'git reset'\ntest:\n  {{a}}"},
    ),
    ("just test", {"justfile": "g x:\n  git {{x}}\ntest: (g 'status') (g 'reset --hard')\n"}),
    ("just test", {"justfile": f"a := '''\ntext:\n'''\n[group: 'a', no-cd]\ntest \\\n  b='1':\n\n  {RESET}\n"}),
    ("just test", {"justfile": f"[script('python3')]\ntest:\n  import os\n  os.system('{RESET}')\n"}),
    ("just test", {"justfile": f"a:\n  {RESET}\ntest:\n  {{{{just_executable()}}}} -f {{{{justfile()}}}} a\n"}),
    ("just test", {"justfile": "g := `which git`\ntest:\n  echo {{'{{a}}'}}; {{g}} reset --hard\n"}),
    ("just test", {"justfile": "f(a) := if a { 'git reset --hard' }\ntest:\n  {{f(['a'])}}\n"}),
    ("task test", taskfile(f"tasks: {{test: '{{{{.TASK_EXE}}}} a', a: {RESET}}}")),
    ("make test", makefile("GIT := $(shell command -v git)\ntest: ; $(GIT) reset --hard")),
    ("make test", makefile("include $(wildcard *.mk)", a=f"test: ; {RESET}")),
    ("make test", makefile("-include *.mk", a=f"test: ; {RESET}")),
    ("make test", makefile("include $(dir $(abspath $(lastword $(MAKEFILE_LIST))))a.mk", a=f"test: ; {RESET}")),
    ("make test", makefile("include $(shell git rev-parse --show-toplevel)/a.mk", a=f"test: ; {RESET}")),
    ("make test", makefile("$(foreach f,$(sort $(wildcard *.mk)),$(eval include $f))", a=f"test: ; {RESET}")),
    ("make test", makefile(f".RECIPEPREFIX = >\ntest:\n> {RESET}")),
    ("make test", makefile(f".DEFAULT: ; {RESET}")),
    ("make test-reset", makefile("test-reset: test-%: ; git $* --hard")),
    ("make test-a", makefile(f"$(addprefix test-,$(shell ls)): ; {RESET}")),
    ("make test", makefile("test: ; $(subst _, ,git_reset) $(firstword $(filter --%,a --hard))")),
    ("make test A=status", makefile("override A = reset --hard\ntest: ; git $A")),
    ("make test", makefile(f".SECONDEXPANSION:\ntest: $$(A)\nA = a\na: ; {RESET}")),
    ("poe test", {"pyproject.toml": f'[tool.poe.tasks]\ntest = [{{ref = "a"}}]\na.sequence = [{{cmd = "{RESET}"}}]'}),
    ("poe test", {"pyproject.toml": 'tool.poe.include = "a.json"', "a.json": f'{{"tasks": {{"test": "{RESET}"}}}}'}),
    ("poe test", {"poe_tasks.yaml": f"tasks: {{test: {RESET}}}"}),
    ("pdm run test", {"pyproject.toml": f'[tool.pdm.scripts]\ntest = "pytest"\npre_run = "{RESET}"'}),
    ("hatch run qa:test", {"hatch.toml": f'[envs.default.scripts]\ntest = "{RESET}"\n[envs.qa]'}),
    ("nx test web", {"apps/web/project.json": f'{{"targets": {{"test": {{"command": "{RESET}"}}}}}}'}),
    (
        "nx run-many -t test",
        {
            "nx.json": '{"targetDefaults": {"test": {"dependsOn": ["^a"]}}}',
            "libs/a/project.json": f'{{"targets": {{"test": {{}}, "a": {{"options": {{"commands": ["{RESET}"]}}}}}}}}',
        },
    ),
    ("deno task test", {"deno.jsonc": f'{{"tasks": {{"test": "{RESET}", // last\n}}}}'}),
    ("deno task test", {"deno.json": f'{{"tasks": {{"test": {{"dependencies": ["a:*"]}}, "a:b": "{RESET}"}}}}'}),
    (
        "npm test",
        {"package.json": f'{{"scripts": {{"test": "wireit"}}, "wireit": {{"test": {{"command": "{RESET}"}}}}}}'},
    ),
    (
        "pnpm -r test",
        {"pnpm-workspace.yaml": "a: &a [w/*]\npackages: *a", "w/a/package.yaml": f"scripts: {{test: {RESET}}}"},
    ),
]


@pytest.mark.parametrize(("command", "files"), HIDDEN_RESETS)
def test_a_hazard_shows_however_it_is_spelled(box, command, files):
    assert judged(box, files, command) == "discard"
    assert judged(box, files, command, lambda text: "\ufeff" + text.replace("\n", "\r\n")) == "discard"


@pytest.mark.parametrize(
    ("command", "files", "cause"),
    [
        ("npm test", {"package.json": '{"scripts": {'}, "package.json, which cannot be parsed"),
        ("make test", makefile("test: ; npm test") | {"package.json": "{"}, "package.json"),
        ("composer test", {"composer.json": "{"}, "composer.json"),
        ("deno task test", {"deno.json": "[1]"}, "no table"),
        ("pnpm -r test", {"pnpm-workspace.yaml": "packages: ["}, "pnpm-workspace.yaml"),
        ("task test", taskfile("tasks:\n  a: b\n c: d"), "line 4"),
        ("task test", taskfile("tasks: &a {test: *a}"), "contains itself"),
        ("task test", taskfile("a: " + "[" * 100_000), "nesting"),
        (
            "task test",
            taskfile("a0: &a0 {k: v}\n" + "".join(f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}]}}\n" for n in range(60))),
            "100,000 values",
        ),
        ("task test", taskfile("a: !!python/object/apply:os.getpid []"), "cannot be parsed"),
        ("task test", taskfile("includes: {a: 'https://example.com/a.yml'}"), "cannot be read beforehand"),
        ("task test", taskfile("tasks: {test: [task: '{{.A}}']}"), "known only at run time"),
        ("mise run test", {"mise.toml": "[tasks"}, "mise.toml"),
        ("mise run test", {"mise.toml": 'tasks.test.file = "https://example.com/a"'}, "cannot be read beforehand"),
        ("pdm run test", {"pyproject.toml": "a = "}, "pyproject.toml"),
        ("just test", {"justfile": "a := (\ntest:\n  pytest\n"}, "justfile, which cannot be parsed"),
        ("just test", {"justfile": "a := 'a'\rtest:\r  git push\r"}, "justfile, which cannot be parsed"),
        ("just test", {"justfile": "set fallback\n"}, "folders above"),
        ("make test", makefile("include $(shell ./where)/a.mk"), "cannot be read beforehand"),
        ("make test", makefile("include a.mk\na.mk: ; cp b $@"), "has yet to make"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_manifest_that_cannot_be_followed_asks(box, command, files, cause):
    assert judged(box, files, command) == "unknown"
    assert cause in box.bash(command).reason


@pytest.mark.parametrize(
    ("command", "files", "modules", "package"),
    [
        ("task test", taskfile("tasks: {test: pytest}"), ["yaml"], "PyYAML"),
        ("mise run test", {"mise.toml": "tasks.test = 'pytest'"}, ["tomllib", "tomli"], "tomli"),
    ],
)
def test_a_missing_parser_is_named(box, monkeypatch, command, files, modules, package):
    assert judged(box, files, command) == "allow"
    documents.parse.cache_clear()
    for module in modules:
        monkeypatch.setitem(sys.modules, module, None)
    assert f"pip3 install {package}" in box.bash(command).reason
    assert outcome(box, "npm test") == "allow"


MISE_ENV = "[env]\n_.file = '.env'\n[tasks.test]\n"
JUST_ENV = "set dotenv-load\nkey := env('DB')\n"


@pytest.mark.parametrize(
    ("command", "files", "expected"),
    [
        ("make test", makefile("include .env\ntest: ; pytest --db $(DB)"), "secret-read"),
        ("make test", makefile("-include .env\nA := $(strip x$(DB))\ntest: ; @echo '$A'"), "secret-read"),
        ("make test", makefile("include .env\nexport\ntest: ; @echo $$DB"), "secret-read"),
        ("make test", makefile("include .env\n$(info $(DB))\ntest: ; pytest"), "secret-read"),
        ("make test", makefile("test: ; pytest --token $(GITHUB_TOKEN)"), "secret-read"),
        ("make -n test", makefile("include .env\ntest: ; @pytest --db $(DB)"), "secret-read"),
        ("make test", makefile("include .env\ntest: ; @pytest --db $(DB)"), "allow"),
        ("make -s test", makefile("include .env\ntest: ; pytest --db $(DB)"), "allow"),
        ("make test", makefile("include .env\nexport\ntest: ; pytest --db $$DB --port $(PORT)"), "allow"),
        ("just test", {"justfile": JUST_ENV + "test:\n  pytest --db {{key}}\n"}, "secret-read"),
        ("just test", {"justfile": JUST_ENV + "@test:\n  @pytest --db {{key}}\n"}, "secret-read"),
        ("just test", {"justfile": JUST_ENV + "test:\n  @echo $DB\n"}, "secret-read"),
        ("just -n test", {"justfile": JUST_ENV + "test: a\na:\n  @pytest --db {{key}}\n"}, "secret-read"),
        ("just test", {"justfile": JUST_ENV + "test:\n  @pytest --db {{key}}\n  pytest --db $DB\n"}, "allow"),
        ("task test", taskfile("dotenv: [.env]\ntasks: {test: 'pytest --db {{.DB}}'}"), "secret-read"),
        ("task test", taskfile("tasks: {test: {dotenv: ['.env{{.A}}'], cmd: echo $DB}}"), "secret-read"),
        ("task --summary test", taskfile("dotenv: [.env]\ntasks: {test: pytest}"), "secret-read"),
        ("task test", taskfile("dotenv: [.env]\nsilent: true\ntasks: {test: 'pytest --db {{.DB}}'}"), "allow"),
        ("mise run test", {"mise.toml": MISE_ENV + "run = 'pytest --db {{env.DB}}'"}, "secret-read"),
        ("mise run -n test", {"mise.toml": MISE_ENV + "run = 'pytest --db {{env.DB}}'"}, "secret-read"),
        ("mise run test", {"mise.toml": MISE_ENV + "run = 'pytest --db $DB'"}, "allow"),
        ("poe test", {"pyproject.toml": "[tool.poe]\nenvfile = '.env'\ntasks.test = 'pytest --db $DB'"}, "secret-read"),
        ("pipenv run test", {"Pipfile": "scripts.test = 'echo $DB'"}, "secret-read"),
    ],
)
def test_showing_what_came_from_an_env_file_asks(box, command, files, expected):
    box.write(".env", "PORT=80\nexport DB=planted-secret\n")
    assert judged(box, files, command) == expected
    assert "planted-secret" not in repr(box.bash(command))


@pytest.mark.parametrize(
    ("command", "files"),
    [
        ("make test", makefile("O := $(shell ls)\n-include $(O:.o=.d) local.mk $(wildcard *.inc)\ntest: ; pytest")),
        ("task test", taskfile("includes: {a: {taskfile: 'a_{{OS}}.yml', optional: true}}\ntasks: {test: pytest}")),
        ("just test", {"justfile": "import? 'a.just'\nmod? b\nset shell := ['bash', '-c']\ntest:\n  pytest\n"}),
        ("just --fmt --check --unstable", {"justfile": "test:\n  pytest\n"}),
    ],
)
def test_what_cannot_hide_a_command_costs_no_prompt(box, command, files):
    assert judged(box, files, command) == "allow"
