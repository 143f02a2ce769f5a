"""The git subcommands about settings and remotes."""

from __future__ import annotations

import re

from vannevar.commands.catalog.git.basics import repository
from vannevar.commands.catalog.shared.secret_words import SECRET_SETTING, following
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.matcher import Match
from vannevar.commands.engine.notation import OptionList, command
from vannevar.host.secrets import is_secret
from vannevar.model.effects import Kind
from vannevar.shell.values import is_known

_SECRET_KEY = re.compile("token|passw|secret|extraheader|oauth|apikey", re.IGNORECASE)
_WORDY_KEY = re.compile("url|helper|proxy", re.IGNORECASE)  # its value may have a password inside
_CONFIG_READS = ("--get", "--get-all", "--get-regexp", "--get-urlmatch", "-l")
_CONFIG_CHANGES = ("--add", "--replace-all", "--unset", "--unset-all", "--remove-section", "--rename-section", "-e")


def _prints_settings(call: Call) -> None:
    """A remote's address may hold a password."""
    found = repository(call)
    if found and is_secret(found.settings_file):
        call.touch(Kind.READ, found.settings_file)


def _prints_global_settings(call: Call, only_addresses: bool = False) -> None:
    path = f"{call.host.home}/.gitconfig"
    if is_secret(path) and (not only_addresses or "insteadof" in (call.host.text(path) or "").lower()):
        call.touch(Kind.READ, path)


def _config(call: Call) -> None:
    verb, *words = call.operands or [""]
    # After a key, what looks like an option is the value to set.
    rest = call.match.rest
    leading = rest[: rest.index(verb)] if call.operands else rest
    is_lookup = not words and "." in verb and is_known(verb) and len(leading) == len(rest) - 1
    is_read = (
        is_lookup
        or verb in ("get", "list")
        or any(g.option.names[0] in _CONFIG_READS for g in Match(call.match.command, leading).given)
    )
    if call.has(*_CONFIG_CHANGES) or not is_read:
        call.effect = Kind.GIT_REWRITE
        shared = {"--global": f"{call.host.home}/.gitconfig", "--system": "/etc/gitconfig"}
        call.use("write", *call.values("-f"), *(path for option, path in shared.items() if call.has(option)))
        return
    call.use("read", *call.values("-f"))
    keys = " ".join(call.operands)
    if _SECRET_KEY.search(keys) or not is_known(keys):
        call.does(Kind.SECRET_READ)
    elif call.has("-l", "--get-regexp", "--get-urlmatch", "--regexp") or verb == "list" or _WORDY_KEY.search(keys):
        if not call.has("--global", "--system", "-f"):
            _prints_settings(call)
        if not call.has("--local", "-f"):
            _prints_global_settings(call)


def _remote(call: Call) -> None:
    if call.has("-v") or call.match.subcommands[1:]:
        _prints_settings(call)
        _prints_global_settings(call, only_addresses=True)  # git rewrites an address before it prints it
    if call.match.subcommands[1:] == ["show"] and call.operands and not call.has("-n"):
        call.does(Kind.REMOTE_READ)


command(
    "git config",
    Kind.GIT_READ,
    flags="--get --get-all --get-regexp --get-urlmatch -l|--list --global --system --local --worktree --show-origin "
    "--show-scope --name-only --bool --int --path --type= --default= -z|--null --includes --all --regexp --add "
    "--replace-all --unset --unset-all --remove-section --rename-section -e|--edit",
    options={"-f|--file": "own"},
    operands="own*",
    then=_config,
    secrets=[following(SECRET_SETTING)],
    examples={
        "git config user.name": "git-read",
        "git config user.name Me": "git-rewrite",
        "git config --get github.token": "git-read, secret-read",
    },
)
command(
    "git remote",
    Kind.GIT_READ,
    shared=OptionList(flags="-v|--verbose"),
    then=_remote,
    examples={"git remote -v": "git-read"},
)
command(
    "git remote get-url|show",
    Kind.GIT_READ,
    flags="--push --all -n",
    operands="own*",
    then=_remote,
    examples={"git remote get-url origin": "git-read", "git remote show origin": "git-read, remote-read"},
)
command(
    "git remote add|remove|rm|rename|set-url|set-head|set-branches",
    Kind.GIT_REWRITE,
    flags="--push --add --delete -a|--auto -d -t=",
    options={"-f": "adds remote-read"},
    operands="text*",
)
