"""The quick form of the parser oracle, and proof that it notices a broken scanner."""

import re
from pathlib import Path

import pytest

from oracles.parser_oracle import Oracle, generated, summary
from oracles.real_shells import SHELLS, RealShells
from support.bubblewrap import obstacle
from vannevar.shell import braces, expansion, scanner, words
from vannevar.shell.tree import EMPTY, Redirect

pytestmark = pytest.mark.skipif(bool(obstacle(*SHELLS)), reason=obstacle(*SHELLS) or "")


@pytest.fixture
def oracle(tmp_path):
    with RealShells(tmp_path) as shells:
        yield Oracle(shells)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_no_script_escapes(oracle, seed):
    for script in generated(400, seed):
        assert not (escapes := oracle.escapes(script)), (oracle.shrunk(script), escapes)
    assert oracle.tally["understood"] > 0.7 * oracle.tally["scripts"], summary(oracle.tally)
    assert all(oracle.tally[shell] > 0.8 * oracle.tally["understood"] for shell in SHELLS), summary(oracle.tally)


def test_no_corner_escapes(oracle):
    _, *lines = Path(__file__).with_name("corners.txt").read_text(encoding="utf-8").splitlines()
    assert not {line: escapes for line in lines if (escapes := oracle.escapes(line.replace("↵", "\n")))}
    assert oracle.tally["understood"] > 0.7 * len(lines)


def forgetting(method):
    """`method` scans as ever, and then loses the commands that it found."""
    return lambda *arguments: method(*arguments) and EMPTY


def changed(pattern, old, new):
    assert old in pattern.pattern
    return re.compile(pattern.pattern.replace(old, new), pattern.flags)


Scanner = scanner._Scanner
BREAKS = {
    "$( ) is skipped": (Scanner, "commands_until_parenthesis", forgetting(Scanner.commands_until_parenthesis)),
    "backticks are skipped": (Scanner, "commands_in", forgetting(Scanner.commands_in)),
    "a comment swallows the next line": (scanner, "_BLANKS", changed(scanner._BLANKS, r"#[^\n]*", r"#.*\n?.*")),
    "# ends a word": (words, "_PLAIN_WORD", changed(words._PLAIN_WORD, r"~]+(?=[", r"~#]+(?=[#")),
    "heredocs are not expanded": (words, "_HEREDOC_RUN", re.compile(r"(?s).+")),
    "double quotes hide expansions": (words, "_QUOTED_RUN", re.compile(r'[^\\"]+')),
    "$'..' keeps its escapes": (words, "_ansi_character", lambda escape: escape[0]),
    "wildcards are plain text": (words, "_EXPANDS", re.compile("[{~]")),
    "zsh's modifiers are plain text": (words, "_ZSH_SUFFIX", re.compile("(?!)")),
    ">> reads": (scanner, "Redirect", lambda number, operator, to: Redirect(number, operator.replace(">>", "<"), to)),
    "braces are plain text": (expansion, "expand_braces", lambda word: [word]),
    "a range is plain text": (braces, "_sequence", lambda items: None),
}


@pytest.mark.parametrize("name", BREAKS)
def test_a_broken_scanner_is_caught(oracle, monkeypatch, name):
    monkeypatch.setattr(*BREAKS[name])
    caught = next(filter(oracle.escapes, generated(3000, 1)), None)
    assert caught, summary(oracle.tally)
    monkeypatch.undo()
    assert not oracle.escapes(caught)
