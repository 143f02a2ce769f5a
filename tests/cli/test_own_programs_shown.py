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


def test_config_and_doctor_name_a_description_that_is_passed_over(box, cli):
    box.write(PROJECT_FILE, {"programs": [ENTRY, {"command": "rg", "effect": "none"}]})
    note = '"programs" is passed over for what is built in: rg'
    assert cli("config").status == 0
    assert note in cli("config").out
    assert [check["status"] for check in cli("doctor", "--json").json["checks"] if note in check["detail"]] == ["note"]
