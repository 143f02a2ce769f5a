"""What a command would destroy if `mktemp` or the like failed, and left an empty word in place of a path."""

from __future__ import annotations

from collections.abc import Sequence

from vannevar.host import Host
from vannevar.model.effects import Effect, Kind

_SAFER = 'A command such as mktemp may fail and print nothing. Add `|| exit` after it, or write "${dir:?}".'


def losses_on_failure(on_failure: Sequence[Effect], as_meant: Sequence[Effect], host: Host) -> list[Effect]:
    """Only losses count. A stray read or a new file after such a failure can be taken back."""
    meant = {(effect.kind, effect.path, effect.selection) for effect in as_meant}
    stray = (effect for effect in on_failure if (effect.kind, effect.path, effect.selection) not in meant)
    return [effect._replace(safer=_SAFER) for effect in stray if _destroys(effect, host)]


def _destroys(effect: Effect, host: Host) -> bool:
    if effect.kind in (Kind.DISCARD, Kind.CATASTROPHE):
        return True
    if effect.guess or effect.path is None or not host.exists(effect.path):
        return False
    if effect.kind is Kind.WRITE:
        return effect.sweeps or effect.selection is not None or not host.is_folder(effect.path)
    return effect.kind in (Kind.DELETE, Kind.REPLACE, Kind.MOVE, Kind.MODE)
