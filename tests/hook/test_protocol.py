import codecs
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.hooks import bash_payload, payload, read_answer, run_hook
from vannevar.clients import exchange


def answer(box, text, started_in=""):
    return read_answer(exchange.respond(text, box.env, started_in).output)


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        ("default", "allow allow ask ask deny"),
        ("acceptEdits", "allow allow ask ask deny"),
        ("aFutureMode", "allow allow ask ask deny"),
        ("plan", "allow pass ask pass deny"),
        ("auto", "allow allow ask pass deny"),
        ("bypassPermissions", "allow allow ask pass deny"),
        ("dontAsk", "allow allow deny pass deny"),
    ],
)
def test_each_mode(box, mode, expected):
    box.settings(denyCommands=["banned:*"])
    commands = ("ls", "touch new.txt", "cat .env", "frob", "banned")
    assert [answer(box, bash_payload(box, c, permission_mode=mode)).decision for c in commands] == expected.split()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b"", "empty"),
        (b" \r\n", "empty"),
        (b'{"tool_name": "Bash"', "not valid JSON"),
        (b'{"tool_name": "\xff"}', "not valid JSON"),
        (b"{} {}", "not valid JSON"),
        (b"\0\0\0", "not valid JSON"),
        pytest.param(b"[" * 200_000, "not valid JSON", id="deep"),
        (b"null", "not a JSON object"),
        (b'{"tool_input": {}}', "tool_name"),
        (b'{"tool_name": "Bash", "tool_input": {"command": "ls"}}', "working directory"),
    ],
)
def test_unusable_input_asks_with_the_cause(pristine, text, cause):
    decision, reason = answer(pristine, text)
    assert decision == "ask"
    assert cause in reason


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"tool_name": 7}, "tool_name"),
        ({"tool_input": "ls"}, "tool_input"),
        ({"tool_input": {}}, "command"),
        ({"tool_input": {"command": ["ls"]}}, "command"),
        ({"tool_input": {"command": "ls\0"}}, "NUL"),
        ({"cwd": None}, "cwd"),
        ({"cwd": ""}, "cwd"),
        ({"cwd": "/a\0b"}, "NUL"),
        ({"cwd": "/no/such/folder"}, "does not exist"),
        ({"permission_mode": ["plan"]}, "permission_mode"),
        ({"hook_event_name": 1}, "hook_event_name"),
    ],
)
def test_a_bad_field_asks_and_is_named(pristine, fields, cause):
    decision, reason = answer(pristine, json.dumps(json.loads(bash_payload(pristine, "ls")) | fields).encode())
    assert decision == "ask"
    assert cause in reason


def test_input_past_the_limit_is_refused(pristine):
    assert "past the limit" in answer(pristine, b" " * (exchange.PAYLOAD_BYTES + 1)).reason


@pytest.mark.parametrize(("mark", "encoding"), [(codecs.BOM_UTF8, "utf-8"), (b"", "utf-16")])
def test_input_as_editors_save_it(pristine, mark, encoding):
    text = json.dumps(json.loads(bash_payload(pristine, "ls")), indent=1).replace("\n", "\r\n")
    assert answer(pristine, mark + text.encode(encoding)).decision == "allow"


def test_another_event_gets_no_answer(pristine):
    assert answer(pristine, bash_payload(pristine, "ls", hook_event_name="PostToolUse")).decision == "pass"


def test_without_a_cwd_the_hooks_own_counts(box):
    text = json.dumps({"tool_name": "Bash", "tool_input": {"command": "cat notes.txt"}}).encode()
    assert run_hook(box, text).decision == "allow"
    assert run_hook(box, text, cwd=box.home / "other").decision == "ask"


_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(st.characters(), max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["command", "x"]), inner),
)


@settings(max_examples=200)
@given(st.dictionaries(st.sampled_from(["cwd", "permission_mode", "session_id", "tool_name", "other"]), _JSON))
def test_no_mangled_field_gets_a_secret_approved(pristine, fields):
    call = json.loads(payload(pristine, "Read", {"file_path": f"{pristine.home}/.ssh/id_rsa"})) | fields
    decision, reason = answer(pristine, json.dumps(call).encode())
    assert decision != "allow"
    assert "internal error" not in reason
