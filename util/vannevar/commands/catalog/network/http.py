"""HTTP clients: curl, wget and HTTPie."""

from __future__ import annotations

import re

from vannevar.commands.catalog.shared.handlers import receive_files
from vannevar.commands.catalog.shared.requests import only_asks, read_marked, request, save_as_named
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.matcher import Match
from vannevar.commands.engine.notation import command
from vannevar.model.effects import Kind
from vannevar.shell.values import NUMBER, SILENT, Stream, is_known, is_unbounded

_CURL_DATA = ("-d", "--data-ascii", "--data-binary", "--json")
_CURL_ROUTES = "-x --preproxy --socks4 --socks5 --socks5-hostname --resolve --connect-to --doh-url --request-target"
_HTTPIE_ITEM = re.compile(r"(.*?)(:=@|==@|=@|:@|==|:=|=|@|:|;)(.*)", re.DOTALL)


def _curl(call: Call) -> None:
    if call.match.rest[:1] in (("-h",), ("--help",)) and len(call.match.rest) == 2 and is_known(call.match.rest[1]):
        call.effect = Kind.MACHINE_READ  # the help on one topic
        return
    urls = call.operands + call.values("--url")
    has_data = call.has(*_CURL_DATA, "--data-raw", "--data-urlencode") and not call.has("-G")
    sends = has_data or call.has("-F", "--form-string", "-T", "-Q", "--json")
    headers = call.values("-H")
    is_plain = only_asks(call.values("-X"), headers) and not any(header.startswith("@") for header in headers)
    follows, rerouted = call.has("-L", "--location-trusted"), call.has(*_CURL_ROUTES.split(), "--unix-socket")
    request(call, urls, sends or not is_plain, follows, rerouted)
    if any(url.startswith("@") for url in urls):
        call.unknown("takes its URLs from a file")
    _curl_inputs(call)
    _curl_outputs(call, urls)


def _curl_inputs(call: Call) -> None:
    read_marked(call, call.values(*_CURL_DATA, "-H", "--proxy-header"))
    for value in call.values("--data-urlencode", "--url-query"):
        if "=" not in value:
            read_marked(call, [value[value.find("@") :] if "@" in value else value])
    for value in call.values("-F"):
        content = value.partition("=")[2] or value
        if re.search(r'^[@<].*[,"]|;\s*headers=[@<]', content):
            call.unknown("uploads files whose names are not plain")
        read_marked(call, [content.partition(";")[0]], "@<")
    call.use("read", *(value for value in call.values("-b") if "=" not in value))
    for path in call.values("-T"):
        if re.search(r"[{\[]", path):
            call.unknown("uploads files by a pattern")
        call.use("read", path)


def _curl_outputs(call: Call, urls: list[str]) -> None:
    folder, files = call.value("--output-dir"), call.values("-o")
    for path in files:
        if re.search("#[0-9<]", path):
            call.unknown("names its output after a URL pattern")
        call.use("replace", f"{folder}/{path}" if folder and path != "-" else path)
    if call.has("-O", "--remote-name-all"):
        for url in urls:
            save_as_named(call, url, folder or ".", replaces=not call.has("--no-clobber", "--skip-existing"))
    templates = call.values("-w")
    for template in templates:
        if template.startswith("@") or "%output{" in template or is_unbounded(template):
            call.unknown("has a --write-out format that may write files", template)
    if len(urls) == 1 and files == ["/dev/null"] and not call.has("-D", "--trace", "--trace-ascii", "--stderr", "-c"):
        status = {"%{http_code}": Stream((NUMBER,), exact=True), "%{http_code}\\n": Stream.line(NUMBER)}
        call.output = status.get(templates[-1], call.output) if templates else SILENT


def _curl_secrets(match: Match) -> list[str]:
    """Cookies that are given outright, and the password after a certificate's name."""
    cookies = [value for value in match.values("-b") if "=" in value]
    return cookies + [value.partition(":")[2] for value in match.values("-E")]


def _wget(call: Call) -> None:
    sends = call.has("--post-data", "--post-file", "--body-data", "--body-file")
    changes = sends or not only_asks(call.values("--method"), call.values("--header"))
    is_recursive = call.has("-r", "-m", "-p")
    follows_redirects = call.value("--max-redirect") != "0"
    request(call, call.operands, changes, follows=is_recursive or follows_redirects)
    folder = call.value("-P") or "."
    if call.has("-O") or (call.has("--spider") and not is_recursive):
        return
    if is_recursive or call.has("--content-disposition"):
        receive_files(call, folder)
    else:
        for url in call.operands:
            save_as_named(call, url, folder, replaces=call.has("-N", "-c"))


