"""What the resident process does before it forks, so that no call waits for a module or a pattern."""

from __future__ import annotations

import pkgutil
from contextlib import suppress
from importlib import import_module

from vannevar.hook.sources import UNWATCHED

_LIBRARIES = ("bashlex", "hashlib", "shutil", "subprocess", "urllib.parse", "tomllib")


def load_everything() -> None:
    _load_package("vannevar")
    for library in _LIBRARIES:
        with suppress(ImportError):  # a call that needs it says that it is missing
            import_module(library)

    from vannevar import masking
    from vannevar.commands import catalog

    catalog.load()
    masking.compile_patterns()


def _load_package(name: str) -> None:
    for module in pkgutil.iter_modules(import_module(name).__path__):
        if module.name in UNWATCHED or module.name == "__main__":
            continue
        if module.ispkg:
            _load_package(f"{name}.{module.name}")
        else:
            import_module(f"{name}.{module.name}")
