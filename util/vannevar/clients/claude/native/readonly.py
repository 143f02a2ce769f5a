"""The commands that the client runs without any rule."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from vannevar.clients.claude.native.flags import READ_ONLY_OPTIONS
from vannevar.clients.claude.native.syntax import Argument

_WITH_ANY_ARGUMENTS = frozenset(
    """basename cal cat cmp column comm cut df diff dirname du echo expand expr false fmt fold free groups head help
    hexdump id locale ls nl nproc numfmt od paste pr readlink realpath rev seq sleep stat strings tac tail tr
    true tsort type uname unexpand uptime wc which""".split()
)
_WITH_WILDCARDS = frozenset(
    """basename cat cd cmp column cut df diff dirname du echo egrep fgrep grep head hexdump ls md5sum nl od readlink
    realpath rev sha1sum sha256sum stat strings tac tail tr wc""".split()
)
_SAFE_BEHIND_XARGS = frozenset("echo egrep fgrep grep head printf tail wc".split())
_EXACTLY = re.compile(
    r"pwd|whoami|arch|ip addr|ifconfig( [a-zA-Z]\S*)?|history( \d+)?|node (-v|--version)|python3? --version"
    r"|claude (-h|--help)|docker (ps|images)(?!.* (-H|--host|--context))( .*)?"
    r"|uniq( -[a-zA-Z]+| --[a-z-]+(=\S+)?| -[fsw] \d+)*|cd( (?!-.).*)?"
    r"|man( -[adfkw])*( [^-]\S*)*|tput (?!reset|init|clear|-S).*"
)
_TRANSPARENT = re.compile(r"(?:timeout [\d.]+[smhd]? |command (?:-p )?|builtin |noglob )*")
_PRINTED_LINES = re.compile(r"(\d+(,\d+)?)?p(; *(\d+(,\d+)?)?p)*")
_SUBSTITUTION = re.compile(r"s/[^/$;{}\n]*(?<!\\)/[^/$;{}\n]*/[gpimIM]*[1-9]?[gpimIM]*")
FIND_ACTIONS = frozenset("-delete -exec -execdir -files0-from -fls -fprint -fprint0 -fprintf -ok -okdir".split())


def is_read_only(arguments: Sequence[Argument]) -> bool:
    words = [argument.value for argument in arguments]
    wrappers = _TRANSPARENT.match(" ".join(words))
    words = words[wrappers[0].count(" ") if wrappers else 0 :]
    if not words or (words[0] not in _WITH_WILDCARDS and any(argument.globbed for argument in arguments)):
        return False
    if words[0] in _WITH_ANY_ARGUMENTS or _EXACTLY.fullmatch(" ".join(words)):
        return True
    if words[0] in _BY_ARGUMENTS:
        return _BY_ARGUMENTS[words[0]](words[1:])
    for length in (3, 2, 1):
        if (name := " ".join(words[:length])) in READ_ONLY_OPTIONS:
            return _has_listed_options(name, words[length:])
    return False


def sed_only_prints(words: Sequence[str]) -> bool:
    options = [word for word in words if word.startswith("-")]
    script, *files = [word for word in words if word not in options] or [""]
    if not all(re.fullmatch(r"-[nErz]+|--quiet|--silent|--regexp-extended", option) for option in options):
        return False
    if any(re.fullmatch(r"-[Erz]*n\w*|--quiet|--silent", option) for option in options):
        return bool(_PRINTED_LINES.fullmatch(script))
    return not files and script.isascii() and bool(_SUBSTITUTION.fullmatch(script))


def _has_listed_options(name: str, words: Sequence[str]) -> bool:
    if any(re.search(r"[$`\n]|\{.*(,|\.\.)|%G", word) for word in words):
        return False
    operands = _operands(name, words)
    return operands is not None and (name not in _OPERANDS or _OPERANDS[name](operands, words))


def _operands(name: str, words: Sequence[str]) -> list[str] | None:
    """None if an option is not listed, or is written in a way that the client does not follow."""
    table = READ_ONLY_OPTIONS[name]
    operands: list[str] = []
    remaining = iter(words)
    for word in remaining:
        flag, equals, _ = word.partition("=")
        if word == "--":
            return [*operands, *remaining]
        if name == "xargs" and not word.startswith("-"):
            return [*operands, word, *remaining]
        if not re.match(r"-[\w-]", word):
            operands.append(word)
        elif flag in table:
            if equals and not table[flag]:
                return None
            if table[flag] and not equals and not _is_value(name, flag, next(remaining, None)):
                return None
        elif not _is_compact(name, word):
            return None
    return operands


def _is_value(name: str, flag: str, value: str | None) -> bool:
    if value is None or (value.startswith("-") and flag != "--sort"):
        return False
    return value.isdigit() or not (name.endswith(("grep", "rg")) and flag in ("-A", "-B", "-C", "-m"))


def _is_compact(name: str, word: str) -> bool:
    """A bundle of flags, git's `-5`, or a search's `-A3`."""
    table = READ_ONLY_OPTIONS[name]
    if name.startswith("git ") and word[1:].isdigit():
        return True
    if name in ("grep", "egrep", "fgrep", "rg") and word[2:].isdigit():
        return table.get(word[:2], False)
    return all(f"-{letter}" in table and not table[f"-{letter}"] for letter in word[1:])


def _only_lists(operands: Sequence[str], words: Sequence[str]) -> bool:
    return not operands or bool({"-l", "--list", "--merged", "--no-merged"} & set(words))


def _jq_only_filters(words: Sequence[str]) -> bool:
    return (
        bool(words)
        and words[0] != "--version"
        and not any(re.search(r"\benv\b|\$ENV\b|\b(include|import)\b", word) for word in words)
    )


def _printf_only_prints(words: Sequence[str]) -> bool:
    takes_numbers = bool(words) and re.search(r"%[-+ #\d.]*[dinouxXeEfgG]", words[0])
    return "-v" not in words[:1] and (not takes_numbers or all(word.isdigit() for word in words[1:]))


_BY_ARGUMENTS: dict[str, Callable[[Sequence[str]], bool]] = {
    "find": FIND_ACTIONS.isdisjoint,
    "jq": _jq_only_filters,
    "printf": _printf_only_prints,
    "sed": sed_only_prints,
    "test": frozenset({"-v", "-R", "-a", "-o", "="}).isdisjoint,
}
_OPERANDS: dict[str, Callable[[Sequence[str], Sequence[str]], bool]] = {
    "date": lambda operands, _: all(operand.startswith("+") for operand in operands),
    "git branch": _only_lists,
    "git ls-remote": lambda operands, _: not operands,
    "git reflog": lambda operands, _: {"expire", "delete", "exists", "drop"}.isdisjoint(operands),
    "git remote": lambda operands, _: not operands,
    "git remote show": lambda _, words: "-n" in words,
    "git tag": _only_lists,
    "hostname": lambda operands, _: not operands,
    "ps": lambda operands, _: not any(operand.isalpha() and "e" in operand for operand in operands),
    "xargs": lambda operands, _: not operands or operands[0] in _SAFE_BEHIND_XARGS,
}
