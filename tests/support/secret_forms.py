"""Commands that hold a password, as people and manuals write them. `@@` stands for it."""

from pathlib import Path

PASSWORDS = ("plantedxyzzy", "482913", "Xy7!k-Q.z")  # none has a shape that gives it away


def forms(password):
    return Path(__file__).with_suffix(".txt").read_text().replace("@@", password).splitlines()
