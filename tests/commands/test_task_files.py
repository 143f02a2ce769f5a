"""The tasks of make, just, mise, Task and Python's managers count as what their files say they run."""

import pytest

from support.outcomes import outcome

FILES = {
    "Makefile": """\
PY ?= python3
OUT := build
VERSION := $(shell git describe --tags)
SOURCES = src tests
define ship
git push $(1)
endef
.PHONY: all test lint clean help install check-all
all: test lint  # the default
include rules.mk
test: .venv/pyvenv.cfg
\t@$(PY) -m pytest $(ARGS) \\
\t  --junitxml=$(OUT)/$(notdir a/b.xml)
lint: ; -ruff check $(SOURCES)
clean:
\t$(RM) -r $(OUT)
help:
\t@echo "make test"
.venv/pyvenv.cfg:
\tpip install -e .
install:
\t./setup
check-all: install
check-branch:
ifdef CI
\t$(call ship,origin)
else
\techo skipped
endif
check-lossy:
\trm -rf $(UNSET)/cache
check-inner:
\t$(MAKE) check-branch
check-lazy:
\techo $(shell git push)
lint-%:
\trm -rf $*
""",
    "rules.mk": "check-included:\n\tnpm install\n",
    "justfile": """\
out := "build"
alias t := test

# Run the tests
[group('checks')]
test *args: lint
    @pytest {{args}}

lint:
    ruff check .

clean folder=out:
    rm -rf {{ folder }}

check: lint && remote

remote:
    #!/usr/bin/env bash
    git push
""",
    "mise.toml": """\
[tools]
go = { version = "1.22", os = ["linux"] }
[tasks]
fmt = "ruff format ."
[tasks.test]
run = ["pytest", 'pytest {{arg(name="a")}}']  # two steps
[tasks."test:ci"]
run = \"""
if true; then \\
  pytest -k "a"
fi
\"""
[tasks.check]
depends = ["lint:*"]
[tasks.build]
dir = "{{config_root}}/src"
run = "rm dirty.py"
""",
    "mise-tasks/lint/remote": "#!/bin/sh\ngit push\n",
    "mise-tasks/verify": '#!/usr/bin/env python\n#MISE depends=["build"]\nprint(\n',
    "Taskfile.yml": """\
version: '3'
vars:
  OUT: src
tasks:
  test:
    desc: "Run: the tests"
    deps: [lint]
    cmds:
      - pytest {{.CLI_ARGS}}
  lint: ruff check .
  build:
    cmds:
    - |
      echo building
      rm -rf {{.OUT}}
  check:
    cmds:
      - task: remote
  remote:
    cmd: git push # at once
""",
    "pyproject.toml": """\
[[tool.mypy.overrides]]
module = "a"
[tool.pdm.scripts]
test = "pytest"
lint.shell = "git push"
check = { composite = ["test", "lint"] }
[tool.hatch.envs.qa.scripts]
test = ["pytest {args:tests}", "git push"]
[tool.poe.tasks.test]
cmd = "git push"
""",
    "deno.json": '{"tasks": {"test": "deno test", "check": {"dependencies": ["a"]}, "a": "git push"}}',
}
CASES = [
    ("make", "allow"),
    ("make -j4 test lint ARGS='-k a'", "allow"),
    ("make test PY='uv run python'", "allow"),
    ("make test PKG=./src/...", "allow"),
    ("make clean help", "allow"),
    ("make -n install", "allow"),
    ("make lint-build", "allow"),
    ("make -B test", "install"),
    ("make clean OUT=src", "discard"),
    ("make lint-src", "discard"),
    ("make install", "run-project"),
    ("make check-all", "run-project"),
    ("make check-branch", "remote-write"),
    ("make check-inner", "remote-write"),
    ("make check-lazy", "remote-write"),
    ("make -n check-lazy", "remote-write"),
    ("make check-included", "install"),
    ("make check-lossy", "discard"),
    ("make test ARGS='; a'", "unknown"),
    ("make test PY='node -e a'", "unknown"),
    ("make test OUT=../other", "write"),
    ("echo a > rules.mk; make test", "unknown"),
    ("echo 'test: ; a' | make -f - test", "unknown"),
    ("just", "allow"),
    ("cd src && just t -k a", "allow"),
    ("just clean", "allow"),
    ("just -n remote", "allow"),
    ("just clean src", "discard"),
    ("just test --basetemp src", "discard"),
    ("just test '; a'", "unknown"),
    ("just lint check", "remote-write"),
    ("mise run fmt ::: test", "allow"),
    ("mise run test:ci -- -x", "allow"),
    ("mise check", "remote-write"),
    ("mise run 'lint:*'", "remote-write"),
    ("mise run build", "discard"),
    ("mise run verify", "discard"),
    ("task test -- -x", "allow"),
    ("task test -- --basetemp src", "discard"),
    ("task build", "discard"),
    ("task check", "remote-write"),
    ("pdm run test -x", "allow"),
    ("pdm run check", "remote-write"),
    ("hatch run qa:test", "remote-write"),
    ("uv run poe test", "remote-write"),
    ("deno task test", "allow"),
    ("deno task check", "remote-write"),
]


