"""Works out what a Claude Code tool call would do, and whether that needs the user."""

# A hook with no resident process starts in this package, so nothing loads until it is used.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from vannevar.clients.claude.calls import decide
    from vannevar.model.verdict import Decision, Finding, Fix, Verdict
else:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from importlib import import_module

        module = "vannevar.clients.claude.calls" if name == "decide" else "vannevar.model.verdict"
        globals()[name] = getattr(import_module(module), name)
        return globals()[name]

    def __dir__():
        return sorted({*globals(), *__all__})


__all__ = ["Decision", "Finding", "Fix", "Verdict", "decide"]
