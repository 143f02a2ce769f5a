"""Who let a call run, or stopped it: from what the client recorded, and from timing only where it recorded nothing."""

from __future__ import annotations

import re
from collections.abc import Mapping
from datetime import datetime, timezone
from typing import Any, Literal, NamedTuple

Status = Literal["auto", "user", "denied"]
STATUSES: tuple[Status, ...] = ("auto", "user", "denied")

_USER_REFUSAL = re.compile(
    r"The user doesn't want to (proceed with this tool use|take this action)|Permission for this tool use was denied"
)
_OTHER_REFUSAL = re.compile(
    r"Permission (to \w+|for this action).*(has been|was) denied|Hook PreToolUse:\w+ denied"
    r"|PreToolUse:\w+ hook error|[^\n]{1,80} is temporarily unavailable, so auto mode|BLOCKED\b",
    re.DOTALL,
)
_HOOK_DECISION = re.compile(r'"permissionDecision"\s*:\s*"(allow|ask|deny)"')
MODES_WITHOUT_PROMPTS = frozenset({"bypassPermissions", "dontAsk", "auto"})


class Approval(NamedTuple):
    status: Status
    prompted: bool  # the user saw a dialog
    guessed: bool = False


_AUTO, _USER = Approval("auto", prompted=False), Approval("user", prompted=True)
_REJECTED, _BLOCKED = Approval("denied", prompted=True), Approval("denied", prompted=False)
_QUICK, _SLOW = _AUTO._replace(guessed=True), _USER._replace(guessed=True)


def hook_decision(attachment: Mapping[str, Any]) -> str:
    """What a PreToolUse hook answered, if this is the record of one."""
    if attachment.get("type") != "hook_success" or attachment.get("hookEvent") != "PreToolUse":
        return ""
    answer = _HOOK_DECISION.search(str(attachment.get("stdout")))
    return answer[1] if answer else ""


def approval_of(
    record: Mapping[str, Any], result: Mapping[str, Any], requested: str, mode: str, hook: str, threshold: float
) -> Approval | None:
    """`record` holds the block `result`. None means that the client dropped the call before anyone decided."""
    recorded = record.get("permissionDecision")
    if isinstance(recorded, dict) and recorded.get("decision") in ("accept", "reject"):
        by_user = str(recorded.get("source")).startswith("user")
        if recorded["decision"] == "accept":
            return _USER if by_user else _AUTO
        return _REJECTED if by_user else _BLOCKED
    if kind := record.get("toolDenialKind"):
        return _REJECTED if kind == "user-rejected" else _BLOCKED
    if result.get("is_error"):
        message = _message(result.get("content"))
        if _USER_REFUSAL.match(message) or record.get("toolUseResult") == "User rejected tool use":
            return _REJECTED
        if _OTHER_REFUSAL.match(message) or hook == "deny":
            return _BLOCKED
        if message.startswith("<tool_use_error>"):
            return None
    if hook == "ask":
        return _USER
    if hook == "allow" or mode in MODES_WITHOUT_PROMPTS:
        return _AUTO
    start, end = parse_time(requested), parse_time(str(record.get("timestamp")))
    was_slow = start is not None and end is not None and (end - start).total_seconds() >= threshold
    return _SLOW if was_slow else _QUICK


def parse_time(timestamp: str) -> datetime | None:
    try:
        time = datetime.fromisoformat(timestamp.replace("Z", "+00:00"))
    except ValueError:
        return None
    return time if time.tzinfo else time.replace(tzinfo=timezone.utc)


def _message(content: object) -> str:
    if isinstance(content, list) and content and isinstance(content[0], dict):
        content = content[0].get("text")
    return content if isinstance(content, str) else ""
