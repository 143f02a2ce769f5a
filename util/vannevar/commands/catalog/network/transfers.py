"""Remote shells, and the programs that copy files through them."""

from __future__ import annotations

import os
import re

from vannevar.commands.catalog.shared.handlers import receive_files
from vannevar.commands.catalog.shared.secret_words import of_inner_command
from vannevar.commands.engine.call import TREE, Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.commands.purposes import with_purpose
from vannevar.host.secrets import is_secret
from vannevar.model.effects import Effect, Kind
from vannevar.shell.values import DOWNLOAD, Stream, is_known, is_unbounded

_PLAIN_SETTING = re.compile(
    r"""(BatchMode|Connect(Timeout|ionAttempts)|StrictHostKeyChecking|ServerAlive\w+|LogLevel|Port|User|HostName
    |ProxyJump|Identit(yFile|iesOnly)|\w+Authentications?|Compression|RequestTTY|ExitOnForwardFailure|CheckHostIP)
    [= ]+[\w./~@:,+-]+
    |UserKnownHostsFile[= ]+/dev/null""",
    re.VERBOSE | re.IGNORECASE,
)
_PLAIN_SHELL = re.compile(r"ssh( +(-[pi] *[\w./~-]+|-[qTCx46]|-o *\w+=[\w./]+))*")
_REMOTE = re.compile(r"[^/]*?:(.*)", re.DOTALL)
_SYSTEM_PLACE = re.compile(r"/$|/(etc|boot|usr|s?bin|lib\d*|var/lib)(/|$)|(.*/)?\.ssh(/|$)")
_SSH = OptionList(
    flags="-46Cqv -i= -J= -c=",
    options={
        "-o": "own",
        "-F": "program",
    },
)
_DELETES = "--delete --del --delete-before --delete-during --delete-delay --delete-after --delete-excluded".split()


def _check_settings(call: Call, settings: list[str]) -> None:
    for setting in settings:
        if not _PLAIN_SETTING.fullmatch(setting):
            call.does(Kind.UNKNOWN, "has an ssh setting that may run a program or write a file", ("-o",))


def _ssh(call: Call) -> None:
    call.output = Stream((DOWNLOAD,))
    _check_settings(call, call.values("-o"))
    if call.has("-V"):
        call.effect = Kind.MACHINE_READ
    elif call.match.dashes is None and len(call.operands) > 1 and call.operands[1].startswith("-"):
        call.run([call.name, *call.operands[1:]], routine=True)  # options may follow the host too


def _transfer(call: Call, is_recursive: bool) -> list[str]:
    """Judge what crosses the network, and return the sources of a copy that stays on this machine."""
    *sources, destination = call.operands
    if any(is_unbounded(word.partition("/")[0].partition(":")[0]) for word in call.operands):
        call.unknown("copies a path", "".join(call.operands))
    local = [source for source in sources if not _REMOTE.match(source)]
    is_upload = bool(_REMOTE.match(destination))
    for remote in filter(None, map(_REMOTE.match, sources)):
        _fetch(call, remote[1])
        if not is_upload:
            _arrive(call, remote[1], destination, is_recursive)
    if not is_upload:
        return local
    call.record(with_purpose(Effect(Kind.REMOTE_WRITE, call.origin), call))
    if _SYSTEM_PLACE.match(destination.partition(":")[2]):
        call.does(Kind.DISCARD, "can overwrite the other machine's system files", (destination,))
    for source in local:
        follows_links = call.name == "scp" or call.has("-L")
        call.touch(
            Kind.READ, source, TREE._replace(links="descend" if follows_links else "skip") if is_recursive else None
        )
    return []


def _fetch(call: Call, path: str) -> None:
    # The remote shell may be the one that reads the path.
    call.does(Kind.REMOTE_READ if re.fullmatch(r"[\w./~*:@+-]*", path) else Kind.REMOTE_WRITE)
    if is_known(path) and is_secret(os.path.join("/nonexistent", path.lstrip("/"))):
        call.does(Kind.SECRET_READ, "fetches what may be a secret")


def _arrive(call: Call, path: str, destination: str, is_recursive: bool) -> None:
    name = os.path.basename(path)
    if name in ("", ".", "..", "~") or "*" in name:
        receive_files(call, destination)
        return
    is_inside = call.is_folder(destination) or destination.endswith("/")
    arrival = os.path.join(destination, name) if is_inside else destination
    if is_recursive:
        receive_files(call, arrival)
    if not call.is_folder(arrival):
        call.touch(Kind.REPLACE, arrival)
        call.written.downloads.update(call.places(arrival))


def _scp(call: Call) -> None:
    _check_settings(call, call.values("-o"))
    if len(call.operands) > 1 and (sources := _transfer(call, call.has("-r"))):
        options = ["-RL"] if call.has("-r") else []
        call.run(["cp", *options, "--", *sources, call.operands[-1]], routine=True)


def _sftp(call: Call) -> None:
    _check_settings(call, call.values("-o"))
    call.unknown("takes commands that may touch files or run programs on either machine")


