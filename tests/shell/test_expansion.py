"""The words that a command gets, under bash's reading and zsh's."""

import pytest


def files_read(box, command):
    verdict = box.bash(command)
    assert verdict.decision == "allow", verdict.reason
    reads = (finding for finding in verdict.effects if finding.description.startswith("reads "))
    return {finding.path.removeprefix(f"{box.project}/") for finding in reads}


@pytest.mark.parametrize(
    ("command", "files"),
    [
        ("cat {a,b{1..2}}.x", {"a.x", "b1.x", "b2.x"}),
        ("cat {08..10}", {"08", "09", "10"}),
        ("cat '{a,b}' {c}", {"{a,b}", "{c}"}),
        ("cat src/[au]*.py", {"src/app.py", "src/util.py"}),
        ("cat 'src/*.py'", {"src/*.py"}),
        ("cat *.none", {"*.none"}),
        ("cat **/guide.md", {"docs/guide.md", "**/guide.md"}),
        ("cat ~/project/a", {"a"}),
        ("x='a b'; cat \"$x\"", {"a b"}),
        ("x='a b'; cat $x", {"a", "b", "a b"}),
        ("x='docs/*'; cat $x", {"docs/guide.md", "docs/*"}),
        ("x=dir/a.tar.gz; cat ${x##*/} ${x%%.*} ${x/a./b.} ${x:4:1}", {"a.tar.gz", "dir/a", "dir/b.tar.gz", "a"}),
        ("x=; cat ${x:-a} ${x-b} ${x:+c} ${x+d}", {"a", "d"}),
        ('x=1; cat "${x+\\a}"', {"\\a"}),
        ("x=a; x+=b; cat $x", {"ab"}),
        ('a=(p "q r"); a+=(s); cat "${a[@]}"', {"p", "q r", "s"}),
        ("a=(p); a+=q; cat $a", {"pq", "p", "q"}),
        ('a=(p q); read a <<<r; cat "${a[@]}"', {"r", "q"}),
        ("set -- a b c; shift; cat $2", {"c"}),
        ("cat $(echo a; printf '%s\\n' b c)", {"a", "b", "c"}),
        ('cat "$(echo a >/dev/null; echo b)"', {"b", "a\nb"}),
        ("export x={a,b}; cat $x", {"b", "{a,b}"}),
    ],
)
def test_words(pristine, command, files):
    assert files_read(pristine, command) == files


@pytest.mark.parametrize(
    "command",
    [
        "cat {a,../b}",
        'cat ""~/other/notes.txt',
        "x=; cat $x~/other/notes.txt",
        "x=src/a; cat $x:h:h/b",
        "cat ./.env$!",
        "set -- *.md .env; cat $2",
        "echo 'cat .env' > >(sh)",
        "ls >&'$(touch made)'",
        "x='a[$(touch made)]'; echo $((x))",
        "x='a[$(touch made)]'; [[ $x -eq 1 ]]",
        "x='a[$(touch made)]'; a=(p); echo ${a[x]}",
        "x='a[$(touch made)]'; y=p; echo ${y:1:x}",
        "x='a[$(touch made)]'; test -v \"$x\"",
        "x='a[$(touch made)]'; read \"$x\"",
        "(( n = 1 )); n='a[$(touch made)]'",
        "TRY_BLOCK_ERROR='a[$(touch made)]'",
        "echo ${1:=a}",
        'for f in /tmp/*; do rm -rf "$f"; done',
        "IFS=x; ls",
    ],
)
def test_what_an_expansion_may_hide_asks(pristine, command):
    assert pristine.bash(command).decision == "ask"
