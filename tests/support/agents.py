"""Runs the real Codex, Gemini CLI, Copilot CLI and OpenCode in a sandbox, against a scripted model.

`./run-agent-tests.sh` installs them, and starts the tests where loopback is the only network.
"""

import fcntl
import json
import os
import platform
import signal
import socket
import struct
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from support.scripted_model import ScriptedModel

_PATIENCE_SECONDS = 180
_SIOCSIFFLAGS, _IFF_UP = 0x8914, 1
_KEY = "not-a-key"


def start_loopback():
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "run these tests with ./run-agent-tests.sh"
    with socket.socket() as handle:
        fcntl.ioctl(handle, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP))


class Session(NamedTuple):
    results: list  # what the model was told about each step
    sent: str  # all that reached the model
    output: str


class Agent:
    """One client in one sandbox. A subclass says how it is set up, how it is started, and what its shell tool is."""

    name: str
    allow_everything: tuple

    def __init__(self, box):
        self.box = box
        self.installed = Path(os.environ["VANNEVAR_AGENTS"]) / "node_modules"
        (box.root / "tmp").mkdir(exist_ok=True)
        self.env = {
            "PATH": f"{self.installed}/.bin:/usr/bin:/bin",
            "HOME": str(box.home),
            "TMPDIR": str(box.root / "tmp"),
            "LANG": "C.UTF-8",
            "SHELL": "/bin/bash",
            "TERM": "xterm-256color",
        }

    def run(self, script, *options):
        """Play the script headless. It fails if the client hangs."""
        with ScriptedModel(script) as model, open(self.box.root / "output", "w+", errors="replace") as output:
            self.point_at(model.url)
            client = subprocess.Popen(
                self.headless(options),
                cwd=self.box.project,
                env=self.env,
                stdin=subprocess.DEVNULL,
                stdout=output,  # a pipe would stay open for as long as any of its children lives
                stderr=output,
                start_new_session=True,
            )
            with suppress(subprocess.TimeoutExpired):
                client.wait(_PATIENCE_SECONDS)
            has_ended = client.poll() is not None
            with suppress(ProcessLookupError):
                os.killpg(client.pid, signal.SIGKILL)
            client.wait()
            output.seek(0)
            session = Session(model.results, json.dumps(model.turns), output.read())
        assert has_ended, f"{self.name} hangs after {session.results}:\n{session.output}"
        return session

    def program(self):
        return str(self.installed / ".bin" / self.name)

    def merge(self, path, settings):
        """Add to a JSON file in home, which may hold Vannevar's hooks."""
        file = self.box.home / path
        self.box.write(file, {**(json.loads(file.read_text()) if file.exists() else {}), **settings})


class Codex(Agent):
    name = "codex"
    allow_everything = ("--dangerously-bypass-approvals-and-sandbox", "--dangerously-bypass-hook-trust")
    model = "gpt-5.5"

    def point_at(self, url):
        self.env["SCRIPTED_KEY"] = _KEY
        self._overrides = {
            "model": self.model,
            "model_provider": "scripted",
            "model_providers.scripted.name": "scripted",
            "model_providers.scripted.base_url": f"{url}/v1",
            "model_providers.scripted.env_key": "SCRIPTED_KEY",
            "model_providers.scripted.wire_api": "responses",
            "check_for_update_on_startup": False,
            "analytics.enabled": False,
            **{f"features.{name}": False for name in ("plugins", "apps", "daemon_auto_start")},
        }
        (self.box.home / ".codex").mkdir(exist_ok=True)

    def configured(self):
        return [f"--config={key}={json.dumps(value)}" for key, value in self._overrides.items()]

    def headless(self, options):
        return [self.program(), "exec", *self.configured(), *options, "go"]

    def shell(self, command, **more):
        return "exec_command", {"cmd": command, **more}


class Gemini(Agent):
    name = "gemini"
    allow_everything = ("--approval-mode", "yolo")

    def point_at(self, url):
        self.env |= {"GEMINI_API_KEY": _KEY, "GOOGLE_GEMINI_BASE_URL": url}
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
            "model": {"name": "gemini-2.5-pro", "disableLoopDetection": True},
        }
        self.merge(".gemini/settings.json", settings)
        self.merge(".gemini/trustedFolders.json", {str(self.box.project): "TRUST_FOLDER"})

    def headless(self, options):
        return [self.program(), *options, "-p", "go"]

    def shell(self, command, **more):
        return "run_shell_command", {"command": command, **more}


class Copilot(Agent):
    name = "copilot"
    allow_everything = ("--allow-all",)

    def point_at(self, url):
        self.env |= {"COPILOT_OFFLINE": "true", "COPILOT_AUTO_UPDATE": "false"}
        self.env |= {"COPILOT_PROVIDER_BASE_URL": f"{url}/v1", "COPILOT_PROVIDER_API_KEY": _KEY}
        self.env.setdefault("COPILOT_MODEL", "scripted")
        self.box.write(self.box.home / ".copilot/config.json", {"trustedFolders": [str(self.box.project)]})

    def offer_patches(self):
        self.env |= {"COPILOT_MODEL": "gpt-5.4", "COPILOT_PROVIDER_WIRE_API": "responses"}

    def headless(self, options):
        return [self.program(), *options, "-p", "go"]

    def shell(self, command, **more):
        return "bash", {"command": command, "description": "A step", **more}


class OpenCode(Agent):
    name = "opencode"
    allow_everything = ()  # as it does by default
    _model = "scripted"

    def point_at(self, url):
        switched_off = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
        self.env |= {f"OPENCODE_DISABLE_{name}": "1" for name in switched_off} | {"npm_config_offline": "true"}
        options = {"baseURL": f"{url}/v1", "apiKey": _KEY}
        provider = {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {self._model: {}}}
        settings = {"provider": {"scripted": provider}, "model": f"scripted/{self._model}", "share": "disabled"}
        self.merge(".config/opencode/opencode.json", settings)

    def offer_patches(self):
        self._model = "gpt-5.5"

    def program(self):
        """Its package's install script, which links the binary, is not run."""
        build = "arm64" if platform.machine() == "aarch64" else "x64"
        return str(self.installed / f"opencode-linux-{build}/bin/opencode")

    def headless(self, options):
        return [self.program(), "run", *options, "go"]

    def shell(self, command, **more):
        return "bash", {"command": command, "description": "A step", **more}
