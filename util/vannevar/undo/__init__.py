"""Copies what a call may destroy, and gives it back. docs/undo.md describes the behaviour and the store.

Before a call: `targets` reads its effects, `survey` finds the files, and `saving` puts them in the `store`.
Afterwards: `losses` works out what each call destroyed, and `restoring` puts that back.
"""
