"""Database clients. SQLite's database is a file; the others' is a server, wherever it runs."""

from __future__ import annotations

import re

from vannevar.commands.catalog.shared.checks import rewrite
from vannevar.commands.catalog.shared.handlers import cannot_follow, destroys
from vannevar.commands.catalog.shared.secret_words import following, within_words
from vannevar.commands.engine.arguments import write_output
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.matcher import Match
from vannevar.commands.engine.notation import OptionList, command
from vannevar.commands.languages.sql import Access, Server, reads_credentials, server_access, sqlite_access
from vannevar.commands.urls import LOOPBACK
from vannevar.model.effects import Kind
from vannevar.shell.values import blurred, is_known

_SQLITE_URI = re.compile(r"file:([^?%#:]+)(\?((mode=ro|immutable=1|nolock=1)&?)+)?")
_WIPES = re.compile(r"\b(drop\s+(database|schema|table)|truncate)\b", re.IGNORECASE)
_REDIS_READS = frozenset(
    """ping echo info dbsize time role get mget strlen getrange exists type ttl pttl keys scan randomkey hget hmget
    hgetall hkeys hvals hlen hexists hscan lrange llen lindex smembers scard sismember sscan zrange zrevrange
    zrangebyscore zcard zcount zscore zrank zscan xrange xrevrange xlen xinfo xpending object json.get""".split()
)
_POSTGRES = "-h|--host= -p|--port= -U|--username= -d|--dbname= -w|--no-password -W|--password -V|--version"
_MYSQL = OptionList(
    flags="-h|--host= -P|--port= -u|--user= -S|--socket= --protocol= --ssl-mode= -V|--version",
    options={"-p|--password": "secret?"},
)
_SQL_PASSWORD = within_words(r"(?i)\b(?:password|identified(?: with \w+)? by)[ =(]+'([^']+)'")


def _programs(call: Call, given: list[str]) -> list[str]:
    """The texts that a client runs: those given, or else its input. One that is not known is recorded as such."""
    texts = given or (call.stdin.values if call.stdin.exact else [blurred(call.stdin.values)])
    return [program for program in map(call.program_text, texts) if program is not None]


def _sqlite(call: Call) -> None:
    database, *statements = call.operands or [":memory:"]
    programs = _programs(call, statements) + [p for text in call.values("-cmd") for p in _programs(call, [text])]
    access = max(map(sqlite_access, programs), default=Access.READS)
    if access is Access.UNKNOWN:
        call.unknown("has SQL or a dot-command that may reach other files or programs")
    if database.startswith("file:"):
        uri = _SQLITE_URI.fullmatch(database)
        if not uri:
            call.unknown("opens a database by a URI that is not plain", database)
            return
        database = uri[1]
    if database != ":memory:":
        call.touch(Kind.READ, database)
        if access is not Access.READS:
            call.touch(Kind.REPLACE if access is Access.ALTERS else Kind.WRITE, database)


def _query_server(call: Call, server: Server, given: list[str]) -> None:
    programs = _programs(call, given)
    access = max((server_access(program, server) for program in programs), default=Access.UNKNOWN)
    call.effect = Kind.REMOTE_READ if access is Access.READS else Kind.REMOTE_WRITE
    if access is Access.UNKNOWN and programs:
        call.unknown("has a client command that may reach files or programs")
    if any(map(reads_credentials, programs)):
        call.does(Kind.SECRET_READ, "reads the server's credentials or files")
    if access is not Access.READS and any(map(_WIPES.search, programs)):
        call.does(Kind.DISCARD, "drops or empties tables", ("-c", "-e"))


def _psql(call: Call) -> None:
    for path in call.values("-o", "-L"):
        if path.startswith("|") or not is_known(path[:1]):
            call.use("program", path, option=("-o",))
        else:
            write_output(call, path, ("-o",))
    if call.has("-l", "-V"):
        call.effect = Kind.MACHINE_READ if call.has("-V") else Kind.REMOTE_READ
        return
    scripts = [call.script_text(path) or blurred([]) for path in call.values("-f")]
    _query_server(call, "postgres", call.values("-c") + scripts)


def _mysql(call: Call) -> None:
    if call.has("-V"):
        call.effect = Kind.MACHINE_READ
    else:
        _query_server(call, "mysql", call.values("-e"))


def _dump_mysql(call: Call) -> None:
    if call.has("-A") or any(name == "mysql" or not is_known(name) for name in call.operands):
        call.does(Kind.SECRET_READ, "reads the server's credentials")


