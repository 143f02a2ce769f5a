"""Commands that list processes, or signal them."""

from __future__ import annotations

import re

from vannevar.commands.catalog.shared.handlers import printing
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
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
_SELECTORS = OptionList(
    flags="-f|--full -x|--exact -i|--ignore-case -n|--newest -o|--oldest -v|--inverse -u|--euid= -U|--uid= "
    "-g|--pgroup= -G|--group= -P|--parent= -s|--session= -t|--terminal= -O|--older= -r|--runstates= "
    "-A|--ignore-ancestors -c|--count",
    options={"-F|--pidfile": "read"},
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
    as_bsd = bare if _PS_UNIX_FLAGS.issuperset(dashed) else bare + dashed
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
    elif words[-1:] == ["0"]:
        call.does(Kind.CATASTROPHE, "signals its whole process group, which may hold the agent")


command(
    "ps",
    _READ,
    flags="-*",
    operands="own*",
    help="--help --version",
    then=_process_status,
    examples={
        "ps aux --sort -rss": "machine-read",
        "ps -eo pid,user,etime": "machine-read",
        "ps eww 1": "machine-read, secret-read",
        "ps -Ef": "machine-read, secret-read",
    },
)
command(
    "pgrep",
    _READ,
    include=[_SELECTORS],
    flags="-l|--list-name -a|--list-full -d|--delimiter= -w|--lightweight -q",
    operands="text*",
    help="--help --version",
    then=printing(_IDS, "-f", "-x", "-i", "-n", "-o", "-v", "-u", "-U", "-g", "-G", "-P", "-c"),
    examples={"pgrep -fl node": "machine-read"},
)
command(
    "pidof",
    _READ,
    flags="-sxqc -o=",
    operands="text*",
    inert=True,
    help="--help --version",
    then=printing(_IDS, "-s", "-x", "-o"),
    examples={"pidof node": "machine-read"},
)
command(
    "pstree|pidstat|pwdx",
    _READ,
    flags="-aAcdghlnprsStTuUw --arguments --ascii --long --show-pids --show-parents --hide-threads",
    operands="text*",
    help="--help --version",
)
command(
    "top",
    _READ,
    flags="-bcHiS1FR -E= -e= -n= -d= -p= -u= -U= -o= -O= -l= -s= -w=? -stats|--stats= -pid|--pid=",
    operands="text*",
    help="--help --version",
)
command(
    "lsof",
    _READ,
    flags="-abEhlMnNOPQRtUvVwX -K=? -S=? -x=? -f=? -i=? -s=? -F=? -g=? -r=? -T=? -L=? -o=? -p= -c= -u= -d=",
    operands="text*",
    inert=True,
    help="--help --version",
    then=_open_files,
    examples={"lsof -nP -iTCP:80 -sTCP:LISTEN": "machine-read", "lsof -ti :3000 | xargs kill": "machine-read, process"},
)
command(
    "jobs",
    _READ,
    flags="-lprsn",
    operands="text*",
    help="--help --version",
    then=_jobs,
    examples={"jobs -l": "machine-read"},
)
command(
    "kill",
    Kind.PROCESS,
    flags="-*",
    operands="text*",
    inert=True,
    help="--help --version",
    then=_kill,
    examples={"kill -9 12": "process", "kill -0 12": "machine-read", "kill -9 -1": "process, catastrophe"},
)
command(
    "pkill|killall|disown|renice|bg|fg",
    Kind.PROCESS,
    flags="-*",
    operands="text*",
    inert=True,
    help="--help --version",
)
command(
    "fuser",
    _READ,
    flags="-v|--verbose -u|--user -m|--mount -a|--all -s|--silent -n|--namespace= -46cf -NUM -TERM|--TERM -KILL|--KILL",
    options={"-k|--kill": "becomes process"},
    operands="text*",
    help="--help --version",
    examples={"fuser -k 3000/tcp": "process"},
)
