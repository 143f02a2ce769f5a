"""Guesses at what cannot be taken back, from the words of a command that asks anyway.

The catalog proves what a command does. This package only suspects, so it adds hazards and can approve nothing.
`guess.py` and `inner.py` talk to the engine; the other modules are pure functions of words.
"""
