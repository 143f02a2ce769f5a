"""Which secrets git would print or stage."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from vannevar.commands.catalog.git.basics import is_exclusion, pathspec_scope, repository
from vannevar.commands.engine.call import TREE, Call
from vannevar.host import is_within
from vannevar.host.git import Repository
from vannevar.host.git_history import credentials_ever_held, files_shown, has_blob, prints_credential, secrets_ever_held
from vannevar.host.secret_links import SecretLinks
from vannevar.host.secrets import is_judged_by_content, is_secret
from vannevar.model.effects import Kind
from vannevar.shell.values import is_found, is_known

_HASH = re.compile(r"[0-9a-fA-F]{4,64}(?=$|\^|\.\.)")
# No folder goes by such a name, as one may by `next.js`.
_SOURCE_FILE = re.compile(
    r"[\w./@+-]+\.(py|tsx?|jsx|go|rs|[ch]|cpp|java|kt|swift|rb|php|cs|md|css|html|toml|ya?ml|json)"
)
_OLD_CREDENTIAL = "prints a credential from an earlier version of a file"
_USES_HEAD = re.compile(r"HEAD|@|^\.\.|\.\.$")
_SWITCHING = frozenset({"checkout", "switch", "bisect"})
_MERGING = frozenset({"merge", "cherry-pick", "revert", "rebase"})
_NAMING = frozenset({"branch", "tag", "checkout", "switch", "worktree"})
# These put no change into a patch but those that `git status` shows already.
_SAVING = frozenset({"add", "stage", "commit", "stash", "branch", "tag", "checkout", "switch"})


def tracked_secrets(call: Call, pathspecs: Sequence[str] = ()) -> list[str]:
    """Those that the pathspecs may select; without any, all of them."""
    found = repository(call)
    secrets = [*found.tracked_secrets(), *linked_secrets(call, found)] if found else []
    return [path for path in secrets if _is_selected(call, pathspecs, path)]


def linked_secrets(call: Call, found: Repository) -> list[str]:
    """The tracked files that are secrets only because a link such as `.env` leads to them."""
    links = SecretLinks(call.host, [found.root, *call.places(".")])
    targets = [target for target in links.links_by_target if is_within(target, found.root)]
    return sorted(filter(links.lead_to, found.tracked(targets)))


def _is_selected(call: Call, pathspecs: Sequence[str], path: str) -> bool:
    named = [word for word in pathspecs if not is_exclusion(word)]
    return not named or any(_may_select(call, word, path) for word in named)


def _may_select(call: Call, pathspec: str, path: str) -> bool:
    scope, selection = pathspec_scope(call, pathspec, TREE)
    places = call.places(scope)
    is_inside = not places or any(is_within(path.lower(), place.lower()) for place in places)
    return is_inside and all(fnmatchcase(path.lower(), name.lower()) for name in selection.names)


def read_tracked_secrets(call: Call, only_changed: bool = False) -> None:
    found = repository(call)
    call.use("read", *(_unsaved_secrets(call, found) if found and only_changed else tracked_secrets(call)))


def offers_hunks(call: Call) -> None:
    if call.has("--patch", "--interactive"):
        read_tracked_secrets(call)


def read_any_secret(call: Call) -> None:
    """The secrets that git has ever held."""
    if found := repository(call):
        call.use("read", *sorted({*_in_history(call, found, ["--all", "--reflog"]), *tracked_secrets(call)}))


def _in_history(call: Call, found: Repository, tips: Sequence[str], paths: Sequence[str] = ()) -> set[str]:
    if any(_is_selected(call, paths, path) for path in credentials_ever_held(found, tips)):
        call.does(Kind.SECRET_READ, _OLD_CREDENTIAL)
    secrets = (*secrets_ever_held(found, tips), *linked_secrets(call, found))
    return {path for path in secrets if _is_selected(call, paths, path)}


def read_blobs(call: Call, objects: Sequence[str]) -> None:
    """Content that is asked for by its hash has no name to go by."""
    hashes = [match[0] for match in map(_HASH.match, objects) if match]
    found = repository(call) if hashes else None
    if not all(is_known(word) or ":" in word for word in objects) or (found and has_blob(found, hashes)):
        read_any_secret(call)


def read_shown_secrets(
    call: Call, subcommand: str, revisions: Sequence[str], paths: Sequence[str] = (), options: Sequence[str] = ()
) -> None:
    """A patch of `diff`, `show` or `log` prints a secret if git has one among the files that it covers."""
    found = repository(call)
    if not found:
        return
    if paths and "--follow" not in options and all(_is_one_file(call, path) for path in paths):
        call.use("read", *filter(is_secret, map(call.absolute, paths)))
        call.use("read", *(path for path in linked_secrets(call, found) if _is_selected(call, paths, path)))
        if subcommand == "diff" and len(revisions) == len(paths) == 1:  # git compares a blob with a file too
            read_blobs(call, list(filter(is_known, revisions)))
    elif _may_mean_other_commits(call, subcommand, revisions, options):
        read_any_secret(call)
    elif not all(map(is_known, (*revisions, *paths))) or any(word.startswith("-") for word in revisions):
        is_of_work_tree = subcommand == "diff" and all(is_found(word) or word == "HEAD" for word in revisions)
        (read_tracked_secrets if is_of_work_tree else read_any_secret)(call)
    elif subcommand != "diff" or not {"HEAD", "@"}.issuperset(revisions) or tracked_secrets(call):
        shown = _listed_secrets(call, found, subcommand, revisions, paths, options)
        # An earlier part of the command may stage or commit a change to a secret.
        later = (
            set(_unsaved_secrets(call, found)) & set(tracked_secrets(call, paths)) if call.git.subcommands else set()
        )
        call.use("read", *sorted(shown | later))
    is_against_head = subcommand == "diff" and {"HEAD", "@"}.issuperset(revisions)
    if is_against_head and any(_is_selected(call, paths, path) for path in found.removed_credentials()):
        call.does(Kind.SECRET_READ, _OLD_CREDENTIAL)


def read_old_version(call: Call, revision_and_path: str) -> None:
    """Such a file as `.npmrc` may have held a credential then, whatever it holds now."""
    if found := repository(call):
        name = os.path.basename(revision_and_path.rpartition(":")[2])
        call.use("read", *(path for path in linked_secrets(call, found) if os.path.basename(path) == name))
    is_suspect = is_known(revision_and_path) and is_judged_by_content(revision_and_path.rpartition(":")[2])
    if (
        found
        and is_suspect
        and prints_credential(found, "show", ["--end-of-options", revision_and_path], call.places(".")[0])
    ):
        call.does(Kind.SECRET_READ, _OLD_CREDENTIAL)


def _is_one_file(call: Call, path: str) -> bool:
    return bool(_SOURCE_FILE.fullmatch(path)) and not call.is_folder(path) and not is_judged_by_content(path)


def _may_mean_other_commits(call: Call, subcommand: str, revisions: Sequence[str], options: Sequence[str]) -> bool:
    """Whether the patch may hold commits that its revisions do not name yet."""
    earlier = call.git.subcommands
    if subcommand == "diff" and not revisions and "--staged" not in options:
        return False
    if earlier & _MERGING:
        return True
    is_one_sided = subcommand == "diff" and len(revisions) == 1 and ".." not in revisions[0]
    if earlier & _SWITCHING and call.overlay.rewritten_trees:
        if subcommand == "diff" and {"HEAD", "@"}.issuperset(revisions):
            return False
        return not revisions or is_one_sided or any(map(_USES_HEAD.search, revisions))
    return "commit" in earlier and subcommand != "diff" and any(re.search(r".[~^]|@\{", word) for word in revisions)


def _unsaved_secrets(call: Call, found: Repository) -> list[str]:
    """The tracked secrets that differ from HEAD, or may by now."""
    secrets = tracked_secrets(call)
    if not secrets or call.git.may_have_lost_head or call.git.unsaved_trees or not call.git.subcommands <= _SAVING:
        return secrets
    return [path for _, path in found.states(secrets)]


def _listed_secrets(
    call: Call,
    found: Repository,
    subcommand: str,
    revisions: Sequence[str],
    paths: Sequence[str],
    options: Sequence[str],
) -> set[str]:
    if subcommand == "log" and {"HEAD", "--all"}.issuperset((*revisions, *options)):
        return _in_history(call, found, [*options, *revisions] or ["HEAD"], paths)
    cwd, ending = call.places(".")[0], ["--", *paths] if paths or call.match.dashes is not None else []
    # A hash is nearly always a commit's. If git takes it for one, there is no need to ask what it is.
    commits = [f"{word}^{{commit}}" if _HASH.fullmatch(word) else word for word in revisions]
    shown = files_shown(found, subcommand, [*options, *commits, *ending], cwd)
    if shown is None and commits != list(revisions):
        commits, shown = list(revisions), files_shown(found, subcommand, [*options, *revisions, *ending], cwd)
    if shown is not None:
        read_blobs(call, [word for word in revisions if word in commits])
    elif call.git.subcommands & _NAMING:  # otherwise the command fails too
        read_any_secret(call)
    cleaned = [f":(literal){path}" for path in shown or () if is_judged_by_content(path) and not is_secret(path)]
    if cleaned and prints_credential(found, subcommand, [*options, *commits, "--", *cleaned], cwd):
        call.does(Kind.SECRET_READ, _OLD_CREDENTIAL)
    linked = linked_secrets(call, found)
    return {path for path in shown or () if is_secret(path) or path in linked}
