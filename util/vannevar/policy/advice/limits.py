"""Lengthens a prefix so that it keeps what limited the call: its stage, or that it was only a rehearsal."""

from __future__ import annotations

import re
from collections.abc import Sequence

from vannevar.commands import stages
from vannevar.commands.hazards.words import without_prose
from vannevar.model.effects import Effect, Invocation, Kind
from vannevar.policy.advice.words import LOOKING, OPTION_NAME, is_name, looks_like_a_path, option_names
from vannevar.policy.live_targets import goes_by_host_or_remote, may_go_live, must_be_named

# Their operand is what gets published, trusted or run.
_ACT_ON_ANYTHING = frozenset(
    {
        "docker push",
        "podman push",
        "image push",
        "launchctl load",
        "launchctl bootstrap",
        "pm2 start",
        "direnv allow",
        "kubectl cp",
        "context use",
        "firebase use",
        "rclone copy",
        "rclone move",
        "rclone sync",
    }
)
# So it is after one of these, in a program or a script that the catalog does not describe.
_SENDING = frozenset({"push", "put", "redeploy", "send", "share", "upload"})
# Without one of these the same command would send or change something, but with it that is still no rehearsal.
_LEAVES_OUT = re.compile(r"--no-(deploy|publish|push|upload)|--(publish|push)=(false|never)")
# The value of one of these is no password and no free text.
_NAMES_A_TARGET = frozenset("-a -c --app --branch --env --name --only --platform --profile --project --stage".split())
_OUTPUT_FOLDERS = frozenset({"build", "dist", "out", "public"})


def with_its_limits(
    prefix: list[str], head_size: int, command: Invocation, effect: Effect
) -> tuple[list[str], str] | None:
    """The words and the ending of the pattern. `prefix` starts with `head_size` words that name the command."""
    arguments = list(command.rest if len(command.head) > 1 else command.argv[1:])
    before = list(command.argv[1 : len(command.argv) - len(arguments)])  # the subcommands, and options among them
    later = arguments[len(prefix) - head_size :]
    limits = _limits([*before, *later], prefix, effect)
    if any(word in limits for word in before):
        prefix = [prefix[0], *_starred(before, [*limits, *prefix]), *prefix[head_size:]]
    if not goes_by_host_or_remote(effect) and _ships(prefix, effect) and not any(map(stages.holds_back, limits)):
        return ([*prefix, *later], "") if _holds_no_free_text(later, limits) else None
    end = max((at + 1 for at, word in enumerate(later) if word in limits), default=0)
    return [*prefix, *_starred(later[:end], limits)], ":*"


def _limits(arguments: Sequence[str], prefix: Sequence[str], effect: Effect) -> list[str]:
    words = [word for word in without_prose(arguments) if word not in prefix and _can_be_written(word)]
    only_looks = prefix[-1] in LOOKING
    limits = [] if only_looks else list(filter(stages.holds_back, words))
    if may_go_live(effect):
        limits += filter(_LEAVES_OUT.fullmatch, words)
        limits += [word for word in words if must_be_named(word, effect)]
        limits += [] if only_looks else filter(stages.is_safer_stage, words)
    return limits


def _can_be_written(word: str) -> bool:
    name, equals, value = word.partition("=")
    return (bool(OPTION_NAME.fullmatch(name)) or is_name(name)) and (not equals or is_name(value))


def _starred(words: Sequence[str], kept: Sequence[str]) -> list[str]:
    return [word if word in kept else starred for word, starred in zip(words, option_names(words))]


def _ships(prefix: Sequence[str], effect: Effect) -> bool:
    if effect.kind in (Kind.UNKNOWN, Kind.RUN_PROJECT) and prefix[-1] in _SENDING:
        return True
    return prefix[-1] not in LOOKING and (any(map(stages.ships, prefix)) or " ".join(prefix[-2:]) in _ACT_ON_ANYTHING)


def _holds_no_free_text(words: Sequence[str], limits: Sequence[str]) -> bool:
    return all(
        word in limits
        or word in _OUTPUT_FOLDERS
        or OPTION_NAME.fullmatch(word)
        or (is_name(word) and (looks_like_a_path(word) or previous in _NAMES_A_TARGET))
        for previous, word in zip(("", *words), words)
    )
