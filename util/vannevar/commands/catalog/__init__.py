"""Command knowledge, one module for each family of tools."""

import importlib
import os


def load() -> None:
    for file in sorted(os.listdir(os.path.dirname(__file__))):
        if file.endswith(".py") and not file.startswith("_"):
            importlib.import_module(f"{__name__}.{file[:-3]}")
