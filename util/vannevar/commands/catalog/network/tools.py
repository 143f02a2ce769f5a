"""The state of the network, probes of other machines, and OpenSSL."""

from __future__ import annotations

import re

from vannevar.commands.catalog.shared.codecs import encodes
from vannevar.commands.catalog.shared.secret_words import following, within_words
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.matcher import Match
from vannevar.commands.engine.notation import OptionList, command
from vannevar.commands.urls import LOOPBACK
from vannevar.model.effects import Destination, Effect, Kind
from vannevar.shell.values import DOWNLOAD, NAME, Stream, is_number

_READ = Kind.MACHINE_READ
_SHOWN_BY_S = ("a", "addr", "address", "r", "route")  # for a link, `s` is `set`
_KEY_FILES = OptionList(
    flags="-inform= -outform= -noout -text",
    options={
        "-in": "read",
        "-out": "write",
    },
)
_DIG_SETTING = re.compile(r"\+(short|noall|answer)|A|AAAA|CNAME|MX|NS|SOA|TXT")
_DIGESTS = "-md5 -sha1 -sha224 -sha256 -sha384 -sha512"


def _probe(call: Call) -> None:
    if call.operands and all(map(LOOPBACK.fullmatch, call.operands)):
        call.effect = _READ
    else:
        _asks_about(call, call.operands)


def _dig(call: Call) -> None:
    if call.origin.options <= {"-4", "-6", "-t"}:
        _asks_about(call, [word for word in call.operands if not _DIG_SETTING.fullmatch(word)])


def _look_up(call: Call) -> None:
    """A second operand is the server to ask."""
    if not call.match.given:
        _asks_about(call, call.operands)


def _asks_about(call: Call, hosts: list[str]) -> None:
    """Where it concerns a single host, a rule for that host approves it."""
    if len(hosts) == 1 and re.fullmatch(r"[a-z0-9-]+(\.[a-z0-9-]+)*", hosts[0].lower()):
        call.record(Effect(Kind.REMOTE_READ, call.origin, destination=Destination(hosts[0].lower())))
        call.effect = None


def _netcat(call: Call) -> None:
    call.output = Stream((DOWNLOAD,))
    host, *ports = call.operands or [""]
    if call.has("-l"):
        call.does(Kind.PROCESS, "listens for connections")
    elif call.has("-z"):
        is_local = LOOPBACK.fullmatch(host) and all(is_number(port.replace("-", "")) for port in ports)
        call.effect = _READ if is_local else Kind.REMOTE_READ


def _reconfigures(call: Call) -> None:
    call.effect = None
    call.does(Kind.PRIVILEGE, "changes the machine's network")


def _ip(call: Call) -> None:
    subject, verb = [*call.operands, "", ""][:2]
    is_plain = re.fullmatch("a|addr|address|l|link|r|ro|route|n|neigh|neighbou?r|rule|maddr|netns|", subject)
    shows = verb in ("", "show", "sh", "list", "ls", "get") or (verb == "s" and subject in _SHOWN_BY_S)
    if not is_plain or not shows:
        _reconfigures(call)
    if subject.startswith(("net", "vrf")) and call.effect is None:
        call.unknown("may run a program")


def _interface(call: Call) -> None:
    if call.operands[1:] not in ([], ["inet"], ["inet6"]):
        _reconfigures(call)


def _cipher(call: Call) -> None:
    encodes(call)
    if call.has("-d") and call.has("-aes-*"):
        if call.has("-out") and call.value("-out") not in ("-", "/dev/stdout", "/dev/stderr"):
            call.unknown("decrypts into a file")
        else:
            call.does(Kind.SECRET_READ, "prints what it decrypts", ("-d",))


def _openssl_secrets(match: Match) -> list[str]:
    """What `openssl passwd` hashes."""
    return match.operands[-1:] if "passwd" in match.operands[:-1] else []


def _needs_option(call: Call) -> None:
    if not call.match.given:
        call.unknown("takes commands from its input")


def _handshake(call: Call) -> None:
    call.output = Stream((DOWNLOAD,))
    if call.stdin.text is not None and not call.stdin.text.strip("Q\n"):  # its input goes to the server
        call.effect = Kind.REMOTE_READ


def _random(call: Call) -> None:
    if call.has("-hex") and not call.has("-out"):
        call.output = Stream.line(NAME)


