"""What a call of `gh` or `glab` is for, and which repository it goes to. What is not listed here has no purpose."""

from __future__ import annotations

import json
import re
from typing import TYPE_CHECKING

from vannevar.model.effects import Destination, Effect, Kind, Purpose
from vannevar.shell.values import example, is_known, is_unbounded

if TYPE_CHECKING:
    from vannevar.commands.engine.call import Call

_CHANGES_A_PULL_REQUEST = re.compile(r"gh pr (create|new|edit|comment|ready)|glab mr (create|new|update|note|comment)")
_CHANGES_AN_ISSUE = re.compile(
    r"gh (issue (create|new|edit|comment|close|reopen)|label create)|glab issue (create|new|update|note|close|reopen)"
)
_URL = re.compile(r"https://([\w.-]+)/([\w.-]+/[\w.-]+)(/.*)?")
_COMMAND_TO_A_BOT = re.compile(
    r"(?im)^(body=|comments\[\]\[body\]=)?\s*"
    r"(/(merge|deploy|release|publish|approve|lgtm|close)|@\S+ (squash|merge|close|r\+))"
)
_DOES_MORE = ("--delete-last", "--auto-merge", "--push")

_ID = "[^/?#%.]+"
_IN_A_REPOSITORY = re.compile(r"/?repos/([^/?#]+/[^/?#]+)/(.*)")
_ENDPOINTS = {
    rf"POST pulls/(({_ID}/)?comments/{_ID}/replies|{_ID}/comments)": Purpose.REVIEW_REPLY,
    rf"PATCH pulls/comments/{_ID}": Purpose.PULL_REQUEST,
    rf"POST (issues(/{_ID}/(comments|labels|assignees|sub_issues))?|labels|milestones)": Purpose.ISSUE,
}
# They take only ids, so they send no text, whichever repository the ids belong to.
_MUTATIONS = {
    "resolveReviewThread": Purpose.PULL_REQUEST,
    "addSubIssue|reprioritizeSubIssue|addBlockedBy|addProjectV2ItemById": Purpose.ISSUE,
}
_VARIABLES = r"(\((\$\w+:ID!,?)+\))?"
_INPUT = r"""\(input:\{(\w+Id:("[\w=-]*"|\$\w+),?)+\}\)"""
_SELECTION = r"\{[\w,]+(\{[\w,]+\}[\w,]*)*\}"


def on_a_forge(effect: Effect, call: Call, command: str) -> Effect:
    """With no host or repository named, the program takes those of the working directory's remote."""
    named = [*call.values("--repo", "--hostname"), *call.variable("GH_REPO"), *call.operands[:1]]
    folders = call.places(".")
    if len(folders) != 1 or any(word and is_unbounded(word[0]) for word in named):
        return effect
    host, repository = call.value("--hostname") or "", call.value("--repo") or "".join(call.variable("GH_REPO"))
    for word in named:
        if url := _URL.fullmatch(word):
            host, repository = url[1], url[2]
        elif "://" in word:
            return effect
    if repository.count("/") == 2 and call.name == "gh":
        host, _, repository = repository.partition("/")
    endpoint = _IN_A_REPOSITORY.fullmatch("".join(call.operands))
    if command == "gh api" and endpoint and endpoint[1] != "{owner}/{repo}":
        repository = endpoint[1]
    destination = Destination(host.lower(), repository=repository.lower(), checkout=folders[0], on_forge=True)
    return effect._replace(purpose=_purpose(effect, call, command), destination=destination)


def _purpose(effect: Effect, call: Call, command: str) -> Purpose | None:
    if effect.kind is Kind.REMOTE_READ and not command.endswith((" clone", " checkout", " download")):
        return Purpose.FORGE
    texts = call.values("--body", "--message", "--comment", "--field", "--raw-field")
    if call.has(*_DOES_MORE) or any(map(_COMMAND_TO_A_BOT.search, texts)):
        return None
    if _CHANGES_A_PULL_REQUEST.fullmatch(command):
        return Purpose.PULL_REQUEST
    if _CHANGES_AN_ISSUE.fullmatch(command):
        return Purpose.ISSUE if _names_no_other_repository(call) else None
    if command == "gh pr review" and call.has("--comment") and not call.has("--approve", "--request-changes"):
        return Purpose.PULL_REQUEST
    if command == "gh api":
        return _of_mutation(call) if call.operands == ["graphql"] else _of_endpoint(call)
    return None


def _names_no_other_repository(call: Call) -> bool:
    """An issue may be given by its address, of which only a first one has been read."""
    operands = call.operands[1:] if _URL.fullmatch("".join(call.operands[:1])) else call.operands
    return not any("/" in word or is_unbounded(word) for word in operands)


def _of_endpoint(call: Call) -> Purpose | None:
    endpoint = _IN_A_REPOSITORY.fullmatch("".join(call.operands))
    if not endpoint or call.has("--header"):
        return None
    request = f"{(call.value('--method') or 'POST').upper()} {endpoint[2]}"
    if re.fullmatch(r"POST pulls/\d+/reviews", example(request)):
        return Purpose.PULL_REQUEST if _review_only_comments(call) else None
    return next((purpose for shape, purpose in _ENDPOINTS.items() if re.fullmatch(shape, request)), None)


def _review_only_comments(call: Call) -> bool:
    """Its `event` could also approve the change."""
    fields = [field.partition("=") for field in call.values("-f", "-F")]
    if not call.has("--input"):
        events = [value for name, _, value in fields if name.startswith("event") or not is_known(name)]
        return events == ["COMMENT"]
    text = call.stdin.text
    if fields or call.values("--input") != ["-"] or not text or not is_known(text):
        return False
    try:
        review = json.loads(text)
        bodies = [part.get("body", "") for part in (review, *review.get("comments", ()))]
        return bool(review["event"] == "COMMENT") and not any(map(_COMMAND_TO_A_BOT.search, bodies))
    except (ValueError, TypeError, KeyError, AttributeError):
        return False


def _of_mutation(call: Call) -> Purpose | None:
    queries = [field.partition("=")[2] for field in call.values("-f", "-F") if field.startswith("query=")]
    if len(queries) != 1 or call.has("--input"):
        return None
    document = re.sub(r"\s", "", example(queries[0]))
    for names, purpose in _MUTATIONS.items():
        if re.fullmatch(rf"mutation{_VARIABLES}\{{((\w+:)?({names}){_INPUT}{_SELECTION},?)+\}}", document):
            return purpose
    return None
