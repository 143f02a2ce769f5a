"""How the input of Claude Code's tools is read."""

import pytest

from vannevar.clients.claude.tools import request_for


@pytest.mark.parametrize(
    ("tool", "tool_input", "field"),
    [
        ("Grep", {"pattern": "x", "paths": "/etc"}, "paths"),
        ("Glob", {"pattern": "*", "directory": "/etc"}, "directory"),
        ("Read", {"file_path": "README.md", "also": ["/etc/passwd"]}, "also"),
        ("Write", {"file_path": "new.txt", "content": "x", "mode": "4755"}, "mode"),
        ("MultiEdit", {"file_path": "README.md", "edits": [{"new_string": "x"}, {"file_path": "/a"}]}, "file_path"),
        ("MultiEdit", {"file_path": "README.md", "edits": "all"}, "edits"),
        ("Bash", {"command": "ls", "cwd": "/etc"}, "cwd"),
    ],
)
def test_an_unknown_field_is_named_and_not_approved(pristine, tool, tool_input, field):
    verdict = pristine.decide(tool, tool_input)
    assert verdict.decision == "ask"
    assert f'"{field}"' in verdict.reason


@pytest.mark.parametrize(
    ("tool", "tool_input"),
    [
        ("Bash", {"command": "ls", "description": "List", "timeout": 9, "run_in_background": False}),
        ("Grep", {"pattern": "TODO", "include": "*.py"}),
        ("Grep", {"pattern": "TODO", "-n": True, "-C": 2, "type": "py", "head_limit": 5, "output_mode": "content"}),
        ("Edit", {"file_path": "README.md", "old_string": "D", "new_string": "d", "expected_replacements": 1}),
        ("NotebookEdit", {"notebook_path": "a.ipynb", "cell_number": 0, "new_source": "x"}),
    ],
)
def test_the_fields_of_older_clients_pass(pristine, tool, tool_input):
    assert pristine.decide(tool, tool_input).decision == "allow"


@pytest.mark.parametrize(
    ("tool", "fields", "use"),
    [
        ("Write", {"content": ""}, "empty"),
        ("Write", {"content": " \r\n"}, "empty"),
        ("Write", {"content": "x"}, "write"),
        ("Edit", {"old_string": "one\ntwo", "new_string": ""}, "empty"),
        ("Edit", {"old_string": "one\n", "new_string": ""}, "write"),
        ("Edit", {"old_string": "one\ntwo", "new_string": "x"}, "write"),
        ("MultiEdit", {"edits": [{"old_string": word, "new_string": "\n"} for word in ("one", "two")]}, "empty"),
        ("MultiEdit", {"edits": [{"old_string": "one", "new_string": ""}]}, "write"),
    ],
)
def test_a_call_that_leaves_nothing_empties_the_file(box, tool, fields, use):
    box.write("draft.txt", "\ufeffone\r\ntwo\r\n")
    (action,) = request_for(tool, {"file_path": "draft.txt", **fields}, str(box.project)).actions
    assert action.use == use


def test_emptying_unsaved_work_asks(pristine):
    emptied = [pristine.decide("Write", {"file_path": name, "content": ""}) for name in ("notes.txt", "__init__.py")]
    assert [verdict.decision for verdict in emptied] == ["ask", "allow"]
