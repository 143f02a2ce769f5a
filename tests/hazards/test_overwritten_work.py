"""Unsaved work that gives way to a tool's result, or to the output of a filter that selects nothing."""

import pytest

from support.outcomes import outcome
from support.tables import lines


@lines("""
    grep absent README.md
    grep -in -e absent -e missing README.md docs/guide.md
    grep -v Demo README.md
    rg 'ab+sent|missing' README.md
    cat README.md | grep absent | sort -u | cut -d: -f1
    grep Demo README.md | grep absent
    tail -n +2 README.md
    sed -n 50,60p README.md
    sed -n '/absent/,/end/p' README.md
    sed 1d README.md
    awk '/absent/ { print $1 }' README.md
    awk 'NR > 1' README.md
""")
def test_a_filter_that_selects_nothing_empties_the_file(pristine, command):
    assert outcome(pristine, f"{command} > notes.txt") == "discard"
    assert outcome(pristine, f"{command} | tee notes.txt") == "discard"
    assert outcome(pristine, f"{command} > src/util.py") == "allow"
    assert outcome(pristine, f"{command} >> notes.txt") == "allow"


@lines("""
    grep Demo README.md
    grep -i demo README.md
    grep -v absent README.md
    grep -c absent README.md
    grep -r import src
    grep absent README.md | wc -l
    grep -n Demo README.md | grep 1:
    tr D X < README.md | grep Xemo
    tail -n +1 README.md
    sed -n 1,60p README.md
    awk 'NR >= 1' README.md
    grep absent README.md | awk 'END { print NR }'
    { grep absent README.md; echo done; }
    { echo start; grep absent README.md; }
    echo absent >> README.md; grep absent README.md
    pytest; grep absent README.md
""")
def test_a_filter_that_may_print_makes_an_edit(pristine, command):
    assert outcome(pristine, f"{command} > notes.txt") == "allow"


@lines("""
    sed -n 'w FILE' README.md
    awk '{ print > "FILE" }' README.md
    xxd README.md FILE
    jest --json --outputFile=FILE
    sort README.md -o FILE
    pytest --cov-report=json:FILE
    pytest -o log_file=FILE
    mocha -R json -O output=FILE
    python -m json.tool package.json FILE
""")
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("data.json", "discard"),
        ("users.csv", "discard"),
        ("src/routes.py", "discard"),
        ("src/report.py", "discard"),
        ("CHANGELOG.md", "discard"),
        ("build/dev.db", "allow"),
        ("junit.xml", "allow"),
        ("testResults.json", "allow"),
        ("reports/unit.json", "allow"),
        ("app.min.js", "allow"),
    ],
)
def test_the_name_tells_work_from_an_earlier_result(box, command, name, expected):
    assert outcome(box, command.replace("FILE", name)) == "allow"
    box.write(name, "unsaved\n")
    assert outcome(box, command.replace("FILE", name)) == expected


def test_an_ignored_database_is_no_earlier_result(box):
    box.write(".git/info/exclude", "dev.db\ndata.json\n")
    box.write("dev.db", "rows")
    box.write("data.json", "{}")
    assert outcome(box, "xxd README.md dev.db") == "discard"
    assert outcome(box, "xxd README.md data.json") == "allow"


@lines("""
    git show HEAD:FILE | sed s/1/3/ > FILE
    git show HEAD:FILE | sort | uniq | tee FILE
    echo "$(git show HEAD:FILE)" > FILE
""")
def test_a_committed_version_replaces_the_changes_through_any_filter(pristine, command):
    assert outcome(pristine, command.replace("FILE", "src/dirty.py")) == "discard"
    assert outcome(pristine, command.replace("FILE", "src/util.py")) == "allow"
