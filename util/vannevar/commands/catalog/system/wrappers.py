"""Commands that run other commands, and count as what they run."""

from __future__ import annotations

import re
import shlex

from vannevar.commands.catalog.shared.handlers import after_word
from vannevar.commands.catalog.shared.secret_words import following, of_inner_command
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.commands.engine.programs import run_file
from vannevar.model import limits
from vannevar.model.effects import Kind
from vannevar.shell.values import (
    ANY,
    NUMBER,
    SILENT,
    UNKNOWN_OUTPUT,
    WORDS,
    Stream,
    blurred,
    is_found,
    is_known,
    is_unbounded,
)

_ASSIGNMENT = re.compile(r"([^=]+)=(.*)", re.DOTALL)
_HARMLESS_SHELL_OPTIONS = frozenset({"pipefail", "errexit", "nounset", "xtrace"})


def run_with_assignments(call: Call, words: list[str], routine: bool = False) -> bool:
    """Judge `NAME=value ... command`, and say whether there was a command."""
    environment = {}
    while words and (assignment := _ASSIGNMENT.fullmatch(words[0])):
        if not re.fullmatch(r"[\w.-]+", assignment[1], re.ASCII):
            call.unknown("sets a variable whose name is not plain", words[0])
        environment[assignment[1]] = assignment[2]
        words = words[1:]
    call.output = call.run(words, environment, routine=routine)
    return bool(words)


def _env(call: Call) -> None:
    words = after_word(call.operands, "-")
    for text in reversed(call.values("-S")):
        if not is_known(text) or re.search(r"""[\\$#'"]""", text) or text.lstrip().startswith("-"):
            call.unknown("splits text into a command", text)
        words = text.split() + words
    if not run_with_assignments(call, words) and not call.has("-i"):
        call.effect = Kind.SECRET_READ


def _as_superuser(call: Call) -> None:
    run_with_assignments(call, call.operands)
    if call.has("-s", "-i"):
        call.unknown("starts a shell")


def _mount(call: Call) -> None:
    if not call.operands and not call.match.unlisted and not call.match.uncertain:
        call.effect = Kind.MACHINE_READ  # it lists what is mounted


def _look_up(call: Call) -> None:
    if call.has("-v", "-V"):
        call.effect = Kind.MACHINE_READ
    else:
        call.output = call.run(call.operands)


def _replace_shell(call: Call) -> None:
    if not call.operands:
        call.unknown("changes where later commands read and write")


def _items(call: Call, by_line: bool) -> list[str]:
    """The arguments that xargs may make of its input."""
    lines = UNKNOWN_OUTPUT.values if call.has("-a") else call.stdin.lines().values
    if call.has("-0") or call.value("-d") == "\\0":
        return [line if is_found(line) else blurred([line]) for line in lines]
    if call.has("-d"):
        return list(lines) if call.value("-d") in ("\n", "\\n") else [blurred(lines)]
    items = []
    for line in map(call.searches.reparsed, lines):
        is_quoted = re.search(r"""['"\\]""", line)
        items += [blurred([line])] if is_quoted else [line.lstrip(" \t")] if by_line else line.split()
    return items


def _xargs(call: Call) -> None:
    argv = call.operands or ["echo"]
    if not call.match.rest and call.stdin.exact and set(call.stdin.values) <= {"", NUMBER + "\n"}:
        call.output = Stream.line("", NUMBER)  # the idiom that trims a count
        return
    markers = call.values("-I", "-J", "-i") or (["{}"] if call.has("-i") else [])
    items = _items(call, by_line=bool(markers))
    runs = [[word.replace(marker, item) for word in argv] for marker in markers for item in items]
    if not markers or call.has("-n", "-L", "-J"):  # with GNU's xargs, these cancel an earlier -I
        items = [item + WORDS if is_unbounded(item) else item for item in _items(call, by_line=False)]
        is_whole = call.stdin.exact and len(call.stdin.values) == 1 and not call.has("-n", "-L", "-s")
        few = [[], *([item] for item in items)]
        if call.value("-n") != "1" and not is_whole:
            limits.check(len(items) ** 2, limits.COMMANDS, "commands")
            few += ([first, second] for first in items for second in items)
        runs += (argv + added for added in ([items] if is_whole else few) if not markers or added)
    output = Stream(())
    for run in runs:
        output = output.either(call.run(run, stdin=UNKNOWN_OUTPUT if call.has("-a") else SILENT).lines())
    call.output = output


