"""A destructive verb as the subcommand, task, option or name of any program."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence

from vannevar.commands.hazards.words import Signs, is_name, parts, program_name, without_prose


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_DESTROYS = _set(
    """delete del deleteall destroy drop dropall dropdb purge wipe erase nuke truncate terminate teardown expunge shred
    obliterate flush flushall flushdb forget remove rm rmr rb rmdir prune reset unpublish yank revoke deregister
    unregister decommission deprovision undeploy reimage"""
)
# These destroy only where the command also names something that is stored.
_DESTROYS_DATA = _set(
    "clear clean empty rollback revert undo down downgrade fresh refresh recreate restore zap expire overwrite replant"
)
_DATA = _set(
    """db database schema migrate migration ecto table collection keyspace bucket volume queue stream topic index indice
    indexe snapshot backup stack cluster data dataset record object document rule synonym dict kv storage fixture seed
    pg postgres mysql mongo redis prod production user account metadata backlog message namespace tenant vector snap"""
)
# What is rebuilt or fetched again, or is a mere mark on something else.
_REPLACEABLE = _set(
    """cache cached package pkg dep dependency dependencie plugin extension toolchain component reference module
    worktree label tag assignee reviewer reaction alias completion hook mcp venv virtualenv log asset tmp temp unused
    import session failed dist build"""
)
# After one of these, the words are names or things to look for.
_HARMLESS = _set(
    """list ls get show describe view search find grep help man explain status info plan preview diff check lint test
    spec create add new init generate gen g make revision install send say echo print comment checkout switch commit"""
)
_ALSO_GROUPS = _set("search list test")  # as in `az search service delete`
_OPTION_VERBS = _set("delete destroy drop purge wipe erase nuke truncate remove prune expunge unregister")
_OPTION_OBJECTS = _DATA | _set("all force existing everything config offset file source after before first older than")
# What these remove is made again at will, or the catalog and `particular.py` tell their uses apart.
_ROUTINE = Signs(r"""
    docker|podman|nerdctl|docker-compose|podman-compose|pm2|tmux|screen|claude|codex|gemini|pixi|rye|direnv|wt
    nx reset
    purgecss|watchman
    git !obliterate|delete-\S+|clear|nuke|purge|wipe
    kubectl|oc delete (pods?|po|jobs?)(/.*)? !-l|--selector|-A|--all-namespaces
    kubectl|oc config
    helm repo
""")
# As in `deletetable` and `ldapdelete`, but not `deleted` or `undelete`.
_GLUED = re.compile(r"(delete|destroy|purge|flush)[a-z]{3,}(?<!ing)|[a-z]{3,}(delete|destroy|flush)")
# A tool asks for one of these where something is at stake.
_CONFIRMS = re.compile(r"--(yes(-i-[\w-]+)?|confirm(=.*)?|no-confirm|skip-confirm(ation)?|auto-approve)")
_GRAVE_IF_CONFIRMED = _set("clear empty rollback revert undo downgrade")
_TEST_FILE = _set("test tests spec")
_DEPTH = 5  # the most words that come before a subcommand's end


def _nouns(names: Sequence[str]) -> set[str]:
    return {form for name in names for part in parts(name) for form in (part, part.removesuffix("s"))}


def destructive_word(argv: Sequence[str], known_options: Collection[str] = ()) -> str | None:
    """The word that says that the command destroys something. The catalog speaks for `known_options`."""
    program, arguments = program_name(argv[0]), without_prose(argv[1:])
    if _ROUTINE.find(argv):
        return None
    is_installed = "/" not in argv[0]
    if _names_a_wipe(program) or (is_installed and any(map(_is_strong, parts(program)))):
        return argv[0]
    path = list(_leading_words(arguments))
    names = [word for word, _ in path if is_name(word)]
    about_data = not _DATA.isdisjoint(_nouns([program, *names]))
    if not _GRAVE_IF_CONFIRMED.isdisjoint(names) and any(map(_CONFIRMS.fullmatch, arguments)):
        about_data = True
    for at, (word, may_be_value) in enumerate(path):
        if program_name(word) != word or not is_name(word):
            if at == 0 and program_name(word) != word.rpartition("/")[2] and _names_a_wipe(program_name(word)):
                return word  # an interpreter's script
            continue
        verb = _first_verb(word, about_data, is_last=at == len(path) - 1)
        if verb in _HARMLESS and not may_be_value and not _is_group(word, names):
            return None
        if verb and verb not in _HARMLESS and not _is_replaceable(path, at):
            return word
    unknown = (word for word in arguments if word.startswith("-") and word.partition("=")[0] not in known_options)
    return next((word for word in unknown if _is_destructive_option(word, about_data)), None)


def _leading_words(arguments: Sequence[str]) -> Iterator[tuple[str, bool]]:
    """The words among which the subcommand lies, each with whether it may be an option's value instead."""
    certain = 0
    for before, word in zip(("", *arguments), arguments):
        if certain == _DEPTH:
            return
        if not word.startswith("-"):
            may_be_value = before.startswith("-") and "=" not in before and before != "--"
            certain += not may_be_value
            yield word, may_be_value


