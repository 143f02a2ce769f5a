"""`vannevar config` and `vannevar trust` show the descriptions of a user's own tools."""

import json

PROJECT_FILE = ".claude/vannevar-settings.local.json"
ENTRY = {"command": "acme status", "effect": "machine-read"}


def test_a_cloned_description_is_shown_whole_and_counts_once_it_is_trusted(box, cli):
    box.write(PROJECT_FILE, {"programs": [ENTRY]})
    box.commit(PROJECT_FILE)
    assert [held["value"] for held in cli("config", "--json").json["awaitingTrust"]] == [ENTRY]
    assert box.bash("acme status").decision == "ask"
    assert json.dumps(ENTRY) in cli("trust", "--yes").out
    assert json.dumps(ENTRY) in cli("config").out
    assert box.bash("acme status").decision == "allow"
