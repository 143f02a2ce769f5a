"""Vannevar's settings: their files, their keys and how they merge."""

from vannevar.settings.layers import Entry, Layer, Settings, load_settings

__all__ = ["Entry", "Layer", "Settings", "load_settings"]
