"""Judges a command that another one may run, apart from the rest of the call, and keeps what may be a hazard."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterable, Iterator

from vannevar.commands.catalog.git.basics import repository
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.dispatcher import Dispatcher
from vannevar.commands.engine.recorder import Recorder
from vannevar.commands.hazards.runners import Inner, Place, in_shell
from vannevar.host.secrets import is_secret
from vannevar.model.effects import FILE_KINDS, WRITING_KINDS, Effect, Kind
from vannevar.shell.state import UNSET, State
from vannevar.shell.values import ANY, DOWNLOAD, HOLES, is_unbounded, shown

_HAZARDS = {
    Kind.DISCARD: "can destroy what is saved nowhere else",
    Kind.CATASTROPHE: "can wreck the machine",
    Kind.SECRET_READ: "can print secrets",
    Kind.PRIVILEGE: "uses or grants privileges",
    Kind.GUARD: "changes an agent's own rules",
}
_FAR_HOME = "/\u2026"  # stands for the home and working folder of another machine, and is on no disk here
_DISPOSABLE = re.compile(
    r"""/(private/)?(tmp|var/(tmp|cache|lib/apt/lists))/. | /dev/(null|std|fd/|shm/) | .*\.(pid|lock|pyc)$
    | .*/(node_modules|__pycache__|\.cache|\.next|\.\w+_cache|dist|build|target)(/|$)""",
    re.VERBOSE,
)
_VITAL = re.compile(r"/dev/(?!null|std|fd/|tty|shm/|tcp/|udp/)|(/private)?/etc/(passwd|group|sudoers|fstab)")
_COPIERS = frozenset("cp mv install curl wget rsync scp tar unzip".split())
_SAFER = "Look at what it would touch there first, and let the user confirm."


def look_inside(call: Call, commands: Iterable[Inner]) -> None:
    for place, argv in dict.fromkeys(commands):
        call.step()
        is_here = place in (Place.HERE, Place.OTHER_FOLDER)
        for effect in effects_of(call, place, argv, is_here):
            hazard = _kept_here(effect) if is_here else _kept_elsewhere(effect, place)
            if hazard:
                call.record(hazard._replace(origin=call.origin, checks=()))


def effects_of(call: Call, place: Place, argv: tuple[str, ...], is_here: bool) -> list[Effect]:
    recorder = Recorder(call.host, call.area if is_here else lambda _: "other")
    recorder.command = " ".join(argv)
    state = call.context.state._replace(folders=(call.cwd if place is Place.HERE else ANY,))
    if not is_here:
        state = State((_FAR_HOME,), {"HOME": ((_FAR_HOME,),), "TMPDIR": UNSET, "@": UNSET}, frozenset())
        # There any path counts, so what is unknown in one does not matter.
        argv = tuple(word if word == DOWNLOAD else shown(word) for word in argv)
    elif argv[:2] == ("sh", "-c") and argv[2:] and not is_unbounded(argv[2][:1]):
        # The rest of the text can still be read if what is unknown in it becomes a variable.
        argv = ("sh", "-c", re.sub(f"[{HOLES}]+", "${unknown}", argv[2]), *argv[3:])
    return run_apart(call, recorder, state, argv)


def run_apart(call: Call, recorder: Recorder, state: State, argv: tuple[str, ...]) -> list[Effect]:
    """Its effects go to a recorder of their own, and so leave the call as it was."""
    recorder.searches = call.searches
    Call(Dispatcher(recorder), call.context._replace(state=state), call.match).run(argv)
    return recorder.log.since(0)


def _kept_here(effect: Effect) -> Effect | None:
    """Whether an effect on a file is a hazard is for policy to say."""
    is_on_file = effect.kind in FILE_KINDS and effect.kind is not Kind.LIST
    return effect if is_on_file or effect.kind in _HAZARDS else None


def _kept_elsewhere(effect: Effect, place: Place) -> Effect | None:
    kind, what = _far_file(effect) if effect.kind in FILE_KINDS else (effect.kind, effect.detail)
    is_usual = (kind is Kind.PRIVILEGE and place is Place.CONTAINER) or (
        effect.inherited_variable and effect.origin.argv[:1] not in (("echo",), ("printf",))
    )
    if kind not in _HAZARDS or effect.guess or effect.must_be_spelled or is_usual:
        return None
    detail = f"runs `{shown(' '.join(effect.origin.head))}` {place.value}, which {what or _HAZARDS[kind]}"
    return Effect(kind, effect.origin, detail, option=effect.option, elsewhere=True, safer=effect.safer or _SAFER)


def _far_file(effect: Effect) -> tuple[Kind, str]:
    """Nothing is known of another machine's files but their names, and no copy of them is kept."""
    path = effect.path or ""
    name = path.replace(f"{_FAR_HOME}/", "")
    if effect.kind is Kind.READ and is_secret(path):
        return Kind.SECRET_READ, f"reads the secret file {name}"
    if effect.kind in WRITING_KINDS and (_VITAL.match(path) or "/.ssh/" in path):
        return Kind.CATASTROPHE, f"writes {name}"
    if effect.kind is Kind.MODE and effect.selection and path.count("/") == 1 and path != _FAR_HOME:
        return Kind.CATASTROPHE, f"changes the mode of all in {name}"
    is_emptied = effect.kind is Kind.REPLACE and _COPIERS.isdisjoint(effect.origin.head[:1])
    is_deleted = effect.kind is Kind.DELETE and effect.origin.head[:1] != ("git",)  # `git rm` takes what git has
    if (is_deleted or is_emptied) and not _DISPOSABLE.match(path):
        return Kind.DISCARD, f"{'empties' if is_emptied else 'deletes'} {name}"
    return effect.kind, ""


def git_alias(call: Call) -> Inner | None:
    """What git runs for a subcommand that is an alias, given with -c or in its settings."""
    name = call.operands[0] if call.operands else ""
    if not re.fullmatch(r"\w[\w-]*", name, re.ASCII):
        return None
    arguments = list(call.origin.argv[call.origin.argv.index(name, 1) + 1 :])
    key = f"alias.{name}".lower()
    given = [value for setting, value in _git_settings(call) if setting.lower() == key]
    found = None if given else repository(call)
    text = found.run("config", "--default", "", "--get", key).strip() if found else "".join(given[-1:])
    if text.startswith("!"):
        return in_shell(Place.HERE, f'{text[1:]} "$@"', *arguments)
    if not text or text.split()[0] == name:
        return None
    settings = shlex.join(word for value in call.values("-c") for word in ("-c", value))  # one alias may use another
    return in_shell(Place.HERE, f'git {settings} {text} "$@"', *arguments)


def _git_settings(call: Call) -> Iterator[tuple[str, str]]:
    """Those that the command itself gives, the one that wins last."""
    for variable in call.context.state.variables:
        if variable.startswith("GIT_CONFIG_KEY_"):
            yield from zip(call.variable(variable), call.variable(variable.replace("KEY", "VALUE")))
    for word in call.values("-c"):
        setting, _, value = word.partition("=")
        yield setting, value
