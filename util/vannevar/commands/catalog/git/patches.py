"""`git apply`, which changes the files that its patch names."""

from __future__ import annotations

import re

from vannevar.commands.catalog.git.basics import top_folder
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.commands.languages import input_texts
from vannevar.commands.languages.patches import apply_patch
from vannevar.model.effects import Kind


def _apply(call: Call) -> None:
    strip = call.value("-p") or "1"
    if call.has("--check", "--stat", "--numstat", "--summary") and not call.has("--apply"):
        call.effect = Kind.GIT_READ
        call.read(*call.operands)
    elif not re.fullmatch("[0-9]{1,4}", strip):
        call.unknown("strips a number of folders that cannot be read", strip)
    else:
        texts = [text for path in call.operands or ["-"] for text in input_texts(call, path)]
        # Paths in git's own format start at the top of the work tree, and others at the working directory.
        for folder in (call.absolute(top_folder(call)), call.cwd):
            call.cwd = folder
            for text in texts:
                apply_patch(call, text, int(strip))


command(
    "git apply",
    Kind.GIT_LOCAL,
    flags="--check --stat --numstat --summary --apply --index --cached -3|--3way --reject -C= -z -v|--verbose "
    "-q|--quiet --recount --unidiff-zero --allow-empty --whitespace= --ignore-whitespace --ignore-space-change "
    "--include= --exclude=",
    options={
        "-p": "own",
        "-R|--reverse": "adds discard",
    },
    operands="own*",
    then=_apply,
    examples={
        "git apply --check a.patch": "git-read, read a.patch",
        "printf -- '--- a/b\\n+++ b/b\\n@@ -1 +1 @@\\n-x\\n+y\\n' | git apply": "git-local, read b, write b",
        "git diff | git apply -R": "git-read, git-local, discard, unknown",
    },
)