def _shell(call: Call) -> None:
    if not set(call.values("-o")) <= _HARMLESS_SHELL_OPTIONS:
        call.unknown("changes how the shell reads commands")
    operands = call.operands
    if operands and operands[0].startswith("+"):
        call.unknown("changes how the shell reads commands")
    elif call.has("-n"):
        call.effect = Kind.RUN_CHECKS
        if not call.has("-c"):
            call.use("read", *operands[:1])
    elif call.has("-c"):
        if operands:
            call.output = call.run_shell(operands[0], operands[2:], script=(operands[1:2] or [call.name])[0])
    elif operands and not call.has("-s") and operands[0] not in ("-", "/dev/stdin", *call.pipes):
        run_file(call, operands[0], operands[1:], as_shell=True)
    else:
        source = call.pipes.get(operands[0], call.stdin) if operands else call.stdin
        call.stdin = UNKNOWN_OUTPUT  # its commands share their input with the shell
        for program in source.values if source.exact else [blurred(source.values)]:
            call.run_shell(program, operands if call.has("-s") else operands[1:], script=call.name)


def _watch(call: Call) -> None:
    call.run_shell(shlex.join(call.operands) if call.has("-x") else " ".join(call.operands))


def _rtk(call: Call) -> None:
    """rtk shortens the output of the command that it is given. A few words are its own."""
    name, *rest = call.operands or ["gain"]
    aliases = {"read": ["cat"], "lint": ["eslint"], "json": ["cat"], "log": ["cat"], "smart": ["cat"]}
    if name in ("proxy", "err", "test", "summary"):
        if name == "proxy" and len(rest) > 1:
            call.run(rest)
        else:
            call.run_shell(" ".join(rest))
    elif name == "gain" and not rest:
        call.effect = Kind.MACHINE_READ
    elif name == "grep":  # it searches folders, the working directory by default
        call.run(["grep", "-r", *rest])
    elif name in ("init", "config", "discover", "learn", "hook", "run", "gain"):
        call.unknown(f"has the unknown subcommand {name}")
    else:
        call.run([*aliases.get(name, [name]), *rest])
    call.output = Stream((ANY,))


