"""Every test gets a throw-away home that holds a small git project, and nothing of the real environment."""

import os
import shutil

import pytest
from hypothesis import HealthCheck, settings

from support.hooks import stop_residents
from support.sandbox import Sandbox

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def template(tmp_path_factory):
    return Sandbox.create(tmp_path_factory.mktemp("template"))


@pytest.fixture(scope="session")
def pristine(tmp_path_factory):
    """The sandbox, shared by tests that change nothing in it but Vannevar's own state."""
    return Sandbox.create(tmp_path_factory.mktemp("pristine"))


@pytest.fixture
def box(template, tmp_path):
    """A sandbox of the test's own."""
    shutil.copytree(template.root, tmp_path / "box", symlinks=True)
    yield Sandbox(tmp_path / "box")
    stop_residents(tmp_path)


@pytest.fixture(scope="session", autouse=True)
def no_process_left(tmp_path_factory):
    yield
    stop_residents(tmp_path_factory.getbasetemp())


@pytest.fixture(autouse=True)
def no_real_home(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("HOME", str(tmp_path_factory.getbasetemp() / "unused-home"))
    for name in [name for name in os.environ if name.startswith(("CLAUDE", "ANTHROPIC", "XDG_", "GIT_"))]:
        monkeypatch.delenv(name)
