"""Values that stand for the paths which a search such as `find` prints."""

from __future__ import annotations

from typing import NamedTuple

from vannevar.model.effects import Effect, Kind, Links, Selection
from vannevar.shell.values import ANY, FOUND

ON_THE_LINK_ITSELF = frozenset({Kind.DELETE, Kind.MOVE, Kind.STAGE})


class Found(NamedTuple):
    """The paths that a search prints: `root`, or any selected entry below it."""

    root: str  # absolute
    selection: Selection
    relative_to: str | None  # they mean something else in any other working directory


class Searches:
    def __init__(self) -> None:
        self._holes: dict[Found, str] = {}
        self._searches: dict[str, Found] = {}

    def hole(self, search: Found) -> str:
        """The value that stands for a search's results."""
        if search not in self._holes:
            if len(self._holes) == len(FOUND):
                return ANY
            hole = self._holes[search] = chr(FOUND[len(self._holes)])
            self._searches[hole] = search
        return self._holes[search]

    def behind(self, value: str) -> Found | None:
        return self._searches.get(value)

    def reparsed(self, value: str) -> str:
        """`value`, for when the file names in it are split into words or read as code."""
        if value.isascii():
            return value
        marked = {}
        for hole in self._searches.keys() & set(value):
            search = self._searches[hole]
            marked[ord(hole)] = self.hole(search._replace(selection=search.selection._replace(reparsed=True)))
        return value.translate(marked) if marked else value


def reached(found: Selection, effect: Effect, suffix: str) -> Selection:
    """What an effect reaches when it is applied to each result of a search."""
    links: Links = "descend" if found.links == "descend" or suffix.startswith("/") else found.links
    if found.only == "any" and links == "skip" and effect.kind not in ON_THE_LINK_ITSELF:
        links = "open"  # the search yields a link as it is, and the program then follows it
    own = effect.selection
    if own and own.max_depth != 0 and links == "open" and effect.kind not in ON_THE_LINK_ITSELF:
        links = "descend"  # a recursive command enters a link that it is given by name
    if own is None or own.max_depth == 0 or (found.only == "files" and not suffix):
        containing = own.containing if own and own.containing else found.containing
        return found._replace(suffix=suffix, links=links, containing=containing, results=True)
    # A recursive command on each folder found reaches no more than it would from the root, links aside.
    return own._replace(
        links="descend" if links != "skip" else own.links, max_depth=None, hidden=True, reparsed=found.reparsed
    )
