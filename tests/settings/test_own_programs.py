"""Users describe their own tools in settings."""

import json
import re

import pytest

from support.outcomes import outcome
from support.sandbox import CHECKOUT
from vannevar.commands import own_programs
from vannevar.settings.document import SCHEMA_PATH

PAGE = (CHECKOUT / "docs/own-programs.md").read_text()
ACME = json.loads(re.search(r"```json(.*?)```", PAGE, re.DOTALL)[1])
PROJECT_FILE = ".claude/vannevar-settings.local.json"


def test_the_manuals_example_has_the_verdicts_that_it_lists(pristine):
    rows = re.findall(r"\| `(acme.*)` \| (approved|asks) \|", PAGE)
    verdicts = {"allow": "approved", "ask": "asks"}
    assert len(rows) > 5
    assert [(command, verdicts[pristine.bash(command, settings=ACME).decision]) for command, _ in rows] == rows


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("acme", "unknown"),
        ("acme frobnicate", "unknown"),
        ("acme status extra", "unknown"),
        ("acme deploy --help", "allow"),
        ("acme deploy --dry-run --wipe", "discard"),
        ("acme lint .env", "read"),
        ("timeout 5 .venv/bin/acme version", "allow"),
        ("./acme version", "run-project"),
        ("acme exec ls src", "unknown"),
        ("acme exec ls -- ls", "unknown"),
        ("acme exec --env -- ls", "unknown"),
        ("acme exec -- rm -- notes.txt", "discard"),
        ('T=$(mktemp -d); cd "$T"; acme exec -- rm notes.txt', "discard"),
    ],
)
def test_a_described_program_is_judged_like_a_built_in_one(pristine, command, expected):
    assert outcome(pristine, command, settings=ACME) == expected


def test_ask_and_deny_settings_still_hold(pristine):
    assert pristine.bash("acme -v status", settings={**ACME, "denyCommands": ["acme status:*"]}).decision == "deny"
    assert pristine.bash("acme exec -- git log", settings={**ACME, "askCommands": ["git log:*"]}).decision == "ask"


def test_a_value_marked_as_secret_is_known_as_one(pristine):
    verdict = pristine.bash("acme status --token made-up", settings=ACME)
    assert [invocation.secrets for invocation in verdict.analysis.invocations] == [("made-up",)]


def test_a_file_is_described_by_where_it_leads_and_as_it_is(box):
    box.write("bin/tool", "#!/usr/bin/env python3\n")
    box.write("docs/bin/tool", "#!/usr/bin/env python3\n")
    box.settings(programs=[{"command": "./bin/tool show", "effect": "none", "operands": "read"}])
    assert outcome(box, "bin/tool show README.md") == "allow"
    assert outcome(box, "cd src && ../bin/tool show app.py") == "allow"
    assert outcome(box, "cd docs && ./bin/tool show guide.md") == "run-project"
    assert outcome(box, "cat README.md >> bin/tool; bin/tool show README.md") != "allow"
    assert outcome(box, "tool show README.md") == "unknown"


def test_a_description_that_came_with_a_clone_does_not_count(box):
    box.write(PROJECT_FILE, ACME)
    assert outcome(box, "acme status") == "allow"
    box.commit(PROJECT_FILE)
    assert outcome(box, "acme status") == "unknown"


@pytest.mark.parametrize(
    ("described", "command"),
    [
        ("rm", "rm notes.txt"),
        ("git nuke", "git nuke"),
        ("mine|python3.12", "python3.12 x"),
        ("eval", "eval rm notes.txt"),
    ],
)
def test_the_description_of_a_built_in_program_is_passed_over(box, described, command):
    before = outcome(box, command)
    box.settings(programs=[*ACME["programs"], {"command": described, "effect": "none", "operands": "text*"}])
    assert outcome(box, command) == before != "allow"
    assert outcome(box, "acme status") == "allow"


def test_the_projects_description_of_a_program_stands_alone(box):
    box.settings(programs=[*ACME["programs"], {"command": "other", "effect": "none"}])
    box.write(PROJECT_FILE, {"programs": [{"command": "acme status", "effect": "remote-read"}]})
    assert [outcome(box, c) for c in ("acme status", "acme version", "other")] == ["remote-read", "unknown", "allow"]


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("acme", "entry 2: write it as"),
        ({"command": "fine"}, "fine is described twice"),
        ({"command": "a, b"}, '"command" must be a program'),
        ({"command": "a", "efect": "none"}, "entry 2 (a): 'efect' is not a field"),
        ({"command": "a", "effect": "guard"}, "'guard' is not an effect"),
        ({"command": "a", "effect": ["none"]}, '"effect" must be text'),
        ({"command": "a", "flags": "quiet"}, "'quiet' must start with a dash"),
        ({"command": "a", "options": {"-o": "wirte"}}, "'wirte' is not a role for -o"),
        ({"command": "a", "options": {"-o": "own"}}, "'own' is not a role for -o"),
        ({"command": "a", "options": {"-f": "adds delete"}}, "'delete' is not an effect that -f adds"),
        ({"command": "a", "options": ["-o"]}, '"options" must be like'),
        ({"command": "a", "shared": {"operands": "text"}}, "'operands' is not a field of \"shared\""),
        ({"command": "a", "operands": "run* text"}, "a command stands last"),
        ({"command": "a", "operands": "text* run*"}, "only one role may end in *"),
        ({"command": "a", "syntax": "posix"}, "'posix' is not a syntax"),
    ],
)
def test_a_mistake_names_its_place_and_approves_nothing(pristine, entry, message):
    verdict = pristine.bash("ls", settings={"programs": [{"command": "fine"}, entry]})
    assert verdict.decision == "ask"
    assert '"programs", entry 2' in verdict.reason
    assert message in verdict.reason


def test_the_schema_and_the_manual_list_what_the_code_takes():
    with open(SCHEMA_PATH) as file:
        fields = json.load(file)["definitions"]["program"]["properties"]
    assert set(fields) == set(own_programs.FIELDS)
    assert fields["effect"]["enum"] == own_programs.EFFECTS
    assert [word for word in (*own_programs.FIELDS, *own_programs.ROLES) if f"`{word}`" not in PAGE] == []
