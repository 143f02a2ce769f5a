"""DuckDB, whose SQL reads and writes files and URLs. A stored view can too, so even a plain query asks."""

from __future__ import annotations

import re

from vannevar.commands.catalog.shared.gists import beyond_gist, record_gist, takes_a_program_from_its_input
from vannevar.commands.engine.arguments import write_output
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.model.effects import Kind
from vannevar.shell.values import SILENT, sampled

# Comments, escapes and dollar quotes are not read: each leaves a stray character.
_TOKEN = re.compile(
    r"""\s+|(?P<token>'[^'\\]*'|"[^"\\]*"|\w+(\.\w+)*|::|(?!--|/\*)[-+*/%<>=!|(),;\[\]]|\.(?=\*))|(?P<stray>.)""",
    re.ASCII | re.DOTALL,
)
_LOOKS = re.compile(r"\.(tables|schema)( \w+)?")
_READING_STARTS = frozenset("select from with values describe summarize show explain".split())
_CHANGES = frozenset(
    """alter attach call copy create delete drop export import insert install load merge pragma set truncate update
    pg_settings""".split()
)
_READERS = frozenset(
    "read_csv read_csv_auto read_json read_json_auto read_ndjson read_parquet parquet_schema parquet_metadata".split()
)
# What may stand before a parenthesis. Other functions read the environment or files, or run more SQL.
_PURE_CALLS = frozenset(
    """select from where and or not in exists any all as on using join over filter by having when then else case values
    union intersect except exclude distinct between describe summarize copy cast try_cast extract decimal varchar
    count count_if sum avg min max median mode stddev variance corr quantile quantile_cont approx_count_distinct
    arg_min arg_max first last any_value list string_agg array_agg abs round floor ceil sqrt ln coalesce nullif ifnull
    if greatest least length len lower upper trim left right substr substring concat replace split_part contains
    starts_with regexp_matches regexp_extract regexp_replace date_trunc date_part date_diff strftime strptime year
    month day hour epoch now typeof unnest range generate_series row_number rank dense_rank ntile lag lead
    json_extract json_extract_string""".split()
)
# Where a table is expected, such a name stands for the file, with or without quotes.
_DATA_FILE = re.compile(r"\.([ct]sv|(nd)?jsonl?|parquet|xlsx|avro|arrow|d?db|duckdb|sqlite3?|gz|zst)\b", re.IGNORECASE)
_PLAIN_PATH = re.compile(r"[\w./][\w./*= -]*")
_MAKES_A_TABLE = re.compile(r"create (or replace )?(table|view) \w+ as |insert into \w+ ")
_EXPORT_SETTINGS = re.compile(
    r"(\( ((format|header|delimiter|compression|csv|parquet|json|true|false|zstd|,|'.') )+\))?"
)


def _statements(text: str) -> list[list[str]] | None:
    statements: list[list[str]] = [[]]
    for found in _TOKEN.finditer(text):
        token = found["token"]
        if found["stray"]:
            return None
        if token == ";":
            statements.append([])
        elif token:
            statements[-1].append(token)
    return list(filter(None, statements))


def _follow_query(call: Call, tokens: list[str]) -> bool:
    """Record the files that it reads, and say whether that is all that it does."""
    words = [token.lower() for token in tokens]
    files = [token.strip("'\"") for token in tokens if _DATA_FILE.search(token)]
    for at, (word, after) in enumerate(zip(words, words[1:])):
        if word[0] in "'\"" and after[0] == word[0]:  # they are joined into one name
            return False
        if after == "(" and word in _READERS:
            name, end = [*tokens[at + 2 : at + 4], "", ""][:2]
            if not name.startswith("'") or end not in (",", ")"):
                return False
            files.append(name.strip("'"))
        elif after == "(" and re.match(r'[\w"]', word) and word not in _PURE_CALLS:
            return False
    plain = list(filter(_PLAIN_PATH.fullmatch, files))
    call.use("target", *plain)
    return plain == files and bool(words) and words[0] in _READING_STARTS and _CHANGES.isdisjoint(words)


def _follow_export(call: Call, tokens: list[str]) -> bool:
    """For `COPY (query) TO 'file' (settings)` and `COPY table TO 'file'`."""
    words = [token.lower() for token in tokens]
    if "to" not in words[:-1]:
        return False
    at = words.index("to")
    query = tokens[2 : at - 1] if words[1] == "(" and words[at - 1] == ")" else ["from", *tokens[1:at]]
    path = tokens[at + 1].strip("'")
    is_plain = tokens[at + 1].startswith("'") and _PLAIN_PATH.fullmatch(path)
    if not is_plain or not _EXPORT_SETTINGS.fullmatch(" ".join(words[at + 2 :])):
        return False
    write_output(call, path)
    return (words[1] == "(" or at == 2) and _follow_query(call, query)


def _follow_statement(call: Call, tokens: list[str], databases: list[str]) -> bool:
    if tokens[0].lower() == "copy":
        return _follow_export(call, tokens)
    if start := _MAKES_A_TABLE.match(" ".join(tokens).lower()):
        call.use("replace" if start[1] else "write", *databases)
        return _follow_query(call, tokens[len(start[0].split()) :])
    return _follow_query(call, tokens)


def _is_followed(call: Call, text: str, databases: list[str]) -> bool:
    if _LOOKS.fullmatch(text):
        return True
    statements = _statements(sampled(text) or text)
    return statements is not None and all(_follow_statement(call, each, databases) for each in statements)


def _duckdb(call: Call) -> None:
    record_gist(call, "duckdb -c", "runs SQL on local files", Kind.UNKNOWN)
    databases = [name for name in call.operands[:1] if name != ":memory:"]
    for name in databases:
        if not _PLAIN_PATH.fullmatch(name):
            beyond_gist(call, name, "may be more than a local file")
        call.use("read" if call.exists(name) else "edit", name)
    texts = [*call.operands[1:], *call.values("-c")]
    if not texts and call.stdin != SILENT:
        if not call.stdin.exact:
            takes_a_program_from_its_input(call)
        texts = list(call.stdin.values)
    for text in texts:
        if not _is_followed(call, text, databases):
            call.unknown("has SQL or a dot-command that may change data, or reach other files or programs", text)


command(
    "duckdb",
    flags="-ascii -bail -batch -box -column -csv -echo -header -noheader -html -json -line -list -markdown -table "
    "-readonly -safe -no-stdin -separator= -nullvalue=",
    options={
        "-c|-s": "own",
        "-cmd": "program",
        "-f|-init": "read, adds unknown",
    },
    operands="own*",
    syntax="long",
    help="--help --version -help -version",
    then=_duckdb,
    examples={
        """duckdb -c "select count(*) from 'a.csv'" """: "unknown, read a.csv",
        """duckdb -c "copy (from read_csv('a')) to 'b.parquet'" """: "unknown, read a, write b.parquet",
    },
)