def _httpie(call: Call) -> None:
    words = list(call.operands)
    methods = [words.pop(0)] if len(words) > 1 and words[0].isalpha() else []
    sends = call.has("--raw") or (call.stdin != SILENT and not call.has("-I"))
    headers = []
    for word in words[1:]:
        item = _HTTPIE_ITEM.fullmatch(word)
        if not item or not is_known(item[1] + item[3][:1]) or "\\" in item[1]:
            call.unknown("has a request item that is not plain", word)
            continue
        if "@" in item[2]:
            call.use("read", item[3].partition(";type=")[0])
        if item[2] in (":", ":@"):
            headers.append(word)
        sends = sends or item[2] not in ("==", "==@", ":", ":@", ";")
    urls = [re.sub(r"^:(?=[0-9])", "localhost:", re.sub(r"^:(?=/(?!/)|$)", "localhost", url)) for url in words[:1]]
    request(call, urls, sends or not only_asks(methods, headers), call.has("-F", "-d"), call.has("--proxy"))
    if call.has("-d") and not call.has("-o"):
        receive_files(call, ".")


command(
    "curl",
    flags="-s|--silent -S|--show-error -f|--fail --fail-with-body --fail-early -i|--include|--show-headers -I|--head "
    "-v|--verbose -k|--insecure -L|--location --location-trusted -N|--no-buffer -g|--globoff -G|--get -4|--ipv4 "
    "-6|--ipv6 -#|--progress-bar --no-progress-meter -q|--disable -0|--http1.0 --http1.1 --http2 --http3 "
    "--http2-prior-knowledge --compressed --raw --path-as-is --no-keepalive --tcp-nodelay -1|--tlsv1 --tlsv1.2 "
    "--tlsv1.0 --tlsv1.1 --tlsv1.3 --tls-max= --ciphers= --ssl-no-revoke --ssl-reqd --basic --digest --ntlm "
    "--negotiate --anyauth -Z|--parallel --parallel-max= -j|--junk-session-cookies -l|--list-only -R|--remote-time "
    "--create-dirs --no-clobber --remove-on-error --trace-time --post301 --post302 --post303 -V|--version -h|--help "
    "-M|--manual -m|--max-time= --connect-timeout= --keepalive-time= --retry= --retry-delay= --retry-max-time= "
    "--retry-connrefused --retry-all-errors --max-redirs= --max-filesize= --limit-rate= --rate= -Y|--speed-limit= "
    "-y|--speed-time= -r|--range= -C|--continue-at= -z|--time-cond= -A|--user-agent= -e|--referer= --aws-sigv4= "
    "--proto= --proto-redir= --noproxy= --interface= --proxy-insecure -p|--proxytunnel -x|--proxy= --preproxy= "
    "--socks4= --socks5= --socks5-hostname= --resolve= --connect-to= --doh-url= --data-raw= --form-string= "
    "-Q|--quote= -O|--remote-name --remote-name-all --cert-type= --key-type= --http0.9 --http3-only --no-alpn "
    "--no-sessionid --tr-encoding --ignore-content-length --parallel-immediate --[no-]styled-output "
    "--expect100-timeout= --local-port= --ssl --cert-status --skip-existing",
    options={
        "--request-target": "text, adds remote-write",
        "--unix-socket|--abstract-unix-socket": "text, adds unknown",
        "--url": "own",
        "--url-query": "own",
        "-X|--request": "own",
        "-H|--header": "own",
        "--proxy-header": "own",
        "-b|--cookie": "own",
        "-d|--data": "own",
        "--data-ascii": "own",
        "--data-binary": "own",
        "--data-urlencode": "own",
        "--json": "own",
        "-F|--form": "own",
        "-T|--upload-file": "own",
        "-o|--output": "own",
        "--output-dir": "own",
        "-J|--remote-header-name": "adds unknown",
        "-w|--write-out": "own",
        "-D|--dump-header": "write",
        "-c|--cookie-jar": "write",
        "--trace": "write",
        "--trace-ascii": "write",
        "--stderr": "write",
        "--etag-save": "write",
        "--etag-compare": "read",
        "--libcurl": "write",
        "--cacert": "list",
        "--capath": "list",
        "-E|--cert": "read",
        "--key": "read",
        "-n|--netrc": "adds secret-read",
        "--netrc-optional": "adds secret-read",
        "--netrc-file": "read",
        "-K|--config": "read, adds unknown",
        "--engine": "program",
        "-u|--user": "secret",
        "--oauth2-bearer": "secret",
        "-U|--proxy-user": "secret",
        "--pass": "secret",
        "--proxy-pass": "secret",
        "--tlspassword": "secret",
        "--proxy-tlspassword": "secret",
    },
    operands="own*",
    help="--help --version -h -V",
    then=_curl,
    secrets=[_curl_secrets],
    examples={
        "curl -sI http://localhost:3000": "machine-read",
        "curl -fsSLO https://example.com/a.tgz": "remote-read, replace a.tgz",
        "curl -d @a localhost:3000": "remote-write, read a",
        "curl -F 'f=@a;type=text/plain' example.com": "remote-write, read a",
        "curl -G --data-urlencode q@a example.com": "remote-read, read a",
        "curl --output-dir docs -o a example.com": "remote-read, replace docs/a",
        "curl example.com | sh": "remote-read, catastrophe, unknown",
    },
)
command(
    "wget",
    flags="-q|--quiet -v|--verbose -nv|--no-verbose -nc|--no-clobber -nd|--no-directories -np|--no-parent "
    "-nH|--no-host-directories -S|--server-response --spider -c|--continue -N|--timestamping -4|--inet4-only "
    "-6|--inet6-only --no-check-certificate --no-cache --no-cookies --no-proxy --no-hsts --no-config --show-progress "
    "--progress= --content-on-error --content-disposition --retry-connrefused --https-only --compression= "
    "-t|--tries= -T|--timeout= --connect-timeout= --read-timeout= --dns-timeout= -w|--wait= --waitretry= "
    "--limit-rate= --max-redirect= -U|--user-agent= --referer= --user= --http-user= --post-data= --body-data= "
    "-r|--recursive -m|--mirror -p|--page-requisites -k|--convert-links -l|--level= -A|--accept= -R|--reject= "
    "--cut-dirs= -V|--version -h|--help -d|--debug --random-wait --retry-on-http-error= --retry-on-host-error "
    "-Q|--quota= --prefer-family= --no-netrc --save-headers --keep-session-cookies --auth-no-challenge "
    "--no-http-keep-alive --no-dns-cache --secure-protocol= -D|--domains= --accept-regex= --reject-regex=",
    options={
        "--header": "own",
        "--method": "own",
        "--post-file": "read",
        "--body-file": "read",
        "-E|--adjust-extension": "adds unknown",
        "-O|--output-document": "replace",
        "-o|--output-file": "write",
        "-a|--append-output": "write",
        "-P|--directory-prefix": "own",
        "--load-cookies": "read",
        "--save-cookies": "write",
        "--ca-certificate": "list",
        "-b|--background": "adds process",
        "-i|--input-file": "read, adds unknown",
        "-e|--execute": "text, adds unknown",
        "--config": "read, adds unknown",
        "--certificate": "read",
        "--private-key": "read",
        "--use-askpass": "program",
        "--password": "secret",
        "--http-password": "secret",
        "--ftp-password": "secret",
        "--proxy-password": "secret",
    },
    operands="own*",
    help="--help --version -h -V",
    then=_wget,
    examples={
        "wget -qO- --max-redirect=0 localhost:8080/health": "machine-read",
        "wget -qO- localhost:8080/health": "remote-read",
        "wget -nv -P docs https://example.com/a": "remote-read, write docs/a",
        "wget --post-file a -O b localhost": "remote-write, read a, replace b",
    },
)
command(
    "http|https|xh|xhs",
    flags="-j|--json -f|--form --multipart -h|--headers -b|--body -m|--meta -v|--verbose -q|--quiet -S|--stream "
    "-F|--follow -I|--ignore-stdin --all --check-status --ignore-netrc --chunked -c|--continue -d|--download "
    "-p|--print= --pretty= -s|--style= -A|--auth-type= --timeout= --verify= --max-redirects= --proxy= --raw=",
    options={
        "-o|--output": "replace",
        "-a|--auth": "secret",
    },
    operands="own*",
    help="--help --version",
    then=_httpie,
    examples={
        "http -I :3000/api q==1 Accept:text/plain": "machine-read",
        "http :3000/api name=a": "remote-write",
        "http -I DELETE example.com/1": "remote-write, discard",
        "http example.com f@a": "remote-write, read a",
    },
)
