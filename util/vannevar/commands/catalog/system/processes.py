"""Commands that list processes, or signal them."""

from __future__ import annotations

import re

from vannevar.commands.catalog.shared.verbs import printing, verbs
from vannevar.commands.engine.call import Call
from vannevar.model.effects import Kind
from vannevar.shell.values import NUMBER, Stream, is_known, is_number

_READ = Kind.MACHINE_READ
_IDS = Stream((NUMBER,))
_PS_LONG_VALUES = frozenset(
    "--sort --format --pid --ppid --user --User --group --Group --sid --tty --cols --width".split()
)
_PS_DASHED = re.compile(r"-([^oOpCGgUtsq]*)(.?)(.*)", re.DOTALL)
_PS_BARE = re.compile(r"([^oOpUtkq]*)(.?)(.*)", re.DOTALL)
_PS_UNIX_FLAGS = frozenset("AacdefFHjlLmMNPTwyZ")
_SELECTORS = (
    "-f|--full -x|--exact -i|--ignore-case -n|--newest -o|--oldest -v|--inverse -u|--euid= -U|--uid= -g|--pgroup= "
    "-G|--group= -P|--parent= -s|--session= -t|--terminal= -O|--older= -r|--runstates= -F|--pidfile=read "
    "-A|--ignore-ancestors -c|--count"
)


def _process_status(call: Call) -> None:
    dashed = bare = ""
    words = iter(call.match.rest)
    for word in words:
        letters = (_PS_DASHED if word.startswith("-") else _PS_BARE).fullmatch(word)
        assert letters
        if word.startswith("--"):
            takes_next = word in _PS_LONG_VALUES
        elif word.startswith("-"):
            dashed += letters[1]
            takes_next = not letters[3] and bool(letters[2] or word in ("-u", "-fu"))
        else:
            bare += letters[1]
            takes_next = not letters[3] and bool(letters[2])
        if takes_next:
            next(words, None)
    # procps reads all the dashed letters the BSD way when one of them makes no sense otherwise: `ps -axe`.
    as_bsd = bare + dashed * (not _PS_UNIX_FLAGS.issuperset(dashed))
    is_vague = not is_known((dashed + bare).replace(NUMBER, ""))
    if "e" in as_bsd or "E" in dashed or is_vague or re.search(r"\benv(iron)?\b", " ".join(call.match.rest)):
        call.does(Kind.SECRET_READ, "prints the environment of processes")


def _open_files(call: Call) -> None:
    if call.has("-t"):
        call.output = _IDS


def _jobs(call: Call) -> None:
    if call.has("-p") and not call.has("-l"):
        call.output = _IDS


def _kill(call: Call) -> None:
    words = list(call.match.rest)
    probe = next((start for start in (["-0"], ["-s", "0"]) if words[: len(start)] == start), [])
    targets = words[len(probe) :]
    if words[:1] in (["-l"], ["-L"]) or (probe and all(is_number(w) and w[:1] != "-" for w in targets)):
        call.effect = _READ
    elif "-1" in words[1:] or words[-1:] == ["1"]:
        call.does(Kind.CATASTROPHE, "signals every process, or the first one")


verbs(
    "ps",
    _READ,
    "-*",
    "own*",
    then=_process_status,
    examples={
        "aux --sort -rss": "machine-read",
        "-eo pid,user,etime": "machine-read",
        "eww 1": "machine-read, secret-read",
        "-Ef": "machine-read, secret-read",
    },
)
verbs(
    "pgrep",
    _READ,
    f"{_SELECTORS} -l|--list-name -a|--list-full -d|--delimiter= -w|--lightweight -q",
    then=printing(_IDS, "-f", "-x", "-i", "-n", "-o", "-v", "-u", "-U", "-g", "-G", "-P", "-c"),
    examples={"-fl node": "machine-read"},
)
verbs("pidof", _READ, "-sxqc -o=", then=printing(_IDS, "-s", "-x", "-o"), inert=True, examples={"node": "machine-read"})
verbs(
    "pstree|pidstat|pwdx",
    _READ,
    "-aAcdghlnprsStTuUw --arguments --ascii --long --show-pids --show-parents --hide-threads",
    examples={"-p 1": "machine-read"},
)
verbs(
    "top",
    _READ,
    "-bcHiS1FR -E= -e= -n= -d= -p= -u= -U= -o= -O= -l= -s= -w=? -stats|--stats= -pid|--pid=",
    examples={"-bn1": "machine-read", "-l 1 -stats pid": "machine-read"},
)
verbs(
    "lsof",
    _READ,
    "-abEhlMnNOPQRtUvVwX -K=? -S=? -x=? -f=? -i=? -s=? -F=? -g=? -r=? -T=? -L=? -o=? -p= -c= -u= -d=",
    then=_open_files,
    inert=True,
    examples={"-nP -iTCP:80 -sTCP:LISTEN": "machine-read", "-ti :3000 | xargs kill": "machine-read, process"},
)
verbs("jobs", _READ, "-lprsn", then=_jobs, examples={"-l": "machine-read"})
verbs(
    "kill",
    Kind.PROCESS,
    "-*",
    then=_kill,
    inert=True,
    examples={"-9 12": "process", "-0 12": "machine-read", "-9 -1": "process, catastrophe"},
)
verbs("pkill|killall|disown|renice|bg|fg", Kind.PROCESS, "-*", inert=True, examples={"-9 -f node": "process"})
verbs(
    "fuser",
    _READ,
    "-k|--kill>process -v|--verbose -u|--user -m|--mount -a|--all -s|--silent -n|--namespace= -46cf "
    "-NUM -TERM|--TERM -KILL|--KILL",
    examples={"3000/tcp": "machine-read", "-k 3000/tcp": "process"},
)
