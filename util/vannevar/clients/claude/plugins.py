"""The plugins that Claude Code loads, Vannevar's own among them."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence

from vannevar.clients.claude.settings import ClientFile
from vannevar.host import Host, read_bytes
from vannevar.host.locations import config_folder

OWN_PLUGIN = "vannevar@vannevar"
PLUGIN_SCRIPT = "plugin/vannevar-hook.sh"
_OWN_COMMAND = re.compile(r"(: |`|^ *)vannevar (?=[a-z]+\b)", re.MULTILINE)


def data_folder(host: Host) -> str:
    """The plugin's own. It holds the choice of the Python that runs the hook."""
    return f"{config_folder(host)}/plugins/data/vannevar-vannevar"


def as_typed(text: str) -> str:
    """With the plugin alone there is no `vannevar` on the PATH, so advice names the slash command."""
    return _OWN_COMMAND.sub(r"\1/vannevar ", text)


def enabled_plugins(host: Host, files: Sequence[ClientFile]) -> dict[str, str]:
    """The folder of each, by `name@marketplace`."""
    switches = {}
    for file in files:
        if isinstance(listed := file.document.get("enabledPlugins"), dict):
            switches.update(listed)
    if not any(switches.values()):
        return {}
    try:
        installed = json.loads(read_bytes(f"{config_folder(host)}/plugins/installed_plugins.json"))["plugins"]
        return {name: str(installed[name][-1]["installPath"]) for name in installed if switches.get(name)}
    except (OSError, ValueError, LookupError, TypeError):
        return {}