command(
    "ss",
    _READ,
    flags="-t|--tcp -u|--udp -x|--unix -w|--raw -l|--listening -a|--all -n|--numeric -p|--processes -e|--extended "
    "-o|--options -m|--memory -i|--info -s|--summary -H|--no-header -O|--oneline -r|--resolve -4|--ipv4 -6|--ipv6 "
    "-0|--packet -S|--sctp -T|--threads -Z|--context -A|--query= -f|--family=",
    options={
        "-K|--kill": "adds process",
        "-F|--filter": "read",
        "-D|--diag": "write",
    },
    operands="text*",
    help="--help --version",
    examples={"ss -K dport = 80": "machine-read, process"},
)
command("netstat", _READ, flags="-*", operands="text*", help="--help --version")
command(
    "ip",
    _READ,
    flags="-4 -6 -br|-brief -c|-color -j|-json -p|-pretty -o|-oneline -s|-stats -d|-details -f|-family=",
    operands="own*",
    syntax="long",
    options_first=True,
    help="--help --version",
    then=_ip,
    examples={"ip -br addr show": "machine-read", "ip a s": "machine-read", "ip l s eth0 down": "privilege"},
)
command(
    "ifconfig",
    _READ,
    flags="-alsuv",
    operands="text*",
    help="--help --version",
    then=_interface,
    examples={"ifconfig en0": "machine-read", "ifconfig en0 down": "privilege"},
)
command("arp", _READ, flags="-anev -i=", operands="text*", help="--help --version")
command("route", _READ, flags="-ne46", help="--help --version")
command("route get", _READ, operands="text*")
command(
    "networksetup",
    _READ,
    flags="-listallhardwareports -listallnetworkservices -getinfo= -getdnsservers= -getairportnetwork=",
    syntax="long",
    help="--help --version",
    secrets=[following("-setairportnetwork", 3)],
)
command("ipconfig", help="--help --version")
command("ipconfig getifaddr", _READ, operands="text*")
command(
    "scutil",
    _READ,
    flags="--dns --proxy --nwi --get=",
    help="--help --version",
    then=_needs_option,
    examples={"scutil --dns": "machine-read"},
)
command(
    "ping|ping6",
    Kind.REMOTE_READ,
    flags="-46Dnoqv -c= -i= -s= -t= -w= -W= -I=",
    operands="text*",
    help="--help --version",
    then=_probe,
    examples={"ping -c1 localhost": "machine-read", "ping -c 1 example.com": "remote-read"},
)
command(
    "traceroute|tracepath|whois",
    Kind.REMOTE_READ,
    flags="-46nI -m= -q= -w= -p= -h=",
    operands="text*",
    help="--help --version",
)
command(
    "dig",
    Kind.REMOTE_READ,
    flags="-46mru -t= -c= -p= -q= -x= -b=",
    options={
        "-f": "read",
        "-k": "read",
    },
    operands="text*",
    help="--help --version",
    then=_dig,
    examples={"dig -f a": "remote-read, read a"},
)
command(
    "host|nslookup",
    Kind.REMOTE_READ,
    flags="-*",
    operands="text*",
    help="--help --version",
    then=_look_up,
    examples={"host example.com": "remote-read"},
)
command(
    "nc|netcat|ncat|telnet",
    Kind.REMOTE_WRITE,
    flags="-46dklnNuvz -w= -G= -q= -i= -p=",
    options={
        "-e|--exec": "program",
        "-c|--sh-exec": "program",
    },
    operands="text*",
    help="--help --version",
    then=_netcat,
    examples={
        "nc -zv localhost 80": "machine-read",
        "nc -z example.com 80": "remote-read",
        "nc localhost 80": "remote-write",
    },
)

command(
    "openssl",
    shared=OptionList(flags="-help"),
    syntax="long",
    help="--help --version",
    subcommand_help="--help",
    then=_needs_option,
    secrets=[following("-[kK]|-psk"), within_words("^(?:-\\w+=)?(?:pass|key|hexkey):(.+)"), _openssl_secrets],
)
command("openssl version|help|ciphers", _READ, flags="-a -v -d -s", operands="text*")
command(
    "openssl rand",
    _READ,
    flags="-hex -base64",
    options={"-out": "write"},
    operands="text*",
    then=_random,
    examples={"openssl rand -hex 16": "machine-read"},
)
command(
    "openssl dgst|md5|sha1|sha256|sha384|sha512",
    flags=f"{_DIGESTS} -binary -hex -r -c",
    options={
        "-out": "write",
        "-sign": "read",
        "-verify": "read",
        "-signature": "read",
        "-hmac": "secret",
    },
    operands="read*",
    examples={"openssl dgst -sha256 a": "read a"},
)
command(
    "openssl base64|enc",
    flags="-d -e -a -A -base64 -salt -pbkdf2 -iter= -md= -aes-*",
    options={
        "-in": "read",
        "-out": "write",
        "-k": "secret",
    },
    then=_cipher,
    examples={"openssl base64 -d -in a -out b": "read a, write b"},
)
command(
    "openssl x509|req|crl",
    include=[_KEY_FILES],
    flags=f"{_DIGESTS} -subject -issuer -dates -startdate -enddate -serial -fingerprint -hash -modulus -pubkey "
    "-purpose -ext= -checkend= -checkhost= -nameopt= -verify -new -x509 -req -nodes -noenc -batch -days= -subj= "
    "-addext= -newkey=",
    options={
        "-keyout": "write",
        "-key": "read",
        "-signkey": "read",
        "-CA": "read",
        "-CAkey": "read",
        "-extfile": "read",
        "-config": "program",
    },
    examples={"openssl x509 -in a -noout -dates": "read a"},
)
command(
    "openssl rsa|ec|pkey|genrsa|genpkey|ecparam",
    include=[_KEY_FILES],
    flags="-pubin -pubout -check -modulus -algorithm= -pkeyopt= -name= -genkey",
    operands="text*",
    examples={"openssl rsa -in a -pubout -out b": "read a, write b"},
)
command(
    "openssl verify",
    flags="-verbose",
    options={
        "-CAfile": "read",
        "-untrusted": "read",
    },
    operands="read*",
    examples={"openssl verify a": "read a"},
)
command(
    "openssl s_client",
    Kind.REMOTE_WRITE,
    flags="-connect= -servername= -showcerts -brief -quiet -status -starttls= -alpn= -tls1_2 -tls1_3",
    options={"-CAfile": "read"},
    operands="text*",
    then=_handshake,
    examples={"openssl s_client -connect example.com:443": "remote-read"},
)
