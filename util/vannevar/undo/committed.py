"""Reads files back from a commit, for those that were not copied because git had them."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator, Sequence

from vannevar.host import Host
from vannevar.host.git import Repository
from vannevar.undo.records import Tree

_NAMES_PER_QUESTION = 500
_CONVERSIONS = ("eol", "ident", "working-tree-encoding")
_NO_CONVERSION = ("unspecified", "unset", "lf")


def committed_files(host: Host, tree: Tree, paths: Sequence[str]) -> Iterator[tuple[str, int, bytes | None]]:
    """Each of the paths that the commit has, with its mode and its content as a checkout would write it.

    The content is None where that takes a filter, as Git LFS does: none is ever run. Raises HostError.
    """
    repository = Repository(host, tree.repository)
    for start in range(0, len(paths), _NAMES_PER_QUESTION):
        names = {path[len(tree.repository) + 1 :]: path for path in paths[start : start + _NAMES_PER_QUESTION]}
        blobs = {}
        for line in repository.names("ls-tree", "-z", tree.commit, "--", *(f":(literal){name}" for name in names)):
            facts, _, name = line.partition("\t")
            octal_mode, kind, blob = facts.split()
            if kind == "blob" and name in names:
                blobs[name] = int(octal_mode, 8), blob
        if not blobs:
            continue
        filtered, converted = _attributes(repository, list(blobs))
        contents = _contents(repository, [blob for _, blob in blobs.values()])
        for (name, (mode, blob)), content in zip(blobs.items(), contents):
            if stat.S_ISLNK(mode):
                yield names[name], mode | 0o777, content
            elif name in filtered:
                yield names[name], mode, None
            elif name in converted:
                yield names[name], mode, os.fsencode(repository.run("cat-file", "--filters", f"--path={name}", blob))
            else:
                yield names[name], mode, content


def _attributes(repository: Repository, names: list[str]) -> tuple[set[str], set[str]]:
    """The names that go through a filter, and those that git itself converts."""
    asked = b"".join(os.fsencode(name) + b"\0" for name in names)
    fields = repository.names("check-attr", "-z", "--stdin", "filter", *_CONVERSIONS, stdin=asked)
    given = [(n, key) for n, key, value in zip(fields[::3], fields[1::3], fields[2::3]) if value not in _NO_CONVERSION]
    converts_all = repository.run("config", "--get", "core.autocrlf").strip().lower() == "true"
    converted = set(names) if converts_all else {name for name, _ in given}
    return {name for name, key in given if key == "filter"}, converted


def _contents(repository: Repository, blobs: list[str]) -> Iterator[bytes]:
    output = os.fsencode(repository.run("cat-file", "--batch=%(objectsize)", stdin="\n".join(blobs).encode()))
    position = 0
    for _ in blobs:
        start = output.index(b"\n", position) + 1
        end = start + int(output[position:start])
        yield output[start:end]
        position = end + 1
