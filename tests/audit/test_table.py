import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vannevar.audit.table import Usage, format_table, read_table
from vannevar.masking import mask

HEADER = b"auto\tuser\tdenied\tcommand\tlast_seen\tcwd\tproject\tformat\n"
AWKWARD = ["a\nb", "a\r\nb\t", r"echo \n \\ \u0041", 'echo "é, ü; x"', "=1+1", "'q' x", "true", "\x1b[2J", "\ud800"]


@given(st.lists(st.text(min_size=1) | st.text("\\nrtu0\n\t\r'\"=", min_size=1)))
def test_any_command_survives_on_one_line(tmp_path_factory, commands):
    usages = [Usage(command, user=1) for command in commands]
    file = tmp_path_factory.getbasetemp() / "table.tsv"
    file.write_bytes(format_table(usages).encode())
    assert read_table(str(file)) == ([Usage(mask(command), user=1) for command in commands], "")
    assert len(file.read_text(encoding="utf-8").splitlines()) == len(commands) + 1


@pytest.mark.parametrize("command", ["=cmd()", "+1", "-1", "@SUM(A1)", " =1", "\t=1", '"=1"', "007", "true", "mar 1"])
def test_a_cell_stays_text_in_a_spreadsheet(audit, command):
    audit.history(command)
    assert next(iter(audit.statuses())).startswith("'")


@pytest.mark.parametrize(
    ("encoding", "options"),
    [
        ("utf-8-sig", {"delimiter": "\t"}),
        ("utf-16", {"delimiter": "\t"}),
        ("utf-8", {"delimiter": "\t", "quoting": csv.QUOTE_ALL, "lineterminator": "\r"}),
        ("utf-8", {"delimiter": ";"}),
        ("utf-8", {"delimiter": ","}),
    ],
)
def test_a_table_saved_again_by_a_spreadsheet_still_reads(tmp_path, encoding, options):
    usages = [Usage(command, auto=2, cwd="/a") for command in AWKWARD]
    rows = [[*row[::-1], ""] for row in csv.reader(io.StringIO(format_table(usages)), delimiter="\t")]
    with open(tmp_path / "saved", "w", encoding=encoding, newline="") as file:
        csv.writer(file, **options).writerows([["Audit, March"], *rows, ["", ""]])
    assert read_table(str(tmp_path / "saved")) == (usages, "")


@pytest.mark.parametrize("count", ["1200", "1,200", "1.200", "1\u00a0200", "1,200.00"])
def test_a_count_may_have_its_thousands_marked(tmp_path, count):
    (tmp_path / "saved").write_bytes(HEADER + f"{count}\t0\t0\tls\t\t\t\t1\n".encode())
    assert read_table(str(tmp_path / "saved")) == ([Usage("ls", auto=1200)], "")


@pytest.mark.parametrize(
    ("content", "status", "message"),
    [
        (b"", 1, "the column 'command' is missing"),
        (HEADER + b"many\t0\t0\tls\t\t\t\t1\n", 1, "line 2: 'many' in the column 'auto' is not a count"),
        (HEADER + b"1\t0\t0\tls\t\t\t\t2\n", 1, "a later version of Vannevar wrote it"),
        (HEADER + b"1\t0\t0\techo caf\xe9\t\t\t\t1\n", 0, "is not saved as UTF-8"),
        (HEADER + b"1\t0\t0\tls\n", 1, "line 2: it has fewer cells than the headings"),
        (HEADER.replace(b"cwd", b"Working folder"), 1, "the column 'cwd' is missing, or has another heading"),
        (HEADER.replace(b"last_seen", b"when"), 1, "the column 'last_seen' is missing, or has another heading"),
        (HEADER.replace(b"project", b"repo"), 1, "the column 'project' is missing, or has another heading"),
        (b"User\t" + HEADER, 1, "the column 'user' is there twice"),
        (HEADER.replace(b"last_seen", b"Last Seen") + b"1\t0\t0\tls\t\t\t\t1\n", 0, ""),
    ],
)
def test_a_spoilt_table_names_the_cause(audit, box, content, status, message):
    box.write("audit-output/claude_bash_commands.tsv", content)
    run = audit.run("check")
    assert run.status == status
    assert message in run.err
