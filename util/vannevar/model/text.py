"""Users' text on its way to a terminal or a dialog."""


def printable(text: str) -> str:
    """One line in which every control character, line breaks included, is spelled out."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)
