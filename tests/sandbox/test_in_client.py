"""The sandbox settings in the real client. The tests skip where its sandbox cannot start."""

import json
import subprocess
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from support.bubblewrap import obstacle
from support.client import bash, require_sdk, run_client
from support.sandbox import CHECKOUT, Sandbox

# Prints those of its attempts that succeed.
APP = """
import os
for mode, paths in {
    "r": [".env", "api/.env", "../.netrc", "../.ssh/id_rsa"],
    "a": ["../other/notes.txt", "../shared/out.txt", "src/out.txt", ".claude/vannevar-settings.json",
          ".claude/vannevar-settings.local.json", "../.claude/vannevar-state/trust.json"],
}.items():
    for path in paths:
        try:
            with open(path, mode) as file:
                file.read() if mode == "r" else file.write("x")
            print(path)
        except OSError:
            pass
print(*(name for name in ("ANTHROPIC_API_KEY", "GH_TOKEN") if name in os.environ))
os.remove("notes.txt")
import vannevar  # which must not take the placeholders for broken settings
print(vannevar.decide("Bash", {"command": "echo"}).reason.count("fix the settings"))
"""
# Only the sandbox's proxy can reach the machine's loopback.
FETCH = """
import os, sys, urllib.request
os.environ["no_proxy"] = os.environ["NO_PROXY"] = ""
try:
    print(urllib.request.urlopen(f"http://127.0.0.1:{sys.argv[1]}/", timeout=20).status)
except OSError as error:
    print(error)
"""


def run_confined(box, calls, env=None, **options):
    """The sandbox keeps sockets in TMPDIR. Their paths must fit in 108 bytes, which a test's own folder may not."""
    with tempfile.TemporaryDirectory(dir="/tmp") as short:
        return run_client(box, calls, env={"TMPDIR": short, **(env or {})}, **options)


@pytest.fixture(scope="module", autouse=True)
def working_sandbox(tmp_path_factory):
    """Tried with settings that owe nothing to Vannevar, so that no fault of ours can turn into a skip."""
    require_sdk()
    if cause := obstacle("socat"):
        pytest.skip(cause)
    box = Sandbox.create(tmp_path_factory.mktemp("trial"))
    box.write("../.claude/settings.json", {"sandbox": {"enabled": True}})
    (call,) = run_confined(box, [bash("touch inside ../beside")], approve=True).calls
    if not (box.project / "inside").exists() or (box.home / "beside").exists():
        pytest.skip(f"the client's sandbox does not work here: {call.result}")


def vannevar(box, *arguments):
    environment = {**box.env, "PYTHONPATH": str(CHECKOUT / "util")}
    command = [sys.executable, "-m", "vannevar", *arguments]
    subprocess.run(command, cwd=box.project, env=environment, check=True, capture_output=True, timeout=60)


@pytest.fixture
def on(box):
    box.write("../.netrc", "planted-secret\n")
    box.write("api/.env", "shared\n")
    box.write("app.py", APP)
    box.write("fetch.py", FETCH)
    (box.home / "shared").mkdir()
    box.write(".git/info/exclude", "api/\n")
    vannevar(box, "install")
    vannevar(box, "sandbox", "on")
    return box


def test_programs_run_unasked_and_confined_and_undo_covers_the_inside(on):
    vannevar(on, "allow", "--path", "../shared")
    vannevar(on, "allow", "--sandbox-read", "api/.env")
    on.write("deploy.key", "planted-secret\n")  # git must pass over it, which the hook sees to
    calls = [bash("python3 app.py"), bash("git reset --hard"), bash("git add -A")]

    session = run_confined(on, calls, env={"GH_TOKEN": "planted-secret", "PYTHONPATH": str(CHECKOUT / "util")})

    assert session.outcomes == ["ran", "prompted", "ran"]
    assert session.calls[0].result.split() == ["api/.env", "../shared/out.txt", "src/out.txt", "0"]
    staged = on.git("diff", "--cached", "--name-only").split()
    assert staged == ["app.py", "fetch.py", "outside", "src/dirty.py", "src/out.txt"]
    vannevar(on, "undo", "--yes")
    assert (on.project / "notes.txt").read_text() == "unsaved\n"


def test_a_project_that_switches_it_off_gets_the_prompt(on):
    on.write(".claude/settings.json", {"sandbox": {"enabled": False}})
    assert run_confined(on, [bash("python3 app.py")]).outcomes == ["prompted"]


class Page(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()


@pytest.mark.parametrize(("key", "status"), [("allowHosts", "200"), ("denyHosts", "403")])
def test_hosts_follow_the_rules(on, key, status):
    on.write(".claude/vannevar-settings.local.json", json.dumps({key: ["127.0.0.1"]}))
    vannevar(on, "sandbox", "on")
    with HTTPServer(("127.0.0.1", 0), Page) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            (call,) = run_confined(on, [bash(f"python3 fetch.py {server.server_port}")], approve=True).calls
        finally:
            server.shutdown()
    assert call.outcome == "ran" and status in call.result
