"""Wipes in the text that a client sends: SQL, the NoSQL shells' calls, and one-line console commands."""

from __future__ import annotations

import re

from vannevar.shell.values import HOLES

_FLAGS = re.IGNORECASE | re.VERBOSE
_NAME = rf"""(?: [\w$.*@%{HOLES}-] | "[^"\n]*" | `[^`\n]*` | '[^'\n]*' | \[[^][\n]*\] ){{1,200}}"""
_END = r"""\s?(?: $ | [;,()"'] | \\g )"""
_START = r"""(?: ^ | [;(] | \b(?:begin|then|analyze) | (?:query|sql|statement|stmt|q)["']?\s?[=:]\s?["']? )\s?"""
_DROPPED = r"""(?:(?:external|foreign|materialized|dynamic|snapshot)\s)?
    (?: database|schema|tables?|keyspace|tablespace|user|role|login|owned\sby|view|collection|measurement|series
      | extension|stage|warehouse|stream|pipe|task|share|catalog|dataset|model|subscription|publication|type
      | function|procedure|trigger|sequence|policy|namespace )"""
_ONE_ROW = rf"""[a-z_"`][\w."`]*\s?=\s?(?: \d+ | '[^']*' | [?{HOLES}] )\s?(?: $ | [;"')] | and\b | returning\b )"""
# A statement must have its whole shape, so that a sentence such as "drop table support for now" is none.
_SQL_WIPE = re.compile(
    rf"""{_START}
    (?: drop\s {_DROPPED} \s (?:if\sexists\s)? {_NAME} (?: {_END} | \s(?:cascade|restrict|with|on|purge|sync|from)\b )
      | truncate\s (?:table\s)? (?:only\s|if\sexists\s)? {_NAME} (?: {_END} | \s(?:cascade|restart|continue|on)\b )
      | alter\stable\s[^;]{{1,300}}?\s
            (?: drop\s(?!(?:constraint|index|key|foreign|primary|default|not|check)\b) | truncate\s | delete\swhere\s )
      | delete\sfrom\s (?:only\s)? {_NAME} (?:\s(?:as\s)?(?!where\b)\w+)?
            (?: \s?(?:\Z|[;)"']) | \s(?:returning|using|limit|order)\b | \swhere\s(?!{_ONE_ROW}) )
      | update\s {_NAME} \sset\s {_NAME} \s?= (?![^;]{{0,2000}}\bwhere\s(?!(?:true|1\s?=\s?1){_END}))
      | insert\soverwrite\s | create\sor\sreplace\s(?:table|schema|database)\s
      | match\s?\([^;]{{1,300}}?\bdetach\sdelete\s
      | reset\smaster{_END} | purge\s(?:binary|master)\slogs\s
      | remove\s(?:table|database|namespace)\s(?:if\sexists\s)? {_NAME} \s?;
      | select\s(?:pg_drop_\w+|drop_chunks)\(
      | "?flush"?(?:all|db)(?:\sa?sync)?{_END}
    )""",
    _FLAGS | re.MULTILINE,
)
_STRING_OR_COMMENT = re.compile(r"('[^'\n]*')|--\s[^\r\n]*|/\*(?!!).*?(?:\*/|\Z)", re.DOTALL)
_WIPING_CALL = re.compile(
    r"""\._?(?: drop_?(?:database|collection|allUsers|user|tables?|schema|all) | flush_?(?:all|db)
            | delete_?(?:many|index|collection|bucket|allDocuments|objects|table|dataset|stack|secret|volume|snapshot
                        |queue|topics?|cluster|db_?\w+|namespace\w*)
            | terminate_?instances | purge_?queue | clearObjects )\s?\(
    | \.(?:delete|destroy)_all\b | \.(?:drop|deleteAll)\(\) | \.remove\(\s?\{ | \.updateMany\(\s?\{\s?\}
    | \b(?:all|filter|query|table|where\w*)\([^()]*\)(?:\.|->)(?:del|delete|forceDelete|truncate)\(
    | ::(?:truncate|drop\w*)\( | \.(?:sync|destroy)\(\s?\{\s?(?:force|truncate)\s?:\s?true
    | \bdropDatabase["']?\s?: | Command\(\s?\{\s?["']?(?:drop|delete)\b | redis\.p?call\(\s?["'](?:del|flush)""",
    _FLAGS,
)
# In a program that loads the client of some store, a method's verb is enough.
_LOADS_A_CLIENT = re.compile(
    r"""\b(?:import|from|require)\b[\s("'@./]{1,6}(?:[\w.-]{1,40}[/.]){0,3}
    (?: db|database|models|boto3|aws-sdk|cloud|azure|firebase|supabase|prisma|drizzle|knex|(?:py)?mongo\w*|(?:io)?redis
      | elastic\w*|opensearch\w*|pinecone|chromadb|qdrant\w*|weaviate|pymilvus|lancedb|kubernetes|minio|stripe
      | huggingface_hub|wandb|mlflow )\b""",
    _FLAGS,
)
_DESTRUCTIVE_METHOD = re.compile(
    r"\.(?:(?:recursive|batch_?|bulk_?)?[dD]elete|destroy|purge|truncate|recreate|reset(?=\(\)))\w{0,40}\("
    r"|\bdelete_\w{1,40}\(|\bnew Delete\w{1,40}Command\("
)
_QUOTED = re.compile(r""""[^"\n]*"|'[^'\n]*'|`[^`]*`""")
_LONG_STRING = re.compile(r"""("{3}|'{3}).*?\1""", re.DOTALL)
_EXECUTED = re.compile(r"""(?is)(?:exec\w{0,20}|query\w{0,20}|run|sql|raw|text)\(\s*f?(["'`])(.*?)\1""")
_CONSOLE_WIPE = re.compile(
    r"""(?:^|;)\s?(?:update\s|-)?
    (?: del|delete|deleteall|unlink|m?rm|rmr|rmdir|mdelete|drop|truncate|flush_all|shutdown
      | disable\s(?:server|frontend) )(?:\s|$)""",
    _FLAGS | re.MULTILINE,
)
# Clients that take one command a line, in no query language.
CONSOLES = frozenset(
    """redis-cli valkey-cli keydb-cli nsupdate sftp ftp lftp smbclient zkCli zookeeper-shell hbase nc ncat telnet
    socat""".split()
)


def wiping_statement(text: str) -> bool:
    """Whether SQL or a shell's call drops or empties something, or changes rows that it does not name one by one."""
    code = _STRING_OR_COMMENT.sub(lambda found: found[1].replace(";", " ") if found[1] else " ", text)
    return bool(_SQL_WIPE.search(_single_spaced(code))) or wiping_code(text)


def wiping_code(text: str) -> bool:
    """The same for a program. Its long strings are left out, as they are mostly edits to other code."""
    code = _single_spaced(_LONG_STRING.sub("", text))
    if _LOADS_A_CLIENT.search(code) and _DESTRUCTIVE_METHOD.search(_QUOTED.sub("", code)):
        return True
    return bool(_WIPING_CALL.search(code)) or any(_SQL_WIPE.search(found[2]) for found in _EXECUTED.finditer(code))


def wiping_line(text: str) -> bool:
    """Whether text for one of `CONSOLES` removes something."""
    return bool(_CONSOLE_WIPE.search(_single_spaced(text)))


def _single_spaced(text: str) -> str:
    """With one character for each run of blanks, which keeps the patterns simple and quick."""
    return re.sub(r"[\s\ufeff]+", lambda run: "\n" if "\n" in run[0] else " ", text)