def _first_verb(name: str, about_data: bool, is_last: bool) -> str | None:
    own = parts(name)
    if own and own[0] in _HARMLESS and not (own[0] == "test" and about_data and len(own) > 2):
        return own[0]
    if not _HARMLESS.isdisjoint(own[-1:]) and is_last and _DESTROYS.isdisjoint(own[:1]):
        return own[-1]
    for part in own:
        if part in _DESTROYS or _GLUED.fullmatch(part) or (about_data and part in _DESTROYS_DATA):
            return part
        if part in ("create", "generate", "make", "new"):  # as in `migration:create drop_users`
            return part
    return None


def _is_group(word: str, names: Sequence[str]) -> bool:
    return word in _ALSO_GROUPS and not _DESTROYS.isdisjoint(names[names.index(word) + 2 :])


def _is_replaceable(path: Sequence[tuple[str, bool]], at: int) -> bool:
    """Whether the verb's object, which stands in it or beside it, is something such as a cache."""
    word = path[at][0]
    if len(parts(word)) > 1:
        return _nouns([word]) - _DESTROYS - _DESTROYS_DATA <= _REPLACEABLE | {f"{noun}s" for noun in _REPLACEABLE}
    before = [name for name, may_be_value in path[:at] if not may_be_value]
    beside = before[-1:] or [name for name, _ in path[at + 1 : at + 2]]
    return any(name.removesuffix("s") in _REPLACEABLE for name in beside)


def _is_strong(part: str) -> bool:
    return part in ("delete", "destroy", "nuke", "wipe", "purge") or bool(_GLUED.fullmatch(part))


def _names_a_wipe(name: str) -> bool:
    """For a program or a script, such as `reset-db` or `kafka-delete-records`."""
    own = parts(name)
    has_verb = not (_DESTROYS | {"clear", "empty", "recreate"}).isdisjoint(own)
    is_all_verb = len(own) == 1 and (_is_strong(own[0]) or own[0] == "teardown")
    has_object = not (_DATA | {"all", "everything"}).isdisjoint(_nouns([name]))
    return is_all_verb or (has_verb and has_object and _TEST_FILE.isdisjoint(own[:1] + own[-1:]))


def _is_destructive_option(word: str, about_data: bool) -> bool:
    name, _, value = word.partition("=")
    own = parts(name)
    if not own or not re.fullmatch(r"--?[a-z][\w-]+", name) or value in ("false", "0", "no"):
        return False
    if {"data", "loss"} <= set(own) or (name.endswith("action") and value in _OPTION_VERBS):
        return True
    verbs = _OPTION_VERBS | {"reset", "flush", "clear", "fresh"} if about_data or len(own) > 1 else _OPTION_VERBS
    if own[0] == "overwrite" and (about_data or not _DATA.isdisjoint(_nouns(own[1:]))):
        return True
    others = [part for part in own if part not in verbs]
    return len(others) < len(own) and all(part.removesuffix("s") in _OPTION_OBJECTS or part in _DATA for part in others)
