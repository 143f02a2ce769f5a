"""The state of the network, probes of other machines, and OpenSSL."""

from __future__ import annotations

import re

from vannevar.commands.catalog.network._requests import LOOPBACK
from vannevar.commands.catalog.shared.verbs import verbs
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.model.effects import Kind
from vannevar.shell.values import DOWNLOAD, NAME, Stream, is_number

_READ = Kind.MACHINE_READ
_SHOWN_BY_S = ("a", "addr", "address", "r", "route")  # for a link, `s` is `set`
_KEY_FILES = "-in=read -out=write -inform= -outform= -noout -text"
_DIGESTS = "-md5 -sha1 -sha224 -sha256 -sha384 -sha512"


def _probe(call: Call) -> None:
    if call.operands and all(map(LOOPBACK.fullmatch, call.operands)):
        call.effect = _READ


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


verbs(
    "ss",
    _READ,
    "-t|--tcp -u|--udp -x|--unix -w|--raw -l|--listening -a|--all -n|--numeric -p|--processes -e|--extended "
    "-o|--options -m|--memory -i|--info -s|--summary -H|--no-header -O|--oneline -r|--resolve -4|--ipv4 -6|--ipv6 "
    "-0|--packet -S|--sctp -T|--threads -Z|--context -A|--query= -f|--family= -K|--kill!process "
    "-F|--filter=read -D|--diag=write",
    examples={"-tlnp": "machine-read", "-K dport = 80": "machine-read, process"},
)
verbs("netstat", _READ, "-*", examples={"-anp tcp": "machine-read"})
command(
    "ip",
    _READ,
    options="-4 -6 -br|-brief -c|-color -j|-json -p|-pretty -o|-oneline -s|-stats -d|-details -f|-family=",
    operands="own*",
    syntax="long",
    options_first=True,
    then=_ip,
    examples={"ip -br addr show": "machine-read", "ip a s": "machine-read", "ip l s eth0 down": "privilege"},
)
verbs("ifconfig", _READ, "-alsuv", then=_interface, examples={"en0": "machine-read", "en0 down": "privilege"})
verbs("arp", _READ, "-anev -i=", examples={"-a": "machine-read"})
verbs("route", _READ, "-ne46", "", examples={"-n": "machine-read"})
verbs("route get", _READ, examples={"default": "machine-read"})
command(
    "networksetup",
    _READ,
    options="-listallhardwareports -listallnetworkservices -getinfo= -getdnsservers= -getairportnetwork=",
    syntax="long",
    examples={"networksetup -getinfo Wi-Fi": "machine-read"},
)
command("ipconfig")
verbs("ipconfig getifaddr", _READ, examples={"en0": "machine-read"})
verbs("scutil", _READ, "--dns --proxy --nwi --get=", "", then=_needs_option, examples={"--dns": "machine-read"})
verbs(
    "ping|ping6",
    Kind.REMOTE_READ,
    "-46Dnoqv -c= -i= -s= -t= -w= -W= -I=",
    then=_probe,
    examples={"-c1 localhost": "machine-read", "-c 1 example.com": "remote-read"},
)
verbs(
    "traceroute|tracepath|whois", Kind.REMOTE_READ, "-46nI -m= -q= -w= -p= -h=", examples={"example.com": "remote-read"}
)
verbs(
    "dig",
    Kind.REMOTE_READ,
    "-46mru -t= -c= -p= -q= -x= -b= -f=read -k=read",
    examples={"+short example.com MX": "remote-read", "-f a": "remote-read, read a"},
)
verbs("host|nslookup", Kind.REMOTE_READ, "-*", examples={"-type=mx example.com": "remote-read"})
verbs(
    "nc|netcat|ncat|telnet",
    Kind.REMOTE_WRITE,
    "-46dklnNuvz -w= -G= -q= -i= -p= -e|--exec=program -c|--sh-exec=program",
    then=_netcat,
    examples={"-zv localhost 80": "machine-read", "-z example.com 80": "remote-read", "localhost 80": "remote-write"},
)

command("openssl", syntax="long", shared="-help", then=_needs_option)
verbs("openssl version|help|ciphers", _READ, "-a -v -d -s", examples={"": "machine-read"})
verbs("openssl rand", _READ, "-hex -base64 -out=write", then=_random, examples={"-hex 16": "machine-read"})
verbs(
    "openssl dgst|md5|sha1|sha256|sha384|sha512",
    None,
    f"{_DIGESTS} -binary -hex -r -c -hmac= -out=write -sign=read -verify=read -signature=read",
    "read*",
    examples={"-sha256 a": "read a"},
)
verbs(
    "openssl base64|enc",
    None,
    "-in=read -out=write -d -e -a -A -base64 -salt -pbkdf2 -iter= -md= -k= -aes-*",
    "",
    examples={"-d -in a -out b": "read a, write b"},
)
verbs(
    "openssl x509|req|crl",
    None,
    f"{_KEY_FILES} {_DIGESTS} -subject -issuer -dates -startdate -enddate -serial -fingerprint -hash -modulus -pubkey "
    "-purpose -ext= -checkend= -checkhost= -nameopt= -verify -new -x509 -req -nodes -noenc -batch -days= -subj= "
    "-addext= -newkey= -keyout=write -key=read -signkey=read -CA=read -CAkey=read -extfile=read -config=program",
    "",
    examples={"-in a -noout -dates": "read a"},
)
verbs(
    "openssl rsa|ec|pkey|genrsa|genpkey|ecparam",
    None,
    f"{_KEY_FILES} -pubin -pubout -check -modulus -algorithm= -pkeyopt= -name= -genkey",
    examples={"-in a -pubout -out b": "read a, write b"},
)
verbs("openssl verify", None, "-CAfile=read -untrusted=read -verbose", "read*", examples={"a": "read a"})
verbs(
    "openssl s_client",
    Kind.REMOTE_WRITE,
    "-connect= -servername= -showcerts -brief -quiet -status -starttls= -alpn= -tls1_2 -tls1_3 -CAfile=read",
    then=_handshake,
    examples={"-connect example.com:443": "remote-read"},
)
