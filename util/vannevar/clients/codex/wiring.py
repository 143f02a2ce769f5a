"""Vannevar's hook in Codex's `hooks.json`, and the trust without which Codex skips it in silence."""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import cached_property

from vannevar.clients.adapter import Fields
from vannevar.clients.codex.adapter import CodexAdapter
from vannevar.clients.group_wiring import GroupWiring
from vannevar.clients.hook_groups import WiredHook
from vannevar.clients.user_files import read_object, value_at
from vannevar.clients.wiring import Check
from vannevar.host import is_within
from vannevar.settings.trust import digest

_OPTIONS = {"timeout": 60}
_TRUST_IT = 'start `codex` and trust it under "Hooks need review"'


class CodexWiring(GroupWiring):
    name = "codex"
    title = "Codex"
    event = CodexAdapter.event
    file_name = "hooks.json"
    options = _OPTIONS

    def checks(self) -> Iterator[Check]:
        yield from super().checks()
        for path in dict.fromkeys(wired.path for wired in self.wired_commands()):
            yield from (self._trust(path, hook) for hook in self.hooks_in(path))
        for path in dict.fromkeys((f"{self.folder}/config.toml", f"{self.launched}/.codex/config.toml")):
            if value_at(read_object(path), "features", "hooks") is False:
                yield Check("FAIL", "enabled", f"features.hooks in {self.short(path)} switches Vannevar off")

    def probe(self, cwd: str, session: str) -> Fields:
        return self.shell_probe("Bash", cwd, session)

    def next_step(self) -> str:
        return f"Codex skips a new hook, without a word, until you {_TRUST_IT}."

    @cached_property
    def _config(self) -> Fields:
        return read_object(f"{self.folder}/config.toml")

    def _trust(self, path: str, hook: WiredHook) -> Check:
        shown = f"the hook in {self.short(path)}"
        if path != self.path(in_project=False) and not self._trusts_project():
            return Check("FAIL", "trust", f"Codex skips {shown}, as it does not trust this project")
        keys = (f"{name}:pre_tool_use:{hook.group}:{hook.position}" for name in (path, self.host.real_path(path)))
        state = next(filter(None, (value_at(self._config, "hooks", "state", key) for key in keys)), None)
        if value_at(state, "enabled") is False:
            return Check("FAIL", "trust", f"{shown} is switched off; switch it on under /hooks in Codex")
        if not (trusted := value_at(state, "trusted_hash")):
            return Check("FAIL", "trust", f"Codex skips {shown} without a word; {_TRUST_IT}")
        if trusted != self._fingerprint(hook):
            return Check("FAIL", "trust", f"{shown} has changed since you trusted it, so Codex skips it; {_TRUST_IT}")
        return Check("ok", "trust", f"Codex trusts {shown}")

    def _fingerprint(self, hook: WiredHook) -> str:
        """As Codex computes it."""
        handler = {"type": "command", "command": hook.command, "async": False, **self.options}
        identity = {"event_name": "pre_tool_use", "matcher": hook.matcher, "hooks": [handler]}
        text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
        return f"sha256:{digest(text.encode(errors='surrogateescape'))}"

    def _trusts_project(self) -> bool:
        projects = self._config.get("projects")
        holding = [path for path in projects if is_within(self.launched, path)] if isinstance(projects, dict) else []
        return value_at(projects, max(holding, key=len, default=""), "trust_level") == "trusted"
