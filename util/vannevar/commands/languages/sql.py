"""Tells what SQL can do to a database. Text that a client might cut into other tokens than we do is unknown."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import Literal

Server = Literal["postgres", "mysql"]


class Access(IntEnum):
    READS = 0
    ADDS = 1
    ALTERS = 2  # data that was there may be gone
    UNKNOWN = 3  # it may reach other files or programs


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_SQLITE_TOKEN = re.compile(
    r"""(?P<skipped>[ \t\r\n]+|--[^\n]*|/\*.*?\*/)
    |^\.[^\n]*|'(?:[^']|'')*'|"(?:[^"]|"")*"|`(?:[^`]|``)*`|\[[^\]]*\]|\w+|(?!/\*)[-+*/%<>=!~&|(),.;?]|(?P<stray>.)""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
# Servers differ, by their settings too, on backslashes, comments and dollar quotes, so none of those is read.
_SERVER_TOKEN = re.compile(
    r"""(?P<skipped>[ \t\r\n]+)|'[^'\\]*'|"[^"\\]*"|`\w+`|\w+|::|(?!--|/\*)[-+*/%<>=!~&|(),.;?@\[\]]|(?P<stray>.)""",
    re.VERBOSE | re.DOTALL,
)
_READING_DOT_COMMAND = re.compile(
    r"""\.(tables?|schema|fullschema|indexes|indices|databases|dbinfo|dump|headers?|mode|width|separator|nullvalue
    |print|echo|bail|timer|timeout|changes|stats|eqp|explain|show|help|version|quit|exit)(\s.*)?""",
    re.VERBOSE,
)
_ESCAPING_FUNCTIONS = _words("edit eval load_extension readfile writefile realpath fts3_tokenizer sha3_query")
_ESCAPING_TABLES = _words("fsdir zipfile sqlite_dbpage temp_store_directory data_store_directory")
_REPORTING_PRAGMAS = _words(
    "table_info table_xinfo table_list index_list index_info index_xinfo foreign_key_list foreign_key_check "
    "integrity_check quick_check database_list compile_options collation_list function_list module_list page_count "
    "freelist_count data_version foreign_keys busy_timeout query_only case_sensitive_like"
)
_STORED_PRAGMAS = _words(
    "journal_mode user_version schema_version application_id page_size encoding auto_vacuum synchronous cache_size "
    "wal_autocheckpoint"
)
_ALTERING = _words("delete drop update alter replace truncate merge")
_ADDING = _words("insert create reindex analyze vacuum")
_READING_STARTS = _words("select with values explain begin commit end rollback")

_SERVER_STARTS = _words("select with values table show explain describe desc")
_SERVER_CHANGES = _ALTERING | _words("insert create into call do copy grant revoke execute set lock share procedure")
# What may stand before a parenthesis in a query that changes nothing. Any other function may be the database's own.
_PURE_CALLS = _words(
    """select from where and or not in exists any all some as on using join lateral over filter by having when then else
    case values union intersect except distinct between like group explain array row cast extract interval numeric
    decimal varchar char count sum avg min max abs round floor ceil coalesce nullif ifnull if greatest least length
    lower upper trim left right substr substring concat concat_ws replace split_part position to_char to_timestamp
    date date_trunc date_part date_format now age version database current_database current_schema string_agg array_agg
    group_concat array_length unnest generate_series row_number rank dense_rank lag lead json_agg jsonb_agg to_json
    to_jsonb row_to_json json_build_object jsonb_build_object jsonb_pretty jsonb_array_length jsonb_typeof json_extract
    pg_size_pretty pg_database_size pg_relation_size pg_total_relation_size pg_typeof"""
)
_PSQL_REPORT = re.compile(r"\\(d[a-zA-Z]{0,3}\+?|l\+?|list|z|x|conninfo|timing|q)( +[\w.*\"]+)? *;?")
_MYSQL_CLIENT_COMMANDS = _words("system source tee pager edit delimiter connect")
_STORED_CREDENTIALS = re.compile(
    r"""pg_(shadow|authid|user_mapping|subscription|read_\w*file)|user_mapping_options|conninfo\b(?<!\\conninfo)
    |\\d(eu|Rs)\w*\+|load_file|authentication_string|mysql\W+(user|global_priv|servers)|show\s+create\s+user""",
    re.IGNORECASE | re.VERBOSE,
)