def _redis(call: Call) -> None:
    name = call.operands[0].lower() if call.operands else ""
    if name in _REDIS_READS or (not name and call.has("--scan", "--bigkeys")):
        is_local = not call.has("-u") and all(map(LOOPBACK.fullmatch, call.values("-h")))
        is_probe = name == "ping" and is_local and not call.has("--scan", "--bigkeys")
        call.effect = Kind.MACHINE_READ if is_probe else Kind.REMOTE_READ
    elif name in ("flushall", "flushdb"):
        call.does(Kind.DISCARD, "empties the database", call.operands[:1])
    elif name in ("config", "acl") or not is_known(name):
        call.does(Kind.SECRET_READ, option=call.operands[:1])


def _redis_secrets(match: Match) -> list[str]:
    """The password of AUTH, in its own command or in HELLO and MIGRATE, and those that CONFIG and ACL set."""
    words = [word.lower() for word in match.operands]
    found = [word[1:] for word in match.operands if words[:1] == ["acl"] and word.startswith((">", "<"))]
    for at, word in enumerate(words):
        if word in ("auth", "auth2"):
            found += match.operands[at + 1 : at + 3]
        elif word in ("requirepass", "masterauth"):
            found += match.operands[at + 1 : at + 2]
    return found


def _restore(call: Call) -> None:
    if call.has("-d"):
        call.effect = Kind.REMOTE_WRITE


def _ping_mysql(call: Call) -> None:
    if all(map(LOOPBACK.fullmatch, call.values("-h") + call.variable("MYSQL_HOST"))):
        call.effect = Kind.MACHINE_READ


def _is_ready(call: Call) -> None:
    hosts = call.values("-h") + call.variable("PGHOST") + call.variable("PGHOSTADDR") + call.variable("PGSERVICE")
    if all(map(LOOPBACK.fullmatch, hosts)) and all(name.isidentifier() for name in call.values("-d")):
        call.effect = Kind.MACHINE_READ


