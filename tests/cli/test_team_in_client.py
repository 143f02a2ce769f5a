"""A team's file inside the real Claude Code client."""

from support.client import bash, run_client


def test_it_tightens_at_once_and_loosens_after_trust(box, cli):
    denial = {"pattern": "npm publish:*", "message": "Releases go through CI."}
    box.write(".claude/vannevar-settings.json", {"denyCommands": [denial], "bashCommands": ["frob:*"]})
    calls = [bash("npm publish"), bash("frob --all")]
    assert cli("install").status == 0

    before = run_client(box, calls, cwd=box.project / "src")
    assert cli("trust").status == 0
    after = run_client(box, calls, cwd=box.project / "src")

    assert before.outcomes == ["refused", "prompted"]
    assert denial["message"] in before.calls[0].result
    assert after.outcomes == ["refused", "ran"]
