"""From the text of an inline program to its effects."""

from __future__ import annotations

from vannevar.commands.engine.call import Call
from vannevar.commands.languages import Unreadable
from vannevar.commands.languages.scripting.hazards import look_for_hazards
from vannevar.commands.languages.scripting.own_code import own_files
from vannevar.commands.languages.scripting.tokens import Language
from vannevar.model.effects import Kind
from vannevar.shell.values import sampled, shown


def judge(call: Call, text: str, language: Language, prints_its_value: bool) -> None:
    look_for_hazards(call, sampled(text) or text, language, prints_its_value)
    program = call.program_text(text)
    if program is None:
        return
    if language not in ("JavaScript", "Ruby"):
        call.unknown(f"runs inline {language} that cannot be followed")
        return
    try:
        files = own_files(call, program, language)
    except Unreadable as error:
        call.unknown(f"runs inline {language} that {shown(str(error))}")
    else:
        does = f"uses the project's {', '.join(dict.fromkeys(files))}" if files else "reads and computes"
        call.does(Kind.RUN_PROJECT, f"runs inline {language} that {does}")
