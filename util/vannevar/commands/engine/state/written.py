"""What the call has put into files, so that a script which it writes or downloads can be judged when it runs."""

from __future__ import annotations

import os
from collections.abc import Iterable

from vannevar.commands.engine.state.overlay import Overlay
from vannevar.host import is_within
from vannevar.model import limits
from vannevar.shell.values import DOWNLOAD, Stream, blurred, is_known


class WrittenFiles:
    """Paths are real and absolute."""

    def __init__(self, overlay: Overlay) -> None:
        self._overlay = overlay
        self._texts: dict[str, list[str]] = {}
        self._whole: set[str] = set()  # those that got all their content at once
        self.run_as_written: set[str] = set()  # those that were taken to hold one of their texts
        self.programs: dict[str, tuple[str, ...]] = {}  # those that were compiled, with the project's sources of each
        self.downloads: set[str] = set()  # those whose content came from the network or from a decoder
        self.unpacked_in: set[str] = set()  # folders that may hold the members of a downloaded archive

    def note(self, path: str, stream: Stream, appends: bool) -> None:
        if any(DOWNLOAD in value for value in stream.values):
            self.downloads.add(path)
        texts = list(stream.values) if stream.exact else [blurred(stream.values)]
        earlier = self._texts.get(path, [])
        if appends and earlier:
            start = earlier.pop()
            texts = [start + text for text in texts]
        if stream.exact and not appends:
            self._whole.add(path)
        kept = [text for text in dict.fromkeys(earlier + texts) if len(text) <= limits.SCRIPT_BYTES]
        if len(kept) < len(texts):
            self._whole.discard(path)
        self._texts[path] = kept[-limits.VALUES_PER_VARIABLE :]

    def texts(self, paths: Iterable[str]) -> list[str]:
        """What the call is seen to write to these files. Unless `is_certain`, they may hold anything else too."""
        texts = [text for path in paths for text in self._texts.get(path, ())]
        return [text for text in texts if any(map(is_known, text))]

    def is_certain(self, path: str) -> bool:
        """Whether the file holds one of its `texts` or else, if the write did not happen, what it holds now."""
        is_known_text = path in self._whole and all(map(is_known, self._texts[path]))
        return is_known_text and self._overlay.was_written_once(path)

    def is_download(self, paths: Iterable[str]) -> bool:
        return any(path in self.downloads or self._is_unpacked(path) for path in paths)

    def _is_unpacked(self, path: str) -> bool:
        """Whether it can only have come from a download that was unpacked in a folder above it."""
        is_below = any(is_within(path, folder) for folder in self.unpacked_in)
        return is_below and os.path.basename(path) not in self._overlay.names(os.path.dirname(path))
