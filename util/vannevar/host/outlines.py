"""Tells cheaply that a walk over a large tree would find what it found before."""

from __future__ import annotations

import os
from collections.abc import Callable
from operator import attrgetter
from typing import NamedTuple

# It changes whenever a folder gains or loses a name, or another folder takes its place.
folder_stamp = attrgetter("st_ino", "st_ctime_ns")
NO_STAMP = (0, 0)  # matches no folder's


class Listing(NamedTuple):
    stamp: tuple[int, int]
    folders: tuple[str, ...] = ()
    links: tuple[str, ...] = ()
    files: tuple[str, ...] = ()

    def has_same_names(self, other: Listing) -> bool:
        return (self.folders, self.links, self.files) == (other.folders, other.links, other.files)


class Outline:
    """Every folder that one walk has entered, with what it held."""

    def __init__(self, root: str) -> None:
        self._root = root.rstrip("/")
        self._names: list[bytes] = []  # from the root, which spares the system most of each path
        self._stamps: list[tuple[int, int]] = []
        self._listings: list[tuple[Listing, bool]] = []

    def __len__(self) -> int:
        return len(self._names)

    def add(self, folder: str, listing: Listing, is_whole: bool) -> None:
        self._names.append(os.fsencode("." + folder[len(self._root) :]))
        self._stamps.append(listing.stamp)
        self._listings.append((listing, is_whole))

    def still_holds(self, list_again: Callable[[str, bool], Listing]) -> bool:
        """A folder that has changed has mostly gained or lost only names that its listing leaves out."""
        try:
            stamps = self._present_stamps()
        except OSError:
            return False
        if stamps == self._stamps:
            return True
        for at, stamp in enumerate(stamps):
            if stamp != self._stamps[at]:
                before, is_whole = self._listings[at]
                now = list_again(self._root + os.fsdecode(self._names[at][1:]) or "/", is_whole)
                if not now.has_same_names(before):
                    return False
                self._stamps[at] = now.stamp
        return True

    def _present_stamps(self) -> list[tuple[int, int]]:
        root = os.open(self._root or "/", os.O_RDONLY | os.O_DIRECTORY)
        try:
            return [folder_stamp(os.stat(name, dir_fd=root)) for name in self._names]
        finally:
            os.close(root)