def _rsync(call: Call) -> None:
    for shell in call.values("-e"):
        if _PLAIN_SHELL.fullmatch(shell):
            _check_settings(call, re.findall(r"-o *(\S+)", shell))
        else:
            call.use("program", shell, option=("-e", "--rsh"))
    if len(call.operands) < 2 or call.has("-n", "--list-only"):
        for path in call.operands:
            if remote := _REMOTE.match(path):
                _fetch(call, remote[1])
            else:
                call.touch(Kind.LIST, path, TREE)
        return
    *sources, destination = call.operands
    is_recursive, is_upload = call.has("-a", "-r"), bool(_REMOTE.match(destination))
    for source in _transfer(call, is_recursive):
        _copy_locally(call, source, destination, is_recursive)
    for source in sources:
        is_remote = bool(_REMOTE.match(source))
        if call.has(*_DELETES) and is_upload:
            call.does(Kind.DISCARD, "deletes files on the other machine", _DELETES)
        elif call.has(*_DELETES):
            call.touch(
                Kind.DELETE, _mirror(source.rpartition(":")[2] if is_remote else source, destination), TREE, _DELETES
            )
        if call.has("--remove-source-files") and is_remote:
            call.does(Kind.REMOTE_WRITE)
        elif call.has("--remove-source-files"):
            call.use("delete", source, option=("--remove-source-files",))


def _mirror(source: str, destination: str) -> str:
    """The folder that comes to hold what `source` holds. A final slash means its content, and not itself."""
    name = os.path.basename(source)
    return destination if name in ("", ".", "..") or "*" in name else os.path.join(destination, name)


def _copy_locally(call: Call, source: str, destination: str, is_recursive: bool) -> None:
    options = ["-R"] if is_recursive else []
    if call.has("-L"):
        options.append("-L")
    is_onto_a_file = call.exists(destination) and not call.is_folder(destination)  # a link to a folder replaces it
    if not is_onto_a_file and (call.is_folder(source) or source.endswith(("/", "/."))):
        options, destination = [*options, "-T"], _mirror(source, destination)
    call.run(["cp", *options, "--", source, destination], routine=True)


command(
    "ssh",
    Kind.REMOTE_WRITE,
    include=[_SSH],
    flags="-aknNtTxV -p= -l= -b= -m=",
    options={
        "-E": "write",
        "-A": "adds privilege",
        "-f": "adds process",
        "-L": "text, adds process",
        "-R": "text, adds process",
        "-D": "text, adds process",
    },
    operands="own*",
    options_first=True,
    help="--help --version -V",
    then=_ssh,
    secrets=[of_inner_command],
    examples={
        "ssh -o BatchMode=yes -p 22 host ls -l": "remote-write",
        "ssh -o ProxyCommand=a host": "remote-write, unknown",
        "ssh host -o ProxyCommand=a": "remote-write, unknown",
    },
)
command(
    "scp",
    include=[_SSH],
    flags="-3BOpr -P= -l=",
    options={
        "-S": "program",
        "-D": "program",
    },
    operands="own*",
    help="--help --version",
    then=_scp,
    examples={
        "scp -r src host:": "remote-write, read src/**",
        "scp host:/var/log/a docs": "remote-read, replace docs/a",
        "scp a host:/etc": "remote-write, discard, read a",
        "scp a b": "read a, replace b",
    },
)
command(
    "sftp",
    Kind.REMOTE_WRITE,
    include=[_SSH],
    flags="-pr -P=",
    options={
        "-b": "read",
        "-S": "program",
        "-D": "program",
    },
    operands="text*",
    help="--help --version",
    then=_sftp,
    examples={"sftp host": "remote-write, unknown"},
)
command(
    "rsync",
    flags="-a|--archive -r|--recursive -v|--verbose -q|--quiet -z|--compress -h|--human-readable -P --progress "
    "--partial --stats --info= -i|--itemize-changes -c|--checksum -u|--update -l|--links -L|--copy-links "
    "--safe-links -p|--perms -t|--times -o|--owner -g|--group -D -H|--hard-links -A|--acls -X|--xattrs "
    "-E|--executability -S|--sparse -W|--whole-file -x|--one-file-system -m|--prune-empty-dirs -O|--omit-dir-times "
    "-I|--ignore-times -C|--cvs-exclude --no-perms --no-owner --no-group --no-times --numeric-ids --size-only "
    "--existing --mkpath --ignore-existing --max-size= --min-size= --bwlimit= --timeout= --port= --out-format= "
    "--exclude= --include= --no-motd --inplace --delay-updates --ignore-errors --modify-window= --contimeout= "
    "--compress-level= -y|--fuzzy -J|--omit-link-times --no-links --no-compress --no-inc-recursive -8|--8-bit-output "
    "-4|--ipv4 -6|--ipv6 -n|--dry-run --list-only --remove-source-files --delete --del --delete-before "
    "--delete-during --delete-delay --delete-after --delete-excluded",
    options={
        "--exclude-from": "read",
        "--include-from": "read",
        "--log-file": "write",
        "-e|--rsh": "own",
        "--rsync-path": "program",
    },
    operands="own*",
    help="--help --version",
    then=_rsync,
    examples={
        "rsync -a src/ copy": "read src/**, replace copy",
        "rsync -a src copy": "read src/**, replace copy/src",
        "rsync -a --delete src/ host:app": "read src/**, remote-write, discard",
        "rsync -an --delete src/ docs": "list src/**, list docs/**",
        "rsync -e 'ssh -p 22' host:a b": "remote-read, replace b",
    },
)
command("ssh-keyscan", Kind.REMOTE_READ, flags="-46H -p= -t= -T=", operands="text*", help="--help --version")
command(
    "ssh-copy-id",
    Kind.REMOTE_WRITE,
    flags="-f -i= -p=",
    operands="text*",
)
