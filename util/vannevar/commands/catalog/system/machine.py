"""Commands that report on the machine, its users and its programs."""

from __future__ import annotations

import re

from vannevar.commands.catalog.shared.verbs import printing, verbs
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.model.effects import Kind
from vannevar.shell.values import NAME, NUMBER, SILENT, Stream, is_known

_READ = Kind.MACHINE_READ
_A_NUMBER, _A_NAME = Stream.line(NUMBER), Stream.line(NAME)
_COUNTS = re.compile(r"hw\.(ncpu|(logical|physical|active)cpu(_max)?|memsize)|_?NPROCESSORS_(ONLN|CONF)|PAGE_?SIZE")


def _reports(names: str, example: str = "") -> None:
    """For programs that no argument turns into anything else."""
    verbs(names, _READ, "-*", examples={example: "machine-read"})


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


_reports("uptime|free|vm_stat|vmstat|iostat|mpstat|nfsstat|hostinfo|pagesize|hostid|lsmod|kextstat")
_reports("groups|users|tty|locale|cal|ncal|sw_vers|lsb_release|systemd-detect-virt")
_reports("df", "-h /")
_reports("which|type|whereis|whence|where|whatis|apropos", "-a python")
_reports("ulimit", "-n")
command("whoami|logname", _READ, prints=_A_NAME, examples={"cat docs/$(whoami).log": "machine-read, read docs/x.log"})
command("nproc", _READ, options="--all --ignore=", prints=_A_NUMBER, examples={"nproc --all": "machine-read"})
command("clear", _READ, options="-x", examples={"clear": "machine-read"})
command("sync", _READ, prints=SILENT, examples={"sync": "machine-read"})
verbs("uuidgen", _READ, "-r|--random -t|--time", "", then=printing(_A_NAME, "-r", "-t"), examples={"": "machine-read"})
verbs(
    "uname",
    _READ,
    "-a|--all -s|--kernel-name -n|--nodename -r|--kernel-release -v|--kernel-version -m|--machine -p|--processor "
    "-i|--hardware-platform -o|--operating-system",
    then=_system_name,
    inert=True,
    examples={"-sm": "machine-read"},
)
verbs(
    "id",
    _READ,
    "-u|--user -g|--group -G|--groups -n|--name -r|--real -Z|--context -FpPa",
    then=_identity,
    inert=True,
    examples={"-un": "machine-read"},
)
verbs(
    "hostname",
    _READ,
    "-s|--short -f|--fqdn|--long -d|--domain -i|--ip-address -I|--all-ip-addresses -A|--all-fqdns -a|--alias",
    then=_host_name,
    examples={"-I": "machine-read", "other": "machine-read, privilege"},
)
command(
    "arch",
    _READ,
    options="-arm64 -arm64e -x86_64 -i386 -32 -64",
    operands="own*",
    syntax="long",
    options_first=True,
    then=_architecture,
    examples={"arch": "machine-read", "arch -arm64 rm a": "machine-read, delete a"},
)
verbs("getconf", _READ, "-a -v=", then=_count, inert=True, examples={"_NPROCESSORS_ONLN": "machine-read"})
verbs(
    "sysctl",
    _READ,
    "-a|-A|--all -n|--values -N|--names -e|--ignore -b|--binary -q|--quiet -dhiox -r|--pattern= "
    "-w|--write!privilege -p|-f|--load=?!privilege --system!privilege",
    then=_kernel_setting,
    examples={"-n hw.ncpu": "machine-read", "vm.swappiness=1": "machine-read, privilege"},
)
verbs("tput", _READ, "-T= -x", then=_terminal, inert=True, examples={"cols": "machine-read"})
verbs(
    "hash|rehash",
    _READ,
    "-rlt -p=program",
    then=_remember,
    examples={"-r": "machine-read", "ls=a": "machine-read, unknown"},
)
verbs(
    "man",
    _READ,
    "-a|--all -k|--apropos -f|--whatis -K|--global-apropos -w|--where|--path -l|--local-file "
    "-s|-S|--sections= -L|--locale= --nh --nj "
    "-P|--pager=program -H|--html=?!unknown -C|--config-file=program",
    then=_manual,
    examples={"1 ls": "machine-read", "./a.1": "machine-read, read a.1", "-P less ls": "machine-read, unknown"},
)
verbs(
    "getent",
    _READ,
    then=_database,
    examples={"group": "machine-read", "shadow": "secret-read", "hosts example.com": "remote-read"},
)
verbs("who", _READ, "-abdHlmqrsTu", "read?", examples={"-b": "machine-read", "a": "machine-read, read a"})
verbs("who am", _READ, "", "text", examples={"i": "machine-read"})
verbs("w|last", _READ, "-abdhHilmqrsTuxF -n= -NUM", examples={"": "machine-read"})
_reports("lsblk|lsmem|lsns", "-o NAME")
verbs(
    "lscpu",
    _READ,
    "-abBcJxy --json --all --bytes -e|--extended=? -p|--parse=? -C|--caches=?",
    examples={"": "machine-read"},
)
verbs("lsusb|lspci", _READ, "-bDkmntv -d= -s=", "", examples={"-v": "machine-read"})
verbs(
    "findmnt",
    _READ,
    "-AabcDefiJklmnPRrsuUv --json --list --noheadings --real --df -o|--output= -O|--options= -t|--types= -T|--target= "
    "-S|--source= -M|--mountpoint=",
    examples={"-T .": "machine-read"},
)
verbs(
    "dmesg",
    _READ,
    "-T|--ctime -H|--human -k|--kernel -x|--decode -t|--notime -e|--reltime -w|--follow -l|--level= --since= --until= "
    "-J|--json -P|--nopager -r|--raw -W|--follow-new -f|--facility= --time-format= --color=? "
    "-c|--read-clear!privilege -C|--clear!privilege",
    "",
    examples={"-T": "machine-read"},
)
command(
    "nvidia-smi",
    _READ,
    syntax="long",
    options="-L|--list-gpus -q|--query -x|--xml-format -i|--id= -d|--display= -l|--loop= --format= --query-* "
    "-f|--filename=write -pm|--persistence-mode=!privilege -pl|--power-limit=!privilege -r|--gpu-reset!privilege",
    examples={
        "nvidia-smi --query-gpu=name --format=csv": "machine-read",
        "nvidia-smi -pl 100": "machine-read, privilege",
    },
)
verbs("nvidia-smi topo", _READ, "-m|--matrix", "", examples={"-m": "machine-read"})
command(
    "system_profiler",
    _READ,
    options="-json -xml -detailLevel= -listDataTypes -timeout=",
    operands="text*",
    syntax="long",
    examples={"system_profiler -json SPHardwareDataType": "machine-read"},
)
verbs("ioreg", _READ, "-ablrtx -c= -d= -k= -n= -p= -w=", "", examples={"-l": "machine-read"})
verbs("fc-list|fc-match", _READ, "-v|--verbose -s|--sort -a|--all -f|--format=", examples={":": "machine-read"})
command("stty", _READ, options="-a|--all -g|--save", examples={"stty -a": "machine-read"})
verbs("stty size", _READ, "", "", examples={"": "machine-read"})
verbs("memory_pressure", _READ, "-Q", "", examples={"": "machine-read"})
verbs("pmset", Kind.PRIVILEGE, "-*", then=_power, examples={"-g batt": "machine-read", "sleep 0": "privilege"})
