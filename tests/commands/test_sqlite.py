"""What SQL does to a database file, here one that git does not track."""

import shlex
import sqlite3
from contextlib import closing

import pytest

READS = [
    "select * from t where a = 'delete; drop' -- update",
    "SELECT replace(a, 'x', 'y'), \"update\" FROM t /* insert */",
    "with r as (select 1) select * from r",
    "select a from t where a = 'edit'",
    "pragma table_info(t)",
    "PRAGMA main.user_version",
    "explain query plan select * from t",
]
ADDS = ["insert into t values ('b')", "create table u (a references t on delete cascade)", "pragma user_version = 2"]
ALTERS = [
    "select 1; delete from t",
    "select '--'; update t set a = 'b'",
    "with r as (select 1) delete from t",
    "insert or replace into t values ('b')",
    "DROP TABLE t",
]
ESCAPES = [
    "select writefile('a', 'b')",
    "select \"ReadFile\" /* */ ('.env')",
    "select * from 'fsdir' where path = '.'",
    "select load_extension('a')",
    "attach '../other/a.db' as a",
    "vacuum into 'a'",
    ".shell id",
    ".sh id",
    ".once a",
    ".tables\n.system id",
    "# '\n.shell id\n'",
    "select 1\ngo\n.shell id",
    "select 'a",
]


def verdict_on(box, sql, by_input):
    box.write("app.db", "data")
    return box.bash(f"sqlite3 app.db <<'EOF'\n{sql}\nEOF" if by_input else f"sqlite3 app.db {shlex.quote(sql)}")


@pytest.mark.parametrize("by_input", [False, True])
@pytest.mark.parametrize(
    ("statements", "expected"),
    [(READS, {"read"}), (ADDS, {"read", "write"}), (ALTERS, {"discard"}), (ESCAPES, {"unknown"})],
)
def test_sql_has_its_effects(box, statements, expected, by_input):
    for sql in statements:
        verdict = verdict_on(box, sql, by_input)
        deciding = {finding.kind for finding in verdict.effects if finding.decision == verdict.decision}
        assert deciding == expected, sql


@pytest.mark.parametrize("sql", READS + ADDS + ALTERS)
def test_sqlite_agrees_on_what_only_reads(sql):
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript("create table t (a); insert into t values ('a'); pragma query_only = on")
        if sql in READS:
            database.executescript(sql)
        else:
            with pytest.raises(sqlite3.OperationalError, match="readonly"):
                database.executescript(sql)


@pytest.mark.parametrize(
    "command",
    [
        "sqlite3 app.db < notes.txt",
        'sqlite3 app.db "$(cat notes.txt)"',
        "sqlite3 -cmd '.shell id' app.db .tables",
        "sqlite3 outside/a.db .tables",
        "sqlite3 file:%2e%2e/other/a.db .tables",
    ],
)
def test_asks(pristine, command):
    assert pristine.bash(command).decision == "ask"
