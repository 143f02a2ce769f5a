"""Installs the product as users do, outside the checkout. These tests fetch its dependencies."""

import os
import shlex
import shutil
import subprocess
import sys

import pytest

from support.client import bash, require_sdk, run_client
from support.sandbox import CHECKOUT

pytestmark = pytest.mark.usefixtures("cli")  # it stops the resident process afterwards


def run(box, *command, **variables):
    environment = {**os.environ, "HOME": str(box.home), **variables}
    done = subprocess.run(command, cwd=box.project, env=environment, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def copy_of_checkout(destination):
    ignored = shutil.ignore_patterns(".*", "__pycache__", "tests", "build", "dist")
    return shutil.copytree(CHECKOUT, destination, ignore=ignored)


def test_the_wheel_wires_a_hook_that_the_real_client_obeys(box):
    require_sdk()
    shutil.rmtree(box.home / ".claude")
    source, venv = copy_of_checkout(box.root / "source"), box.root / "tools/a venv"
    run(box, sys.executable, "-m", "venv", venv)
    run(box, venv / "bin/python", "-m", "pip", "wheel", "--no-deps", "--wheel-dir", box.root, source)
    shutil.rmtree(source)
    run(box, venv / "bin/python", "-m", "pip", "install", *box.root.glob("vannevar-*.whl"))
    vannevar = venv / "bin/vannevar"
    run(box, vannevar, "install")

    # The client alone would prompt for the second call and run the third.
    session = run_client(box, [bash("git status"), bash("git -C src status"), bash("cat .env")])
    assert session.outcomes == ["ran", "ran", "prompted"]
    assert "allow  ~/project  git status" in run(box, vannevar, "log")
    assert "s ago" in run(box, vannevar, "doctor")
    run(box, vannevar, "uninstall")
    assert not (box.home / ".claude/settings.json").exists()


def test_install_sh_leaves_a_working_hook_and_says_how_to_reach_the_command(box):
    root = copy_of_checkout(box.home / "my tools/vannevar")
    vannevar = root / ".venv/bin/vannevar"
    shown = run(box, root / "install.sh", PYTHON=sys.executable)
    assert "Verdict  ask" in shown and f"ln -sf {shlex.quote(str(vannevar))}" in shown
    (root / "vannevar-settings.json").write_text('{"bashCommands": ["frob:*"]}')
    checks = run(box, vannevar, "doctor")
    assert "the hook answers in" in checks and "vannevar-settings.json is not read" in checks
    assert run(box, root / "install.sh", PYTHON=sys.executable).startswith("Vannevar is already wired")
