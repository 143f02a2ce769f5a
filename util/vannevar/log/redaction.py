"""What the log may keep of a call and of its verdict: no secret, heredoc body or line of a script."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import cached_property

from vannevar.masking import mask, parsed_secrets, secrets_in
from vannevar.model.effects import FILE_KINDS, Analysis
from vannevar.model.verdict import Finding, Fix
from vannevar.policy.wording import DESCRIPTIONS, one_line

TEXT_CHARACTERS = 4_000
CUT = " \u2026"  # ends a text that was longer than that
_PART_CHARACTERS = 200
# Looser than the shell's own grammar, so that it also finds a heredoc inside quotes or in text that does not parse.
_HEREDOC = re.compile(r"""(?<!<)<<(?!<)(-?)[ \t]*((?:'[^'\n]{0,80}'|"[^"\n]{0,80}"|\\.|[^\s;&|<>()\\]){1,200})""")
_WORD = re.compile(r"\w+")
_LINKING_WORDS = frozenset("a an and at be can for from has in is it not of on only or that the to which with".split())
_PLAIN_DESCRIPTIONS = {
    kind.value: f"{text} a file" if kind in FILE_KINDS else text for kind, text in DESCRIPTIONS.items()
}


def without_heredocs(command: str) -> str:
    """The command with a count of lines in place of each heredoc's body."""
    if "<<" not in command:
        return command
    kept = []
    lines = iter(command.split("\n"))
    for line in lines:
        kept.append(line)
        for dash, word in _HEREDOC.findall(line):
            delimiter = re.sub(r"""["'\\]""", "", word)
            count, closing = 0, []
            for body in lines:
                if (body.lstrip("\t") if dash else body) == delimiter:
                    closing = [body]
                    break
                count += 1
            if count:
                kept.append(f"({count} {'line' if count == 1 else 'lines'} not logged)")
            kept += closing
    return "\n".join(kept)


def redacted(text: str, known: Sequence[str] = ()) -> str:
    text = without_heredocs(text)
    if len(text) <= TEXT_CHARACTERS:
        return mask(text, known)
    # Half a token would not be recognised as one, so the cut falls between words.
    end = max(text.rfind(space, 0, TEXT_CHARACTERS) for space in " \n")
    return mask(text[: max(end, 0)], known) + CUT


class RedactedCall:
    def __init__(self, texts: Mapping[str, str], is_shell: bool, analysis: Analysis) -> None:
        self._original = "\n".join(texts.values())
        self._known = parsed_secrets(analysis, self._original)
        self.texts = {name: redacted(text, self._known) for name, text in texts.items()}
        self.is_exact = self.texts == texts
        self._is_shell = is_shell
        self._kept = "\n".join(self.texts.values())

    def cause(self, finding: Finding) -> dict[str, object]:
        """The finding, less each field that quotes what was left out of the call."""
        from_script = self._is_shell and finding.span != (0, 0) and finding.part not in self._original
        start, end = finding.span
        part = redacted(self._original[start:end] if from_script else finding.part, self._secrets)
        fix = finding.fix
        may_describe = not from_script and self._may_quote(finding.description)
        plain = _PLAIN_DESCRIPTIONS.get(finding.kind, "matches a rule")
        return {
            "kind": finding.kind,
            "decision": finding.decision,
            "part": one_line((part if self._may_quote(part) else self._kept).partition("\n")[0], _PART_CHARACTERS),
            "description": one_line(finding.description) if may_describe else plain,
            "path": finding.path if finding.path and not from_script and self._may_quote(finding.path) else None,
            "rule": redacted(finding.rule, self._known),
            "source": finding.source,
            "fix": fix._asdict() if fix and self._may_offer(fix, from_script) else None,
        }

    def _may_offer(self, fix: Fix, from_script: bool) -> bool:
        if fix.key == "allowEffects":
            return True
        if fix.key == "allowLibraries":  # of a heredoc, `allow --last` needs this one word
            return mask(fix.value, self._secrets) == fix.value
        return self._may_quote(fix.value) and (not from_script or _words(fix.value) <= _words(self._kept))

    @cached_property
    def _withheld(self) -> set[str]:
        return set() if self.is_exact else _words(self._original) - _words(self._kept) - _LINKING_WORDS

    @cached_property
    def _secrets(self) -> list[str]:
        if self.is_exact:
            return self._known
        return [*self._known, *secrets_in(without_heredocs(self._original)[:TEXT_CHARACTERS])]

    def _may_quote(self, text: str) -> bool:
        if len(text) > TEXT_CHARACTERS or not self._withheld.isdisjoint(_words(text)):
            return False
        return mask(text, self._secrets) == text


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text))
