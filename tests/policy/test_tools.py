import pytest


@pytest.mark.parametrize(
    ("tool", "tool_input", "expected"),
    [
        ("Read", {"file_path": "src/app.py"}, "allow"),
        ("Read", {"file_path": "~/.bashrc"}, "ask"),
        ("Read", {"file_path": ".env "}, "ask"),
        ("Read", {"file_path": "outside/../.bashrc"}, "ask"),
        ("Write", {"file_path": "notes.txt", "content": "x" * 20_000_000}, "allow"),
        ("Write", {"file_path": "outside/new/a"}, "ask"),
        ("Edit", {"file_path": ".gitignore"}, "ask"),
        ("MultiEdit", {"file_path": "src/app.py"}, "allow"),
        ("NotebookEdit", {"notebook_path": "../a.ipynb"}, "ask"),
        ("Glob", {"pattern": "**/*.{ts,tsx}"}, "allow"),
        ("Glob", {"pattern": "app/[...slug]/*"}, "allow"),
        ("Glob", {"pattern": "../*"}, "ask"),
        ("Glob", {"pattern": "*/../../*"}, "ask"),
        ("Glob", {"pattern": "{src,/etc}/*"}, "ask"),
        ("Glob", {"pattern": "*", "path": "~"}, "ask"),
        ("Grep", {"pattern": "API", "output_mode": "content"}, "allow"),
        ("Grep", {"pattern": "API", "output_mode": "content", "glob": ".env*"}, "ask"),
        ("Grep", {"pattern": "API", "glob": ".env*"}, "allow"),
        ("Grep", {"pattern": "API", "path": ".env"}, "ask"),
        ("Monitor", {"command": "tail -f /tmp/a.log"}, "allow"),
        ("Monitor", {"ws": {"url": "wss://example.com"}}, "ask"),
        ("WebFetch", {"url": "https://example.com"}, "pass"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_tools(pristine, tool, tool_input, expected):
    assert pristine.decide(tool, tool_input).decision == expected


@pytest.mark.parametrize(
    ("tool", "tool_input", "cause"),
    [
        ("Bash", {}, '"command" is missing'),
        ("Bash", {"command": ["ls"]}, '"command" is missing, empty or not text'),
        ("Bash", {"command": "ls\0; rm a"}, "NUL"),
        ("Bash", {"command": "cat \ud808"}, "broken character"),
        ("Read", {"path": "a"}, '"file_path" is missing'),
        ("Read", "a", "wrong type"),
        (None, {}, "wrong type"),
    ],
)
def test_bad_input_asks_with_the_cause(pristine, tool, tool_input, cause):
    verdict = pristine.decide(tool, tool_input, mode="bypassPermissions")
    assert verdict.decision == "ask"
    assert cause in verdict.reason


def test_a_deleted_working_directory(pristine):
    assert "does not exist" in pristine.bash("echo", cwd="gone").reason
