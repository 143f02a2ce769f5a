"""Finds the commands that another command may run, and where, without knowing all its options."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Sequence
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from vannevar.commands.hazards.words import is_interpreter, program_name, without_prose
from vannevar.shell.values import is_known


class Place(Enum):
    HERE = "here"
    OTHER_FOLDER = "in another folder"
    CONTAINER = "in a container"
    MACHINE = "on another machine"


class Inner(NamedTuple):
    place: Place
    argv: tuple[str, ...]


class _Runner(NamedTuple):
    programs: str
    subcommand: str  # a pattern for the word after which the rest follows; empty if there is none
    operands: int | None  # how many words, such as a host, come before the command; None if an option holds it
    place: Place
    has_shell: bool = False  # it joins the words and hands them to a shell, which otherwise reads the input


_RUNNERS = (
    _Runner("ssh autossh mosh rsh dbclient", "", 1, Place.MACHINE, has_shell=True),
    _Runner("pssh parallel-ssh pdsh clush", "", 0, Place.MACHINE, has_shell=True),
    _Runner("tsh tailscale gcloud vagrant doctl hcloud coder", "ssh", 1, Place.MACHINE, has_shell=True),
    _Runner("fly flyctl az railway minikube colima gh eb cf", "ssh|console", 0, Place.MACHINE, has_shell=True),
    _Runner("heroku dokku scalingo", "run(:detached)?|ps:exec", 0, Place.MACHINE, has_shell=True),
    _Runner("kamal", "exec", 0, Place.MACHINE, has_shell=True),
    _Runner("adb", "shell|exec-out", 0, Place.MACHINE, has_shell=True),
    _Runner("salt salt-call salt-ssh", r"cmd\.(run|shell)", 0, Place.MACHINE, has_shell=True),
    _Runner("kubectl oc nomad multipass limactl", "exec|run|debug|rsh|shell", 1, Place.MACHINE),
    _Runner("aws az copilot", "(send|execute|run)-command|exec", None, Place.MACHINE),
    _Runner("ansible", "", None, Place.MACHINE),
    _Runner("docker podman nerdctl finch docker-compose podman-compose", "exec|run", 1, Place.CONTAINER),
    _Runner("lxc incus crictl apptainer singularity", "exec", 1, Place.CONTAINER),
    _Runner("ddev devcontainer", "exec", 0, Place.CONTAINER),
    _Runner("chroot", "", 1, Place.CONTAINER),
    _Runner("git", "foreach", 0, Place.OTHER_FOLDER, has_shell=True),
)
_COMMAND_OPTION = re.compile(r"-[a-z]*[cCxa]|--?(command|cmd|exec|run|eval|scripts?|args|entrypoint|shell)")
# Programs whose name is seldom a subcommand's or the start of a sentence.
_TELLING_PROGRAM = re.compile(
    r"""rm|shred|dd|mkfs(\.\w+)?|(ba|z|da|a|k|fi)?sh|sudo|git|find|xargs|chmod|chown|rsync|truncate|cat|mv|printenv|curl|wget
    |ssh|psql|mysql|mongosh|redis-cli|dropdb|docker|kubectl|terraform|aws|gcloud|npx|python3?|node|perl|ruby""",
    re.VERBOSE,
)
# Read as shell, the star in `count(*)` would be every file.
_STARTS_SQL = frozenset("select with from insert create explain".split())
# A setting's name or a client's shell escape may come first.
_STARTS_TEXT = re.compile(
    r"(?:[\w.-]+=(?:exec=)?)?(?:[\\:]?!|\.?(?:shell|system)\s)?\s*(?P<text>(?P<program>[\w./-]+)\s.*)", re.DOTALL
)
# Programs that take the words of one that the catalog describes.
_STANDS_FOR = {
    **dict.fromkeys("ash mksh pdksh yash rbash posh fish csh tcsh nu xonsh elvish pwsh powershell".split(), "sh"),
    **dict.fromkeys(("grm", "srm", "wipe"), "rm"),
    "hub": "git",
    "k": "kubectl",
    "tf": "terraform",
    "gshred": "shred",
    "gdd": "dd",
    "gmv": "mv",
}
_CMDLETS = {"copy-item": ("cp", "-R"), "move-item": ("mv",), "get-content": ("cat",)}
_OTHER_LANGUAGES = frozenset("lua luajit R Rscript julia elixir groovy osascript emacs tclsh".split())
_SHELL_CALL = re.compile(r"""\b(?:system|execute|popen|shell|shell script|shell-command|run)[ (]+(["'`])(.+?)\1""")
_TREE_CALL = re.compile(
    r"""\b(?:rm_rf!?|delete-directory|(?:rm|unlink)(?=\([^\n;]{1,300}recursive))[ (]+(?:[\w.]+\()?(["'])(.+?)\1"""
)
_COMPUTED_NAME = re.compile(r""""?\$(?:\{|\((?:which|command -v) )?([a-zA-Z]+)""")
_PARALLEL_SOURCE = re.compile(r"::::?\+?")
_PARALLEL_MARK = re.compile(r"""(["']?)\{\d*[./]{0,2}\}\1""")
_MOST_READINGS = 8


def in_shell(place: Place, text: str, *arguments: str) -> Inner:
    return Inner(place, ("sh", "-c", text, "sh", *arguments))


def run_by_known_runner(argv: Sequence[str], lines: Sequence[str]) -> list[Inner]:
    """For the programs whose purpose is to run a command. `lines` are those of the input."""
    name, arguments = program_name(argv[0]), argv[1:]
    if name in ("parallel", "env_parallel"):
        return list(_parallel(arguments, lines))
    if name in ("at", "batch"):
        return [Inner(Place.HERE, ("sh",))]
    if name in ("pwsh", "powershell") and (command := _after("(?i)-c(ommand)?", arguments)):
        return [in_shell(Place.HERE, " ".join(command))]
    if name in _OTHER_LANGUAGES:
        return list(_in_code("\n".join([*arguments, *lines])))
    for runner in _runners_named(name):
        if (rest := _after(runner.subcommand, arguments)) is not None:
            return [*_run_by(runner, rest), *_quoted(rest, runner.place)]
    return []


@lru_cache(maxsize=64)
def _runners_named(name: str) -> list[_Runner]:
    return [runner for runner in _RUNNERS if name in runner.programs.split()]


def namesake(argv: Sequence[str], text: str) -> Inner | None:
    """The familiar program that an undescribed one probably is, as `/opt/bin/rm`, `git-clean`, `ash` and `$RM` are."""
    computed = None if is_known(argv[0]) else _COMPUTED_NAME.match(text)
    name = (computed[1] if computed else argv[0]).rpartition("/")[2].lower().removesuffix(".exe")
    if not is_known(argv[0]) and {"-rf", "-fr", "-Rf"}.intersection(argv[1:2]):
        name = "rm"
    if name in _CMDLETS:
        return Inner(Place.HERE, (*_CMDLETS[name], *(word for word in argv[1:] if not word.startswith("-"))))
    if name.startswith("git-"):
        return Inner(Place.HERE, ("git", name.removeprefix("git-"), *argv[1:]))
    name = "mkfs" if name.startswith("mkfs.") else _STANDS_FOR.get(name, name)
    return Inner(Place.HERE, (name, *argv[1:])) if name != argv[0] and _TELLING_PROGRAM.fullmatch(name) else None


def run_by_any_program(argv: Sequence[str], may_wrap: bool) -> list[Inner]:
    """A word that holds a command and, if it `may_wrap` one, the words after `--` or from a telling name on."""
    arguments = argv[1:]
    found = [] if is_interpreter(argv[0]) else list(_quoted(arguments, Place.HERE))
    telling = [at for at, word in enumerate(arguments) if _TELLING_PROGRAM.fullmatch(program_name(word))]
    starts = [arguments.index("--") + 1] if "--" in arguments else telling[:1]
    if may_wrap:
        found += (Inner(Place.HERE, tuple(arguments[start:])) for start in starts if arguments[start:])
    return found


def _after(subcommand: str, arguments: Sequence[str]) -> Sequence[str] | None:
    if not subcommand:
        return arguments
    return next((arguments[at + 1 :] for at, word in enumerate(arguments) if re.fullmatch(subcommand, word)), None)


def _run_by(runner: _Runner, words: Sequence[str]) -> Iterator[Inner]:
    if runner.operands is None:
        return
    for start in _starts(words, runner.operands, options_follow=runner.has_shell):
        if start == len(words):
            yield from [Inner(runner.place, ("sh",))] if runner.has_shell else []
        elif not is_known(words[start][:1]) and "--" in words[start:]:
            continue  # the name of a pod, not of a program
        elif runner.has_shell:
            yield in_shell(runner.place, " ".join(words[start:]))
        else:
            yield Inner(runner.place, tuple(words[start:]))
    for before, word in zip(words, words[1:]):
        if before == "--entrypoint":
            yield from (Inner(runner.place, (word, *words[at + 1 :])) for at in _starts(words, 0, False))


def _starts(words: Sequence[str], operands: int, options_follow: bool) -> list[int]:
    """Where the command may start, given that any option may take the word after it."""
    reached, starts = {(0, 0)}, set()
    for at in range(len(words) + 1):
        word = words[at] if at < len(words) else ""
        for seen in (count for count in range(operands + 1) if (at, count) in reached):
            if word == "--":
                starts.add(at + 1)
                reached.add((at + 1, seen))
            elif word.startswith("-") and (seen < operands or not operands or options_follow or "--" in words[at:]):
                takes_value = "=" not in word and not "".join(words[at + 1 : at + 2]).startswith("-")
                reached |= {(at + 1, seen), (at + 1 + takes_value, seen)}
            elif seen < operands:
                reached.add((at + 1, seen + 1))
            elif not word.startswith("-"):
                starts.add(at)
    return sorted(starts)[-_MOST_READINGS:]


def _quoted(arguments: Sequence[str], place: Place) -> Iterator[Inner]:
    """The single words that hold a whole command, as in `su -c 'git clean -f'` and `core.pager=rm -r src`."""
    words = without_prose(arguments)
    # After an interpreter's name comes code in another language.
    words = words[: next((at for at, word in enumerate(words) if is_interpreter(word)), len(words))]
    for before, word in zip(("", *words), words):
        option, _, value = word.partition("=")
        if listed := re.search(r"""\bcommands["']?\s*[=:]\s*(.*)""", word, re.DOTALL):
            texts = re.findall(r""""((?:[^"\\]|\\.)*)"|'([^']*)'""", listed[1]) or [(listed[1].strip("[]"), "")]
            yield from (in_shell(place, "".join(text)) for text in texts)
        elif _COMMAND_OPTION.fullmatch(option) and " " in value:
            yield in_shell(place, value)
        elif (found := _STARTS_TEXT.fullmatch(word)) and found["program"].lower() not in _STARTS_SQL:
            if _COMMAND_OPTION.fullmatch(before) or _TELLING_PROGRAM.fullmatch(program_name(found["program"])):
                yield in_shell(place, found["text"])
        elif _COMMAND_OPTION.fullmatch(before) and word in ("env", "printenv"):
            yield Inner(place, (word,))


def _in_code(text: str) -> Iterator[Inner]:
    """The literals that a program hands to a shell or deletes as trees, in a language that is not read."""
    yield from (in_shell(Place.HERE, command) for _, command in _SHELL_CALL.findall(text))
    yield from (in_shell(Place.HERE, f"rm -r {path}") for _, path in _TREE_CALL.findall(text))


def _parallel(arguments: Sequence[str], lines: Sequence[str]) -> Iterator[Inner]:
    """GNU parallel puts each item in place of `{}`, or after the command. With no command, it runs the items."""
    end = next((at for at, word in enumerate(arguments) if _PARALLEL_SOURCE.fullmatch(word)), len(arguments))
    own, given = arguments[:end], [word for word in arguments[end:] if not _PARALLEL_SOURCE.fullmatch(word)]
    items = given if ":::" in arguments else lines
    place = Place.MACHINE if {"-S", "--sshlogin", "--slf"}.intersection(own) else Place.HERE
    for start in _starts(own, 0, options_follow=False):
        command = shlex.join(own[start:]) if {"-q", "--quote", "-c"}.intersection(own) else " ".join(own[start:])
        template = command if _PARALLEL_MARK.search(command) else f"{command} {{}}"
        template = 'export item="$1"; ' + _PARALLEL_MARK.sub('"$item"', template)  # it may stand in an inner shell
        yield from (in_shell(place, template, item) if command else in_shell(place, item) for item in items)
