"""Reads inline Python through an allowlist over `ast`.

The proof rests on one rule: whatever can touch the machine (`open`, a `Path`, a module) is tracked wherever it goes,
and is refused where it would mix with untracked data. Untracked data can then only be plain values and pure functions,
on all of which the listed attributes are safe. No method can be defined, so operators keep their usual meaning.

A program that also uses the project's own modules counts as running the project, and each library that it uses is an
effect of its own. One that is refused is still read to its end, for the hazards that show in it.
"""
