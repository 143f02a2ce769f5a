"""Commands that report on the machine, its users and its programs."""

from __future__ import annotations

import re

from vannevar.commands.catalog.shared.handlers import printing
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.model.effects import Kind
from vannevar.shell.values import NAME, NUMBER, SILENT, Stream, is_known

_READ = Kind.MACHINE_READ
_A_NUMBER, _A_NAME = Stream.line(NUMBER), Stream.line(NAME)
_COUNTS = re.compile(r"hw\.(ncpu|(logical|physical|active)cpu(_max)?|memsize)|_?NPROCESSORS_(ONLN|CONF)|PAGE_?SIZE")


def _system_name(call: Call) -> None:
    if len(call.match.given) <= 1:
        printing(_A_NAME, "-s", "-m", "-r", "-n", "-p")(call)


def _identity(call: Call) -> None:
    if call.has("-u", "-g") and len(call.operands) <= 1:
        call.output = _A_NAME if call.has("-n") else _A_NUMBER


def _host_name(call: Call) -> None:
    if call.operands:
        call.does(Kind.PRIVILEGE, "renames the machine")
    printing(_A_NAME, "-s", "-f")(call)


def _architecture(call: Call) -> None:
    call.output = call.run(call.operands) if call.operands else _A_NAME


def _count(call: Call) -> None:
    if len(call.operands) == 1 and _COUNTS.fullmatch(call.operands[0]) and (call.name == "getconf" or call.has("-n")):
        call.output = _A_NUMBER


def _kernel_setting(call: Call) -> None:
    if any("=" in word or not is_known(word) for word in call.operands):
        call.does(Kind.PRIVILEGE, "changes a setting of the kernel")
    _count(call)


def _terminal(call: Call) -> None:
    if call.operands in (["cols"], ["lines"], ["colors"]):
        call.output = _A_NUMBER


def _remember(call: Call) -> None:
    for word in call.operands:
        if "=" in word or not is_known(word):  # zsh's spelling of -p
            call.unknown("may change what a name runs", word)


def _manual(call: Call) -> None:
    call.use("read", *(page for page in call.operands if "/" in page or call.has("-l") or not is_known(page)))


def _power(call: Call) -> None:
    if call.match.rest[:1] == ("-g",) and len(call.match.rest) <= 2:
        call.effect = _READ


def _database(call: Call) -> None:
    name = call.operands[0] if call.operands else ""
    if "shadow" in name or not is_known(name):
        call.effect = Kind.SECRET_READ
    elif "hosts" in name and call.operands[1:] not in ([], ["localhost"]):
        call.effect = Kind.REMOTE_READ


