"""The commands that pre-commit and GoReleaser take from their settings."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence

from vannevar.commands.manifests.documents import Table, items, strings, table, words

_ENTRY_IS_NO_COMMAND = ("fail", "pygrep", "docker", "docker_image")


def pre_commit(settings: Table, stage: str, operands: Sequence[str]) -> Iterator[str]:
    """The hooks that spell out their own command. Where an operand names a hook, no other runs."""
    hooks = [table(hook) for repo in items(settings.get("repos")) for hook in items(table(repo).get("hooks"))]
    named = [hook for hook in hooks if hook.get("id") in operands or hook.get("alias") in operands]
    for hook in named or hooks:
        stages = strings(hook.get("stages")) or strings(settings.get("default_stages")) or [stage]
        is_due = stage.removeprefix("pre-") in (name.removeprefix("pre-") for name in stages)
        entry = words(hook.get("entry"))
        if entry and is_due and hook.get("language") not in _ENTRY_IS_NO_COMMAND:
            yield shlex.join([*entry, *strings(hook.get("args"))])


def goreleaser(settings: Table, skipped: Sequence[str]) -> Iterator[str]:
    """The hooks of a build, except those that hold a template."""
    hooks = [] if "before" in skipped else list(items(table(settings, "before").get("hooks")))
    for build in items(settings.get("builds")):
        for moment in ("pre", "post"):
            if f"{moment}-hooks" not in skipped:
                hooks += items(table(build, "hooks").get(moment))
    for hook in hooks:
        folder, command = table(hook).get("dir", "."), words(table(hook).get("cmd", hook))
        body = f"cd {shlex.quote(str(folder))} && {shlex.join(command)}"
        if command and "{{" not in body:
            yield body
