"""The plugin, installed in the real Claude Code client."""

import json
import subprocess
from pathlib import Path

from support.client import bash, client_environment, require_sdk, run_client
from support.mock_api import MockAPI
from support.plugin import bare_python, copy_repository, offline_index, served_by_git
from support.sandbox import CHECKOUT


def claude(box, *arguments, **variables):
    """Runs the client's own command line. Returns what it printed, and what it asked of the model."""
    program = Path(require_sdk().__file__).parent / "_bundled/claude"
    with MockAPI([]) as api:
        done = subprocess.run(
            [program, *arguments],
            cwd=box.project,
            env={**client_environment(box, api), **variables},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
        )
    assert done.returncode == 0, done
    return done.stdout, api.requests


def test_the_client_finds_it_valid(box):
    for manifest in ("marketplace.json", "plugin.json"):
        assert "passed" in claude(box, "plugin", "validate", str(CHECKOUT / ".claude-plugin" / manifest))[0]


def test_from_a_git_url_on_a_bare_python_and_through_an_update(box):
    require_sdk()
    source = copy_repository(box.root / "served/vannevar.git")
    box.git("-C", str(source), "init", "-q", "-b", "main")

    def publish():
        box.git("-C", str(source), "add", ".", ":!*.pyc")
        box.git("-C", str(source), "commit", "-qm", "Publish")

    config = box.home / "my config"
    variables = {"CLAUDE_CONFIG_DIR": str(config), "PATH": bare_python(box), "PIP_NO_INDEX": "1"}
    with served_by_git(source.parent) as url:
        publish()
        claude(box, "plugin", "marketplace", "add", f"{url}/vannevar.git", **variables)
        claude(box, "plugin", "install", "vannevar@vannevar", **variables)
        calls = [bash("cd src && git status | wc -l"), bash("cat .env"), bash("mytool sync")]
        first = run_client(box, calls, env={**variables, "PIP_FIND_LINKS": offline_index(box)})
        assert first.outcomes == ["ran", "prompted", "prompted"]

        said, requests = claude(box, "-p", "/vannevar allow --last", **variables)
        assert "only when a person types it" in said
        assert requests == []

        wording = source / "util/vannevar/policy/wording.py"
        wording.write_text(wording.read_text().replace("the secret file", "the updated secret"))
        publish()
        claude(box, "plugin", "marketplace", "update", "vannevar", **variables)
        claude(box, "plugin", "update", "vannevar@vannevar", **variables)
    assert "the updated secret" in run_client(box, [bash("cat .env")], env=variables).calls[0].reason
    entries = (config / "vannevar-state/decisions.jsonl").read_text().splitlines()
    assert [json.loads(entry)["decision"] for entry in entries] == ["allow", "ask", "ask", "ask"]
