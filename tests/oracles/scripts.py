"""A hypothesis strategy for shell scripts, from the grammar in scripts.txt, with the odd slip of the keyboard."""

import re
from pathlib import Path

from hypothesis import strategies as st

_MARKS = str.maketrans({"↵": "\n", "→": "\t", "␣": " ", "∅": ""})
_ALTERNATIVE = re.compile(r"(?:«([0-9]|rare)»)?(.*)")
_RULE = re.compile(r"«([a-z-]+)»")
_RARE = 0.25
_SLIPS = ("", "", "\\\n", "\\\n", " ", "\n", *"\\'\"`$#;&|(){}<>!=*~\t\r")


def _grammar():
    rules = {}
    for line in Path(__file__).with_name("scripts.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith(" "):
            weight, text = _ALTERNATIVE.fullmatch(line.strip()).groups("1")
            rules[next(reversed(rules))][text.translate(_MARKS)] = _RARE if weight == "rare" else int(weight)
        elif line and not line.startswith("#"):
            rules[line] = {}
    return {name: (list(weights), list(weights.values())) for name, weights in rules.items()}


_GRAMMAR = _grammar()


def _expanded(random, rule, depth):
    """With depth, ever more choices fall on the simplest alternative, so that the script ends."""
    alternatives, weights = _GRAMMAR[rule]
    text = alternatives[0] if random.random() < (depth - 4) / 8 else random.choices(alternatives, weights)[0]
    return _RULE.sub(lambda inner: _expanded(random, inner[1], depth + 1), text)


def _script(random):
    script = _expanded(random, "script", 0)
    if random.random() < 0.15:
        at = random.randrange(script.index("\n"), len(script))
        script = script[:at] + random.choice(_SLIPS) + script[at + random.randrange(2) :]
    return script


# Drawing each choice from hypothesis would cost more than running the script. The oracle shrinks the text instead.
scripts = st.randoms(use_true_random=True).map(_script)
