"""Vannevar's settings, and the parts of the client's that bear on a verdict."""

from vannevar.settings.layers import Entry, Layer, Settings, load_settings

__all__ = ["Entry", "Layer", "Settings", "load_settings"]