def _tokens(pattern: re.Pattern[str], text: str) -> list[str] | None:
    matches = list(pattern.finditer(text))
    if any(match["stray"] for match in matches):
        return None
    return [match[0].lower() for match in matches if not match["skipped"]]


def _statements(tokens: list[str]) -> Iterator[list[str]]:
    """A dot-command ends with its line."""
    statement: list[str] = []
    for token in tokens:
        if token != ";":
            statement.append(token)
        if statement and (token == ";" or _is_dot_command(statement[0])):
            yield statement
            statement = []
    if statement:
        yield statement


def _is_dot_command(token: str) -> bool:
    return token.startswith(".") and len(token) > 1


def _keywords(statement: list[str]) -> set[str]:
    """Its tokens, less the function that is spelled like the statement REPLACE."""
    return {token for token, after in zip(statement, [*statement[1:], ""]) if (token, after) != ("replace", "(")}


def sqlite_access(text: str) -> Access:
    """What the sqlite3 shell does with this argument or input."""
    tokens = _tokens(_SQLITE_TOKEN, text)
    if tokens is None:
        return Access.UNKNOWN
    return max(map(_sqlite_statement, _statements(tokens)), default=Access.READS)


def _sqlite_statement(statement: list[str]) -> Access:
    first, keywords = statement[0], _keywords(statement)
    if _is_dot_command(first):
        return Access.READS if _READING_DOT_COMMAND.fullmatch(first) else Access.UNKNOWN
    names = [token.strip("'\"`[]") for token in statement]  # any kind of quote can hold a name
    called = {name for name, after in zip(names, statement[1:]) if after == "("}
    escapes = called & _ESCAPING_FUNCTIONS or _ESCAPING_TABLES.intersection(names)
    if escapes or "attach" in keywords or {"vacuum", "into"} <= keywords or {"create", "virtual"} <= keywords:
        return Access.UNKNOWN
    # A line that holds only `go` or `/` also ends a statement, so what follows it could be anything.
    if any(map(_is_dot_command, statement)) or "go" in keywords or _follows_slash(statement):
        return Access.UNKNOWN
    if first == "pragma":
        return _pragma(names[3:] if names[2:3] == ["."] else names[1:])
    if first != "create" and keywords & _ALTERING:
        return Access.ALTERS
    if first == "create" and "trigger" in keywords:
        return Access.ALTERS
    if keywords & _ADDING:
        return Access.ADDS
    return Access.READS if first in _READING_STARTS and "pragma" not in keywords else Access.UNKNOWN


def _follows_slash(statement: list[str]) -> bool:
    return any(token == "/" and (after == "." or after in _ALTERING) for token, after in zip(statement, statement[1:]))


def _pragma(words: list[str]) -> Access:
    if "/" in words or not words:
        return Access.UNKNOWN
    if words[0] in _STORED_PRAGMAS:
        return Access.READS if len(words) == 1 else Access.ADDS
    return Access.READS if words[0] in _REPORTING_PRAGMAS else Access.ALTERS


def server_access(text: str, server: Server) -> Access:
    """What psql or mysql does with this text. Here UNKNOWN means that the client itself may run something."""
    if server == "postgres":
        lines = text.split("\n")
        reports = [line for line in lines if _PSQL_REPORT.fullmatch(line.strip())]
        if len(reports) == sum(bool(line.strip()) for line in lines):
            return Access.READS
    else:
        text = re.sub(r"\\G\s*$", ";", text)
    words = set(re.findall(r"(?:^|;)\s*(\w+)", text.lower(), re.MULTILINE))
    if "\\" in text or (server == "mysql" and words & _MYSQL_CLIENT_COMMANDS):
        return Access.UNKNOWN
    tokens = _tokens(_SERVER_TOKEN, text)
    return Access.READS if tokens is not None and all(map(_is_query, _statements(tokens))) else Access.ALTERS


def _is_query(statement: list[str]) -> bool:
    if statement[0] == "show":
        statement = [token for token in statement if token != "create"]
    calls = [(before, name) for before, name, after in zip(["", *statement], statement, statement[1:]) if after == "("]
    is_pure = all(not re.match(r"[\w\"`]", name) or (name in _PURE_CALLS and before != ".") for before, name in calls)
    return statement[0] in _SERVER_STARTS and is_pure and not _keywords(statement) & _SERVER_CHANGES


def reads_credentials(text: str) -> bool:
    return bool(_STORED_CREDENTIALS.search(text))