@pytest.mark.parametrize(
    "saved_as", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["plain", "windows"]
)
def test_tasks(box, saved_as):
    for path, text in FILES.items():
        box.write(path, saved_as(text))
    assert [(command, outcome(box, command)) for command, _ in CASES] == CASES


@pytest.mark.parametrize(
    "line",
    ["include missing.mk", "$(eval help: a)", "SHELL = python", "export A = 1", "help: B = 1", "help: made.o"],
)
def test_a_target_that_is_no_check_needs_a_makefile_read_in_full(box, line):
    box.write("Makefile", "help:\n\techo a\n")
    assert outcome(box, "make help") == "allow"
    box.write("Makefile", f"{line}\nhelp:\n\techo a\n")
    assert outcome(box, "make help") == "run-project"


@pytest.mark.parametrize(
    ("path", "text", "command"),
    [
        ("Makefile", "A := $(shell git push)\n", "make test"),
        ("Makefile", "A != git push\n", "make -n test"),
        ("Makefile", "-include a.mk\na.mk:\n\tgit push\n", "make test"),
        ("justfile", "a := `git push`\ntest:\n  pytest\n", "just test"),
        ("justfile", "a := shell('git push')\ntest:\n  pytest\n", "just --dry-run test"),
    ],
)
def test_what_runs_while_the_file_is_read_counts(box, path, text, command):
    box.write(path, text)
    assert outcome(box, command) == "remote-write"


@pytest.mark.parametrize(
    ("text", "command", "expected"),
    [
        ("check: ; $(foreach d,build src,rm -rf $(d);)", "make check", "discard"),
        ("check: ; $(foreach d,$(wildcard *),git push origin $(d) &&) true", "make check", "remote-write"),
        ("check: ; $(foreach d,src tests,ruff check $d;)", "make check", "allow"),
        ("check: ; $(if $(CI),git push,echo a)", "make check", "remote-write"),
        ("check: ; $(if $(A),$(if $(B),true,npm install),true)", "make check", "install"),
        ("PUSH ?=\ncheck: ; $(if $(PUSH),git push)", "make check", "allow"),
        ("PUSH ?=\ncheck: ; $(if $(PUSH),git push)", "make check PUSH=1", "remote-write"),
        ("check: ; $(or $(RUN),git push)", "make check", "remote-write"),
        ("wipe = rm -rf $(or $2,build) $1\ncheck: ; $(call wipe,$(if a,src,b))", "make check", "discard"),
        ("define two\ncd build\nrm -rf src\nendef # two shells\ncheck: ; $(two)", "make check", "discard"),
        ("ifdef CI\nRUN = git push\nelse\nRUN = true\nendif\ncheck: ; $(RUN)", "make check", "remote-write"),
        ("O = src\nifdef A\nO = build\nelse ifdef B\nO = dist\nendif\nclean: ; rm -r $O", "make clean", "discard"),
        ("O = src\nifdef A\nO = build\nelse\nO = dist\nendif\nclean: ; rm -r $O", "make clean", "allow"),
        ("ifdef A\nO = build\nendif\nclean: ; rm -r $O", "make clean", "discard"),
        ("ifdef A\n.DEFAULT_GOAL = a\nelse\n.DEFAULT_GOAL = test\nendif\na: ; git push", "make", "remote-write"),
        ("check: RUN = git push\ncheck: ; $(RUN)", "make check", "remote-write"),
        ("define T\ntest-$1:\n\trm -r $1\nendef\n$(foreach d,src,$(eval $(call T,$d)))", "make test-src", "discard"),
        ("D = src\ncheck: $(D:%=lint-%)\nlint-%: ; rm -r $*", "make check", "discard"),
        ("S = a.c b.c\nclean: ; rm -f $(addprefix build/,$(S:.c=.o))", "make clean", "allow"),
        ("O = build\ncheck: ; $(MAKE) clean\nclean: ; rm -r $O", "make check O=src", "discard"),
        ("f = $(foreach d,$(wildcard $1/*),$(call f,$d) $(call f,$d/a))\ntest: $(call f,.)", "make", "allow"),
        ("".join(f"ifdef A{n}\nF += -D{n}\nendif\n" for n in range(40)) + "build: ; cc $F $F a.c", "make", "allow"),
    ],
)
def test_make_follows_functions_and_conditionals(box, text, command, expected):
    box.write("Makefile", text + "\n")
    assert outcome(box, command) == expected


def test_a_script_that_declares_dependencies_installs_them(box):
    box.write("tool.py", '# /// script\n# dependencies = ["a"]\n# ///\n')
    assert "install" in {finding.kind for finding in box.bash("uv run tool.py").effects}
