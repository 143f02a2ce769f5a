"""What the command lines of GitHub and GitLab have in common."""

from __future__ import annotations

import os
import re

from vannevar.commands.catalog.shared.requests import only_asks, read_marked
from vannevar.commands.engine.call import Call
from vannevar.commands.languages.jq import reads_environment
from vannevar.commands.urls import may_be_a_forges_secret
from vannevar.model.effects import Kind
from vannevar.shell.values import DOWNLOAD, NAME, NUMBER, Stream, is_known, is_unbounded, sampled

_NUMERIC_FIELD = re.compile(
    r"""(\.(jobs)?\[[0-9]*\]( ?\| ?(select\(\.\w+ ?[=!]= ?"[^"\\]*"\) ?\| ?)?)?)?\.(number|databaseId)"""
)
# Queries that print one line, or none if the command fails.
_SINGLE_VALUES = {
    re.compile(r"(\.\[[0-9]+\])?\.(number|databaseId)"): NUMBER,
    re.compile(r"\.(owner\.login|headRefOid|headSha)"): NAME,
    re.compile(r"\.nameWithOwner"): f"{NAME}/{NAME}",
}
_NODE_ID = re.compile(r"\.data(\.\w+|\[[0-9]*\])+\.id")
_GRAPHQL_CHANGE = re.compile(r"\b(mutation|subscription)\b")


def query(call: Call) -> None:
    """A read whose answer may pass through a jq program, which can see the environment."""
    call.output = Stream((DOWNLOAD,))
    for program in call.values("--jq"):
        if is_unbounded(program):
            call.unknown("runs a jq program", program)
        elif reads_environment(program, is_yq=False):
            call.does(Kind.SECRET_READ, "can print the environment", ("--jq", "-q"))
    selection = (call.value("--jq") or "") if call.has("--json") else ""
    if single := next((value for field, value in _SINGLE_VALUES.items() if field.fullmatch(selection)), ""):
        call.output = Stream((f"{single}\n", ""), exact=True)
    elif _NUMERIC_FIELD.fullmatch(selection):
        call.output = Stream((NUMBER,))
    elif call.operands == ["graphql"] and _NODE_ID.fullmatch(call.value("--jq") or ""):
        call.output = Stream((NAME,))


def api(call: Call) -> None:
    query(call)
    endpoint = call.operands[0] if call.operands else ""
    typed, methods = call.values("-F"), call.values("-X")
    read_marked(call, (field.partition("=")[2] if "=" in field else field for field in typed))
    sends = call.has("-f", "-F", "--input")
    if endpoint.strip("/") == "graphql":
        asks = not call.has("--input") and _only_queries(call)
    else:
        asks = only_asks(methods or ["POST" if sends else "GET"], call.values("-H"))
    call.effect = Kind.REMOTE_READ if asks else Kind.REMOTE_WRITE
    if may_be_a_forges_secret(endpoint):
        call.does(Kind.SECRET_READ, "fetches what may be a secret")


def _only_queries(call: Call) -> bool:
    for option in ("-f", "-F"):
        for name, _, value in (field.partition("=") for field in call.values(option)):
            if not is_known(name):
                return False
            if name == "query":
                document = _document(call, value) if option == "-F" else _with_ids(value)
                if document is None or _GRAPHQL_CHANGE.search(document):
                    return False
    return True


def _document(call: Call, value: str) -> str | None:
    if value == "@-":
        return call.stdin.text and sampled(call.stdin.text)
    return call.script_text(value[1:]) if value.startswith("@") else _with_ids(value)


def _with_ids(document: str) -> str | None:
    """A plain name between quotes cannot end them, and so starts no operation."""
    return sampled(re.sub(f'"[{NAME}\n]+"', '"id"', document))


def check_out(call: Call) -> None:
    call.does(Kind.GIT_LOCAL)
    for worktree in call.values("--worktree"):
        call.overlay.rewritten_trees.update(call.places(worktree))
    repository = call.nearest(".git")
    call.overlay.rewritten_trees.update([os.path.dirname(repository)] if repository else call.places("."))


def check_out_proposal(call: Call) -> None:
    check_out(call)
    call.does(Kind.INSTALL, "fills the work tree with code that anyone may have written, which checks then run")


def clone(call: Call) -> None:
    own = call.operands[: call.match.dashes]
    if not re.fullmatch(r"( ?(--depth[= ]\d+|--single-branch|-q|--quiet))*", " ".join(call.operands[len(own) :])):
        call.unknown("passes options to git")
    if not own:
        call.unknown("clones into a folder that it does not name")
    for folder in own[1:] or [os.path.basename(name.rstrip("/")).removesuffix(".git") for name in own]:
        call.touch(Kind.WRITE, folder)
        call.overlay.rewritten_trees.update(call.places(folder))


def upload_assets(call: Call) -> None:
    """After the tag, each operand is a file or a glob, with an optional `#label`."""
    for asset in call.operands[1:]:
        path = asset.partition("#")[0]
        is_glob = is_known(call.absolute(path)) and re.search(r"[*?\[]", path)
        call.use("read", *(call.overlay.glob(path, call.cwd) if is_glob else [path]))