command(
    "env",
    flags="-i|--ignore-environment -0|--null -u|--unset= -v|--debug",
    options={
        "-C|--chdir": "folder",
        "-S|--split-string": "own",
    },
    operands="own*",
    syntax="getopt",
    options_first=True,
    help="--help --version",
    then=_env,
    examples={
        "env CI=1 cat a": "read a",
        "env": "secret-read",
        "env -C src cat a": "list src, read src/a",
        "env -S 'rm a'": "delete a",
    },
)
command(
    "timeout|gtimeout",
    flags="-k|--kill-after= -s|--signal= --preserve-status --foreground -v|--verbose",
    operands="text run*",
    syntax="getopt",
    help="--help --version",
    examples={"timeout -k 5 60 rm -f a": "delete a"},
)
command(
    "time|gtime",
    flags="-p|--portability -v|--verbose -q|--quiet -lh -a|--append -f|--format=",
    options={"-o|--output": "write"},
    operands="run*",
    syntax="getopt",
    help="--help --version",
    examples={"command time -o a cat b": "write a, read b"},
)
command(
    "nice",
    flags="-n|--adjustment= -NUM",
    operands="run*",
    syntax="getopt",
    help="--help --version",
    examples={"nice -n 5 cat a": "read a"},
)
command(
    "ionice",
    flags="-c|--class= -n|--classdata= -t|--ignore",
    operands="run*",
    help="--help --version",
    examples={"ionice -c3 cat a": "read a"},
)
command(
    "stdbuf",
    flags="-i|--input= -o|--output= -e|--error=",
    operands="run*",
    syntax="getopt",
    help="--help --version",
    examples={"stdbuf -oL cat a": "read a"},
)
command(
    "caffeinate",
    flags="-dimsu -t=",
    operands="run*",
    help="--help --version",
    examples={"caffeinate -i cat a": "read a"},
)
command("noglob|nocorrect|chronic|unbuffer|busybox", operands="run*", examples={"chronic cat a": "read a"})
command(
    "xvfb-run",
    flags="-a|--auto-servernum -n|--server-num=",
    options={"-e|--error-file": "write"},
    operands="run*",
    help="--help --version",
    examples={"xvfb-run -a cat a": "read a"},
)
command("exec", operands="run*", then=_replace_shell, examples={"exec cat a": "read a", "exec 2>&1": "unknown"})
command(
    "command",
    flags="-pvV",
    operands="own*",
    options_first=True,
    then=_look_up,
    examples={"command -v rm": "machine-read", "command -p rm a": "delete a"},
)
command(
    "nohup|setsid",
    Kind.PROCESS,
    flags="-f|--fork -w|--wait",
    operands="run*",
    help="--help --version",
    examples={"nohup cat a": "process, read a"},
)
command(
    "flock",
    flags="-s|--shared -x|-e|--exclusive -n|--nb|--nonblock -w|--wait|--timeout= -o|--close",
    operands="write run*",
    help="--help --version",
    examples={"flock -n a cat b": "write a, read b"},
)
command(
    "watch",
    Kind.PROCESS,
    flags="-n|--interval= -d|--differences=? -t|--no-title -c|--color -e|--errexit -g|--chgexit -x|--exec",
    operands="own*",
    options_first=True,
    help="--help --version",
    then=_watch,
    examples={"watch -n1 'cat a'": "process, read a"},
)
command(
    "sudo|doas|pkexec|run0",
    Kind.PRIVILEGE,
    flags="-u|--user= -g|--group= -E --preserve-env=? -H|--set-home -n|--non-interactive -S|--stdin -i|--login "
    "-s|--shell -b|--background -kKvlA -p|--prompt=",
    options={"-D|--chdir": "folder"},
    operands="own*",
    options_first=True,
    help="--help --version",
    then=_as_superuser,
    examples={"sudo -u root cat a": "privilege, read a"},
)
command(
    "su|runuser|chroot|nsenter|unshare|setcap|visudo|sudoedit|passwd|useradd|userdel|usermod|groupadd|umount",
    Kind.PRIVILEGE,
    flags="-l|--login",
    options={"-c|--command": "program"},
    operands="text*",
    help="--help --version",
    secrets=[of_inner_command, following("-p|--password")],
)
command(
    "mount",
    Kind.PRIVILEGE,
    flags="-l|--show-labels -v|--verbose -t|--types=",
    operands="text*",
    help="--help --version",
    then=_mount,
    examples={"mount -t nfs": "machine-read", "mount /dev/sdb1 /mnt": "privilege", "mount -a": "privilege, unknown"},
)
command(
    "xargs",
    flags="-0|--null -r|--no-run-if-empty -t|--verbose -x|--exit -L|--max-lines= -P|--max-procs= -s|--max-chars= -R= "
    "-S= -o|--open-tty",
    options={
        "-n|--max-args": "own",
        "-I": "own",
        "-J": "own",
        "-i|--replace": "own?",
        "-d|--delimiter": "own",
        "-a|--arg-file": "read",
    },
    operands="own*",
    syntax="getopt",
    options_first=True,
    help="--help --version",
    then=_xargs,
    examples={
        "echo a b | xargs cat": "read a, read b",
        "find src -type f | xargs -I{} wc -l {}": "list src/**, read src/**",
        "cat a | xargs rm": "read a, unknown, discard",
    },
)
command(
    "sh|bash|zsh|dash|ksh",
    flags="-ceuxvns -l|--login --norc --noprofile --posix",
    options={"-o": "own"},
    operands="own*",
    options_first=True,
    help="--help --version",
    then=_shell,
    examples={
        "bash -ec 'cat \"$1\"' _ a": "read a",
        "echo 'rm a' | sh": "delete a",
        "bash -n a.sh": "run-checks, read a.sh",
        "bash missing.sh": "read missing.sh, run-project",
    },
)
command(
    "rtk",
    flags="-v|--verbose -u|--ultra-compact",
    operands="own*",
    options_first=True,
    help="--help --version",
    then=_rtk,
    examples={"rtk read a": "read a", "rtk proxy rm -f a": "delete a"},
)
