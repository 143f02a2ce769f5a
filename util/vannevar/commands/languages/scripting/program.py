"""From the text of an inline program to its effects."""

from __future__ import annotations

from itertools import islice

from vannevar.commands.engine.call import Call
from vannevar.commands.languages import Unreadable
from vannevar.commands.languages.scripting import javascript, ruby
from vannevar.commands.languages.scripting.constants import with_constants
from vannevar.commands.languages.scripting.hazards import look_for_hazards
from vannevar.commands.languages.scripting.libraries import gather_uses
from vannevar.commands.languages.scripting.memory_database import without_memory_database
from vannevar.commands.languages.scripting.names import flattened
from vannevar.commands.languages.scripting.plain_uses import without_plain_uses
from vannevar.commands.languages.scripting.slashes import check_slashes
from vannevar.commands.languages.scripting.tokens import Language, tokenize
from vannevar.model.effects import Kind
from vannevar.shell.values import sampled, shown

_MOST_TOKENS = 2_000
_INTERPRETERS = ("node", "bun", "deno", "ruby")


def judge(call: Call, text: str, language: Language, prints_its_value: bool) -> None:
    look_for_hazards(call, sampled(text) or text, language, prints_its_value)
    program = call.program_text(text)
    if program is None:
        return
    if language not in ("JavaScript", "Ruby"):
        call.unknown(f"runs inline {language} that cannot be followed")
        return
    try:
        _follow(call, program, language)
    except Unreadable as error:
        call.unknown(f"runs inline {language} that {shown(str(error))}")


def _follow(call: Call, text: str, language: Language) -> None:
    """Raises Unreadable unless the program only reads, computes, and calls the project's own code or libraries."""
    tokens = tokenize(text, language)
    if language == "JavaScript" and len(tokens) <= _MOST_TOKENS:
        tokens = with_constants(tokens)
    tokens = list(islice(flattened(tokens, language), _MOST_TOKENS + 1))
    if len(tokens) > _MOST_TOKENS:
        raise Unreadable("is too long to follow")
    if not tokens:
        raise Unreadable("cannot be followed")
    check_slashes(tokens, language)
    names = {token.text for token in tokens if token.kind == "name"}
    if language == "JavaScript":
        tokens = without_memory_database(without_plain_uses(call, tokens))
        loaded = javascript.read(call, tokens)
    else:
        from vannevar.commands.languages.scripting.plain_ruby import without_plain_ruby  # it compiles Ruby's tokens

        ruby.check_text(text)
        tokens = without_plain_ruby(call, tokens)
        loaded = ruby.read(call, tokens)
    # The order of its steps is not followed, and neither is what a listing yields.
    if not loaded.is_empty and ("writeFileSync" in names or (language == "Ruby" and "write" in names)):
        raise Unreadable("both writes a file and loads code")
    if loaded.uses.packages and "readdirSync" in names:
        raise Unreadable("may hand a library the files of a folder")
    if loaded.uses.packages:
        gather_uses(call, tokens, language, loaded)
        loaded.uses.record(call, language)
    if loaded.files:
        texts = (token.text for token in tokens if token.kind in ("text", "template"))
        call.guess_paths(text for text in texts if text not in loaded.spellings)
        files = ", ".join(dict.fromkeys(loaded.files))
        call.does(Kind.RUN_PROJECT, f"runs inline {language} that uses the project's {files}")
    elif loaded.is_empty:
        call.does(Kind.RUN_PROJECT, f"runs inline {language} that reads and computes")
    elif call.name not in _INTERPRETERS:  # such as `rails runner`
        call.does(Kind.RUN_PROJECT, f"starts the project to run inline {language}")