command(
    "sqlite3",
    flags="-ascii -bail -batch -box -column -csv -echo -header -noheader -headers -html -json -line -list -markdown "
    "-quote -table -tabs -readonly -safe -nofollow -stats -newline= -nullvalue= -separator= -version -help -ifexists "
    "-noinit -mmap=",
    options={
        "-cmd": "own",
        "-init": "read, adds unknown",
    },
    operands="own*",
    syntax="long",
    help="--help --version -help -version",
    then=_sqlite,
    examples={
        "sqlite3 -json a .tables 'select 1'": "read a",
        "sqlite3 a 'insert into t values (1)'": "read a, write a",
        "sqlite3 a 'drop table t'": "read a, replace a",
        "sqlite3 'file:a?mode=ro' .schema": "read a",
        "sqlite3 :memory: '.shell id'": "unknown",
    },
)
command(
    "psql",
    flags=f"{_POSTGRES} -l|--list -A|--no-align -t|--tuples-only -x|--expanded -q|--quiet -X|--no-psqlrc "
    "-1|--single-transaction -a|--echo-all -e|--echo-queries -H|--html --csv -F|--field-separator= -b|--echo-errors "
    "-E|--echo-hidden -n|--no-readline -R|--record-separator= -z|--field-separator-zero -0|--record-separator-zero "
    "-P|--pset= -v|--set|--variable=",
    options={
        "-c|--command": "own",
        "-f|--file": "read",
        "-o|--output": "own",
        "-L|--log-file": "own",
    },
    operands="text*",
    help="--help --version -V",
    then=_psql,
    secrets=[_SQL_PASSWORD],
    examples={
        "psql app -tAc 'select count(*) from t'": "remote-read",
        "psql -c '\\dt'": "remote-read",
        "psql -c 'update t set a = 1'": "remote-write, discard",
        "psql -c '\\! id'": "remote-write, unknown",
    },
)
command(
    "mysql|mariadb",
    include=[_MYSQL],
    flags="-D|--database= -B|--batch -N|--skip-column-names -s|--silent -t|--table -r|--raw -E|--vertical "
    "-v|--verbose --default-character-set=",
    options={"-e|--execute": "own"},
    operands="text*",
    help="--help --version",
    then=_mysql,
    secrets=[_SQL_PASSWORD],
    examples={"mysql -e 'show tables'": "remote-read", "mysql -e 'drop table t'": "remote-write, discard"},
)
command(
    "redis-cli|valkey-cli",
    Kind.REMOTE_WRITE,
    flags="-h= -p= -n= --user= -u= -c --tls --raw --no-raw --csv --json --no-auth-warning --scan --bigkeys "
    "--pattern= --count=",
    options={"-a|--pass": "secret"},
    operands="text*",
    options_first=True,
    help="--help --version",
    then=_redis,
    secrets=[_redis_secrets],
    examples={
        "redis-cli ping": "machine-read",
        "redis-cli GET a": "remote-read",
        "redis-cli del a": "remote-write, discard",
        "redis-cli flushall": "remote-write, discard",
    },
)
command(
    "pg_isready",
    Kind.REMOTE_READ,
    flags=f"{_POSTGRES} -q|--quiet -t|--timeout=",
    help="--help --version",
    then=_is_ready,
    examples={"pg_isready -h localhost": "machine-read", "pg_isready -h db": "remote-read"},
)
command(
    "pg_dump",
    Kind.REMOTE_READ,
    flags=f"{_POSTGRES} -F|--format= -s|--schema-only -a|--data-only -t|--table= -n|--schema= -O|--no-owner "
    "-x|--no-privileges|--no-acl -c|--clean --if-exists --inserts --column-inserts -C|--create -v|--verbose "
    "-T|--exclude-table= --exclude-table-data= -N|--exclude-schema= --no-comments --section= -j|--jobs= "
    "-Z|--compress=",
    options={"-f|--file": "write"},
    operands="text*",
    help="--help --version",
    examples={"pg_dump -s app -f a": "remote-read, write a"},
)
command(
    "mysqldump",
    Kind.REMOTE_READ,
    include=[_MYSQL],
    flags="-d|--no-data -B|--databases --single-transaction -A|--all-databases -t|--no-create-info "
    "-R|--routines --triggers --no-tablespaces --skip-comments --compact",
    options={"-r|--result-file": "write"},
    operands="text*",
    help="--help --version",
    then=_dump_mysql,
    examples={"mysqldump -d app": "remote-read", "mysqldump mysql user": "remote-read, secret-read"},
)
command(
    "createdb",
    Kind.REMOTE_WRITE,
    flags=f"{_POSTGRES} -O|--owner= -T|--template=",
    operands="text*",
    help="--help --version",
)
command(
    "dropdb",
    Kind.REMOTE_WRITE,
    flags=f"{_POSTGRES} --if-exists -f|--force",
    operands="text*",
    help="--help --version",
    then=destroys,
    examples={"dropdb app": "remote-write, discard"},
)
command(
    "pg_restore",
    flags=f"{_POSTGRES} -l|--list -s|--schema-only -a|--data-only -t|--table= -n|--schema= -O|--no-owner "
    "-x|--no-privileges|--no-acl -C|--create -j|--jobs= -v|--verbose --if-exists",
    options={
        "-f|--file": "write",
        "-c|--clean": "adds discard",
    },
    operands="read?",
    help="--help --version",
    then=_restore,
    examples={"pg_restore -l a": "read a", "pg_restore -d app -c a": "remote-write, discard, read a"},
)
command("pg_config|pg_lsclusters", Kind.MACHINE_READ, flags="-*", help="--help --version")
command(
    "mysqladmin|mariadb-admin",
    shared=OptionList(include=[_MYSQL], flags="-s|--silent"),
    help="--help --version",
    secrets=[following("password")],
)
command(
    "mysqladmin ping|status|version",
    Kind.REMOTE_READ,
    then=_ping_mysql,
    examples={"mysqladmin ping": "machine-read", "mysqladmin ping -h db": "remote-read"},
)
command(
    "mongosh|mongo",
    Kind.REMOTE_WRITE,
    flags="--quiet",
    options={
        "--eval": "program",
        "-f|--file": "program",
        "-p|--password": "secret",
    },
    operands="text*",
    help="--help --version",
    then=cannot_follow("runs JavaScript"),
    examples={"mongosh app": "remote-write, unknown"},
)

command(
    "sqlfluff",
    shared=OptionList(
        flags="-d|--dialect= -r|--rules= -e|--exclude-rules= -i|--ignore= -p|--processes= -n|--nocolor -v|--verbose "
        "--disable-progress-bar",
        options={"--config": "code"},
    ),
    help="--help --version",
    subcommand_help="--help",
)
command(
    "sqlfluff lint|parse",
    Kind.RUN_CHECKS,
    flags="-f|--format= --nofail",
    operands="target*",
    examples={"sqlfluff lint a": "run-checks, read a"},
)
command(
    "sqlfluff fix|format",
    Kind.RUN_CHECKS,
    flags="-f|--force --show-lint-violations",
    operands="target*",
    then=lambda call: rewrite(call, call.operands),
    examples={"sqlfluff fix a": "run-checks, read a, write a"},
)
command(
    "sqlc",
    shared=OptionList(options={"-f|--file": "code"}),
    help="--help --version",
    subcommand_help="--help",
)
command("sqlc generate|compile|diff|vet|version", Kind.RUN_CHECKS)
