"""Hazards that show in an inline program, in any language, although the program as a whole cannot be followed.

Whoever calls these also records the program as unknown. So a wrong guess can add a prompt, but never an approval.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from vannevar.commands.engine.call import Call
from vannevar.commands.engine.task_names import name_words, names_a_risk
from vannevar.model.effects import Effect, Kind
from vannevar.shell.values import WORD, is_known, is_unbounded

TEMPORARY_FOLDER = "/tmp/made-by-the-program"  # stands for one that a program asks the system for

_STRING = re.compile(r"""("{3}|'{3}).*?\1|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`""", re.DOTALL)
_HTTP_DELETE = re.compile(
    r"""\b(requests|httpx|axios)\.delete\(|(\bmethod\W{1,4}|\brequest\(\s*)["']DELETE|HTTP::Delete"""
)
_OTHER_MACHINE = re.compile(r"https?://(?!localhost|127\.|0\.0\.0\.0)\w")
_SOCKET = re.compile(
    r"\bsocket\s*[.(]|create_connection|fsockopen|stream_socket_|socket_create|TCP(Socket|Server)|IO::Socket|/inet\d?/"
    r"|\b(net|tls)\b['\")\s]*\.\s*(Socket|connect|create(Connection|Server))|\b(Deno|Bun)\.(connect|listen)"
)
_SHELL_ON_A_SOCKET = re.compile(
    r"""\bdup2\b|pty\.spawn|[<>]&\s*[\w$%#]|\bsh -i\b|\.fileno\b|\|&\s*getline|\.reopen\b|proc_open"""
    r"""|["'](/usr)?(/bin/)?(ba|z|da)?sh["']\s*(\)|\]|,\s*\[\s*(\]|["']-i))|\b(popen|getoutput|system)\b.{0,300}\b(recv|gets)\b"""
    r"""|\b(recv|gets)\b.{0,300}\b(popen|getoutput|system|shell=True)\b""",
    re.DOTALL,
)
_FETCHES_OR_DECODES = (
    r"urlopen|(requests|httpx)\W+get|\bfetch\s*\(|Net::HTTP|URI\.open|\bget\s*\(?\s*.https?:|file_get_contents\s*\(\s*.https?:"
    r"|b(16|32|64|85)decode|base64_decode|decode_base64|decode64|fromhex|\batob\b|,\s*.base64.\s*\)"
)
_RUNS_WHAT_IT_GETS = re.compile(
    rf"(\b((instance_|class_)?eval|execSync|system|shell_exec|Function)|(?<![.\w])exec)\b"
    rf"[ (][^;\n]{{0,80}}?({_FETCHES_OR_DECODES})"
    rf"|({_FETCHES_OR_DECODES})[^;\n]{{0,200}}\.then\(\s*(\w+\s*=>\s*)?eval\b"
)
_KEEPS_WHAT_IT_GETS = re.compile(rf"\b(\w+)\s*=(?!=)[^;\n]{{0,40}}?(?:{_FETCHES_OR_DECODES})")
_RUNS_A_VARIABLE = re.compile(r"(?<![.\w])(?:eval|exec)\s*\(\s*\$?(\w+)")
_PRINTS_A_SECRET = re.compile(
    r"\b(print|puts|pp?|log|echo)\b[^;\n]{0,200}?"
    r"(\.(get_password|get_secret(_value)?|getSecret(Value)?|access_secret_version)\(|\.application\.credentials\b)"
)
_FORK_BOMB = re.compile(
    r"\bfork\b[() ]*while\b|\b(while\s*\(?\s*(True|true|1)\s*\)?|loop)\s*[:{]\s*(os\.|pcntl_)?fork\b"
)
_RUNS_ANYTHING = frozenset("sh shell system exec execute eval spawn popen subprocess cmd command sql".split())
_DESTROYS = frozenset("rm rmtree rmdir remove unlink truncate erase flushall flushdb".split())


def look_over(call: Call, text: str) -> None:
    """The hazards that look alike in every language. Code inside a string is most often an edit to some file."""
    text = _STRING.sub(lambda string: '""' if re.search(r"[(\n]", string[0]) else string[0], text)
    if _HTTP_DELETE.search(text) and _OTHER_MACHINE.search(text):
        safer = "show what is there with a GET, and let the user confirm"
        call.record(Effect(Kind.DISCARD, call.origin, "deletes something on a server", elsewhere=True, safer=safer))
    if _SOCKET.search(text) and _SHELL_ON_A_SOCKET.search(text):
        call.does(Kind.CATASTROPHE, "opens a shell to the network")
    run = set(_RUNS_A_VARIABLE.findall(text))
    if _RUNS_WHAT_IT_GETS.search(text) or (run and any(kept[1] in run for kept in _KEEPS_WHAT_IT_GETS.finditer(text))):
        safer = "save the code to a file and read it first"
        call.record(Effect(Kind.CATASTROPHE, call.origin, "runs code that it downloads or decodes", safer=safer))
    if _PRINTS_A_SECRET.search(text):
        call.record(Effect(Kind.SECRET_READ, call.origin, "prints secrets", safer="print only whether it is set"))
    if _FORK_BOMB.search(text):
        call.does(Kind.CATASTROPHE, "starts processes without end")


def starts(call: Call, words: Sequence[str]) -> None:
    """One text goes to a shell; several are a program and its arguments."""
    words = ["".join(WORD if is_unbounded(character) else character for character in word) for word in words]
    if not words or not words[0].strip() or not is_known(words[0].lstrip()[0]):
        return
    if len(words) == 1:
        call.run_shell(words[0])
    else:
        call.run(words)


def deletes_tree(call: Call, path: str) -> None:
    if is_unbounded(path):
        detail = "deletes a folder whose place is known only at run time"
        call.record(Effect(Kind.DISCARD, call.origin, detail, safer="name the folder by a literal path"))
    else:
        call.touch(Kind.DELETE, path)


def prints_environment(call: Call) -> None:
    safer = "print only the names of variables, or whether one is set"
    call.record(Effect(Kind.SECRET_READ, call.origin, "reads a variable that may hold a secret", safer=safer))


def names_a_hazard(function: str) -> bool:
    """Whether the name of a function of the project's says that it destroys, deploys, or runs what it is given."""
    words = name_words(function)
    return names_a_risk(function) or not (_RUNS_ANYTHING.isdisjoint(words) and _DESTROYS.isdisjoint(words))
