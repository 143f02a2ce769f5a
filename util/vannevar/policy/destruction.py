"""Whether a call may destroy content. Every call is asked this, so it stands apart from the code that saves."""

from __future__ import annotations

from vannevar.model.effects import CHANGING_KINDS, Analysis, Effect, Kind
from vannevar.model.request import Request, ToolCall

# With these, a call may change files that its effects do not name.
OPAQUE_KINDS = frozenset(
    {
        Kind.RUN_CHECKS,
        Kind.RUN_PROJECT,
        Kind.INSTALL,
        Kind.PROCESS,
        Kind.PRIVILEGE,
        Kind.DISCARD,
        Kind.GIT_REWRITE,
        Kind.CATASTROPHE,
        Kind.UNKNOWN,
    }
)
_SHARED_MEMORY = "/dev/shm/"


def is_opaque(request: Request, analysis: Analysis) -> bool:
    if analysis.failure or request.problem or any(isinstance(action, ToolCall) for action in request.actions):
        return True
    # A stash loses nothing, but once it is dropped there is nothing left to copy.
    return any(effect.kind in OPAQUE_KINDS or effect.git_loss for effect in analysis.effects)


def overwrites(effect: Effect) -> bool:
    """Whether it may destroy what stands at its path."""
    return effect.kind in CHANGING_KINDS and effect.path is not None and holds_files(effect.path)


def holds_files(path: str) -> bool:
    """As opposed to devices and the kernel's state."""
    return not f"{path}/".startswith(("/dev/", "/proc/", "/sys/")) or path.startswith(_SHARED_MEMORY)
