"""The decision log: one line of JSON for each verdict. docs/log.md describes the format."""

from vannevar.log.writing import LoggedCall, record

__all__ = ["LoggedCall", "record"]
