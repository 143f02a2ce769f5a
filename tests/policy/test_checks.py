"""The body of a check task stays among the effects, and policy decides what of it is excused."""

import json

import pytest

from support.outcomes import outcome


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("our-runner --all", "allow"),
        ("node scripts/check.js", "allow"),
        ("echo $STAGE", "allow"),
        ("echo $API_TOKEN", "secret-read"),
        ("our-runner deploy", "unknown"),
    ],
)
def test_a_check_may_run_the_projects_code_but_no_more(box, body, expected):
    (box.project / "package.json").write_text(json.dumps({"scripts": {"test": body}}))
    assert outcome(box, "npm test") == expected
