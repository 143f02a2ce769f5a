"""Tells the files that a program edits from those that it merely empties."""

from __future__ import annotations

from vannevar.commands.languages.python.values import Container, Handle, Heap, Value


class Handles:
    """The files that are open for writing. Statements are taken in the order in which they are written."""

    def __init__(self, heap: Heap) -> None:
        self._heap = heap
        self._all: set[Handle] = set()
        self._cleared: set[Handle] = set()  # opened with "w"
        self._written: set[Handle] = set()
        self._rewound: set[Handle] = set()  # the last thing done to them was a seek
        self._truncated: set[Handle] = set()  # with nothing written afterwards
        self._read_empty: set[Handle] = set()  # so that what is written back holds nothing of the old content

    def opened(self, handle: Handle, clears: bool) -> None:
        self._all.add(handle)
        if clears:
            self._cleared.add(handle)

    def wrote(self, files: Value, content: Value) -> None:
        if not self.is_blank(content):
            handles = {atom for atom in files if isinstance(atom, Handle)}
            self._written |= handles
            self._rewound -= handles
            self._truncated -= handles

    def read_from(self, handle: Handle) -> None:
        if handle.path in self.empty_paths():
            self._read_empty.add(handle)

    def sought(self, handle: Handle) -> None:
        self._rewound.add(handle)

    def truncated(self, handle: Handle, to_a_size: bool) -> None:
        """Without a size, the file ends where it stands, which after a write is the end of its new content."""
        if to_a_size or handle in self._rewound or not self._has_content(handle):
            self._truncated.add(handle)

    def truncated_any(self) -> None:
        """A file of which track was lost has been truncated."""
        self._truncated |= self._all

    def is_blank(self, content: Value) -> bool:
        atoms = [
            item
            for atom in content
            for item in (self._heap.items(frozenset({atom})) if isinstance(atom, Container) else [atom])
        ]
        return all(isinstance(atom, str) and not atom.strip() for atom in atoms)

    def _has_content(self, handle: Handle) -> bool:
        return handle in self._written or self._heap.was_released(handle)

    def empty_paths(self) -> set[str]:
        """The files that are empty at this point."""
        unfilled = {handle for handle in self._cleared if not self._has_content(handle)}
        return {handle.path for handle in self._truncated | self._read_empty | unfilled}