command(
    "uptime|free|vm_stat|vmstat|iostat|mpstat|nfsstat|hostinfo|pagesize|hostid|lsmod|kextstat",
    _READ,
    flags="-*",
    operands="text*",
    help="--help --version",
)
command(
    "groups|tty|locale|cal|ncal|sw_vers|lsb_release|systemd-detect-virt",
    _READ,
    flags="-*",
    operands="text*",
    help="--help --version",
)
command("df", _READ, flags="-*", operands="text*", help="--help --version")
command("which|type|whereis|whence|where", _READ, flags="-*", operands="text*", help="--help --version")
command("ulimit", _READ, flags="-*", operands="text*", help="--help --version")
command(
    "whoami|logname",
    _READ,
    help="--help --version",
    prints=_A_NAME,
    examples={"cat docs/$(whoami).log": "machine-read, read docs/x.log"},
)
command("nproc", _READ, flags="--all --ignore=", help="--help --version", prints=_A_NUMBER)
command("clear", _READ, flags="-x", help="--help --version")
command("sync", _READ, help="--help --version", prints=SILENT)
command(
    "uuidgen",
    _READ,
    flags="-r|--random -t|--time",
    help="--help --version",
    then=printing(_A_NAME, "-r", "-t"),
    examples={"uuidgen": "machine-read"},
)
command(
    "uname",
    _READ,
    flags="-a|--all -s|--kernel-name -n|--nodename -r|--kernel-release -v|--kernel-version -m|--machine "
    "-p|--processor -i|--hardware-platform -o|--operating-system",
    operands="text*",
    inert=True,
    help="--help --version",
    then=_system_name,
    examples={"uname -sm": "machine-read"},
)
command(
    "id",
    _READ,
    flags="-u|--user -g|--group -G|--groups -n|--name -r|--real -Z|--context -FpPa",
    operands="text*",
    inert=True,
    help="--help --version",
    then=_identity,
    examples={"id -un": "machine-read"},
)
command(
    "hostname",
    _READ,
    flags="-s|--short -f|--fqdn|--long -d|--domain -i|--ip-address -I|--all-ip-addresses -A|--all-fqdns -a|--alias",
    operands="text*",
    help="--help --version",
    then=_host_name,
    examples={"hostname -I": "machine-read", "hostname other": "machine-read, privilege"},
)
command(
    "arch",
    _READ,
    flags="-arm64 -arm64e -x86_64 -i386 -32 -64",
    operands="own*",
    syntax="long",
    options_first=True,
    help="--help --version",
    then=_architecture,
    examples={"arch": "machine-read", "arch -arm64 rm a": "machine-read, delete a"},
)
command(
    "getconf",
    _READ,
    flags="-a -v=",
    operands="text*",
    inert=True,
    help="--help --version",
    then=_count,
    examples={"getconf _NPROCESSORS_ONLN": "machine-read"},
)
command(
    "sysctl",
    _READ,
    flags="-a|-A|--all -n|--values -N|--names -e|--ignore -b|--binary -q|--quiet -dhiox -r|--pattern=",
    options={
        "-w|--write": "adds privilege",
        "-p|-f|--load": "text?, adds privilege",
        "--system": "adds privilege",
    },
    operands="text*",
    help="--help --version",
    then=_kernel_setting,
    examples={"sysctl -n hw.ncpu": "machine-read", "sysctl vm.swappiness=1": "machine-read, privilege"},
)
command(
    "tput",
    _READ,
    flags="-T= -x",
    operands="text*",
    inert=True,
    help="--help --version",
    then=_terminal,
    examples={"tput cols": "machine-read"},
)
command(
    "hash|rehash",
    _READ,
    flags="-rlt",
    options={"-p": "program"},
    operands="text*",
    help="--help --version",
    then=_remember,
    examples={"hash -r": "machine-read", "hash ls=a": "machine-read, unknown"},
)
command(
    "man",
    _READ,
    flags="-a|--all -k|--apropos -f|--whatis -K|--global-apropos -w|--where|--path -l|--local-file -s|-S|--sections= "
    "-L|--locale= --nh --nj",
    options={
        "-P|--pager": "program",
        "-H|--html": "text?, adds unknown",
        "-C|--config-file": "program",
    },
    operands="text*",
    help="--help --version",
    then=_manual,
    examples={
        "man 1 ls": "machine-read",
        "man ./a.1": "machine-read, read a.1",
        "man -P less ls": "machine-read, unknown",
    },
)
command(
    "getent",
    _READ,
    operands="text*",
    help="--help --version",
    then=_database,
    examples={
        "getent group": "machine-read",
        "getent shadow": "secret-read",
        "getent hosts example.com": "remote-read",
    },
)
command(
    "who",
    _READ,
    flags="-abdHlmqrsTu",
    operands="read?",
    help="--help --version",
    examples={"who a": "machine-read, read a"},
)
command("who am", _READ, operands="text")
command("w|last", _READ, flags="-abdhHilmqrsTuxF -n= -NUM", operands="text*", help="--help --version")
command("lsblk|lsmem|lsns", _READ, flags="-*", operands="text*", help="--help --version")
command(
    "lscpu",
    _READ,
    flags="-abBcJxy --json --all --bytes -e|--extended=? -p|--parse=? -C|--caches=?",
    operands="text*",
    help="--help --version",
)
command("lsusb|lspci", _READ, flags="-bDkmntv -d= -s=", help="--help --version")
command(
    "findmnt",
    _READ,
    flags="-AabcDefiJklmnPRrsuUv --json --list --noheadings --real --df -o|--output= -O|--options= -t|--types= "
    "-T|--target= -S|--source= -M|--mountpoint=",
    operands="text*",
    help="--help --version",
)
command(
    "dmesg",
    _READ,
    flags="-T|--ctime -H|--human -k|--kernel -x|--decode -t|--notime -e|--reltime -w|--follow -l|--level= --since= "
    "--until= -J|--json -P|--nopager -r|--raw -W|--follow-new -f|--facility= --time-format= --color=?",
    options={
        "-c|--read-clear": "adds privilege",
        "-C|--clear": "adds privilege",
    },
    help="--help --version",
)
command(
    "nvidia-smi",
    _READ,
    flags="-L|--list-gpus -q|--query -x|--xml-format -i|--id= -d|--display= -l|--loop= --format= --query-*",
    options={
        "-f|--filename": "write",
        "-pm|--persistence-mode": "text, adds privilege",
        "-pl|--power-limit": "text, adds privilege",
        "-r|--gpu-reset": "adds privilege",
    },
    syntax="long",
    help="--help --version",
    examples={"nvidia-smi -pl 100": "machine-read, privilege"},
)
command("nvidia-smi topo", _READ, flags="-m|--matrix")
command(
    "system_profiler",
    _READ,
    flags="-json -xml -detailLevel= -listDataTypes -timeout=",
    operands="text*",
    syntax="long",
    help="--help --version",
)
command("ioreg", _READ, flags="-ablrtx -c= -d= -k= -n= -p= -w=", help="--help --version")
command(
    "fc-list|fc-match",
    _READ,
    flags="-v|--verbose -s|--sort -a|--all -f|--format=",
    operands="text*",
    help="--help --version",
)
command("stty", _READ, flags="-a|--all -g|--save", help="--help --version")
command("stty size", _READ)
command("memory_pressure", _READ, flags="-Q", help="--help --version")
command(
    "pmset",
    Kind.PRIVILEGE,
    flags="-*",
    operands="text*",
    help="--help --version",
    then=_power,
    examples={"pmset -g batt": "machine-read", "pmset sleep 0": "privilege"},
)
command(
    "whatis|apropos",
    _READ,
    flags="-a|--and -d|--debug -e|--exact -l|--long -r|--regex -v|--verbose -w|--wildcard -s|--sections|--section= "
    "-L|--locale=",
    options={
        "-C|--config-file": "read",  # it prints each line that it does not understand
        "-M|--manpath": "list",
    },
    operands="text*",
    help="--help --version",
)
command("users", _READ, operands="read?", help="--help --version")
