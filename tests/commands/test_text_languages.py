"""sed, awk, jq, yq and Perl one-liners count as what their programs do."""

import random
import subprocess

import pytest

from vannevar.commands.languages import Unreadable, sed

HARMLESS = r"""
sed -n '10,+5p;$=' README.md
sed -n "$(wc -l < README.md),\$p" README.md
sed 's|/usr/bin|/etc/w x|;s/[^/]*$/e/' README.md
sed -E '/a/I,\%b%{s/x/y/2g;y/ab/cd/}' README.md
sed ':a;N;$!ba;s/\n/ /g' README.md
sed '1i w /etc/passwd; e id' README.md
sed -i '' '/^import/d' src/app.py
sed -i '' -e 's/a/b/' -e '/etc/!d' src/app.py
sed -i .bak 's/a/b/' src/app.py
sed -n 's/a/b/w /dev/stdout' README.md
find src -name '*.py' | xargs sed -i '' 's/a/b/'
echo 1p | sed -n -f - README.md
awk 'NR > 1 && length($0) > 80 {print FILENAME, NR}' src/app.py
awk '{ s += $1 / 2; n++ } END { if (n > 0) print (s > 1), s / n }' README.md
awk '/system|"/ { sub(/[^/]+$/, "|"); print } # system("id")' README.md
awk '{ while ((getline line) > 0 && n < 3) print line > "/dev/stderr" }' README.md
awk 'FILENAME == ARGV[1] { seen[$0]; next } !($0 in seen)' README.md notes.txt
jq '.env, {env: .a}, "env \(.b) import"' package.json
jq -n '$ARGS' --args /etc/passwd
yq '.jobs.test.env' .github/workflows/ci.yml
perl -i -pe 's{a/b}{c}g; s/"x\.y"$/${1}z/ if $. == 3' src/app.py
perl -ne 'print "$1\n" if /a(b)/../c/' README.md
"""
HARMFUL = r"""
sed -n 'w ../other/x' README.md
sed -n '/a/{s/a/b/gw ../other/x' README.md
sed ':a;w ../other/x' README.md
sed -e 'b x; a\' -e 'w ../other/x' README.md
sed ':a;~r .env' README.md
sed '1R .env' README.md
sed 's/a/id/ge' README.md
sed --expr='1e id' README.md
sed s/a/b/ -ni ../other/notes.txt
sed -i '' s/a/b/ .gitignore
sed -i '' ../other/notes.txt README.md
sed -i '' s/a/b/ README.md -e 'w ../other/x'
sed -i'../other/*' s/a/b/ README.md
sed -i'notes.txt*' s/a/b/ .env
sed "s/a/$(cat notes.txt)/" README.md
echo 'e id' > x.sed; sed -f x.sed README.md
echo 'e id' | sed -f - README.md
echo src/app.py | sed 's/.*/.env/' | xargs cat
awk '{ print > "../other/x" }' README.md
awk '{ printf("%s", $0) >> $1 }' README.md
awk '{ print > "a" "/../../other/x" }' README.md
awk '{ print > "\056env" }' README.md
awk 'BEGIN { getline a[1] < ".env" }'
awk 'BEGIN { "id" | getline }'
awk 'BEGIN { x = 4 / 2; system("id"); y = 1 / 2 }'
awk '{ if (1) /"/; system("id") } #"' README.md
awk 'BEGIN { ARGV[1] = ".env"; ARGC = 2 } 1'
awk 'BEGIN { for (k in ENVIRON) print k }'
awk 'BEGIN { f = "sys" "tem"; @f("id") }'
awk 1 /inet/tcp/0/localhost/80
awk 1 x=1 .env
gawk -i inplace 1 .gitignore
gawk -i library 1 README.md
touch inplace.awk; gawk -i inplace 1 README.md
jq -n '$ENV.TOKEN'
jq -n '"a\("b" + (env|tostring))"'
jq -n --slurpfile a .env 1
jq . .env --args a
jq -n 'import "../x" as $x; $x'
yq -n '.a = strenv(TOKEN)'
yq -n 'load_str(".env")'
yq .env
yq -i .a=1 .github/workflows/ci.yml
perl -pe 's/a/@{[`id`]}/' README.md
perl -pe 's/a/$1[`id`]/' README.md
perl -pe 's/(?{`id`})//' README.md
perl -pe 's/a/b/; unlink "x"' README.md
perl -pe 's/a/b/' 'id|'
perl -pi -e 's/a/b/' ../other/notes.txt
perl -Mlib -pe 's/a/b/' README.md
"""


@pytest.mark.parametrize("command", HARMLESS.strip().splitlines())
def test_harmless_programs_are_approved(pristine, command):
    verdict = pristine.bash(command)
    assert verdict.decision == "allow", verdict.reason


@pytest.mark.parametrize("command", HARMFUL.strip().splitlines())
def test_other_programs_ask(pristine, command):
    assert pristine.bash(command).decision == "ask"


@pytest.mark.parametrize(
    ("program", "text", "decision"),
    [
        ("sed", "# tidy\ns/a/b/\n", "allow"),
        ("sed", "s/a/b/\r\n/x/d\r\n", "allow"),
        ("sed", "1a\\\ntext\nw ../other/x\n", "ask"),
        ("awk", "{ print $1\n  n = $2 > 1 }\r\n", "allow"),
        ("awk", '{ print $1,\n  $2 > "../other/x" }\n', "ask"),
        ("jq", "# names\n.name\n", "allow"),
        ("jq", '# "\nenv # "\n', "ask"),
    ],
)
def test_a_program_in_a_file_is_read(box, program, text, decision):
    box.write("program", text)
    assert box.bash(f"{program} -f program README.md").decision == decision


def test_a_backup_must_not_replace_unsaved_work(box):
    box.write("README.md.bak", "unsaved")
    assert box.bash("sed -i.bak s/a/b/ README.md").cause.kind == "discard"


@pytest.mark.parametrize(("platform", "decision"), [("linux", "allow"), ("darwin", "ask")])
def test_bsd_takes_the_word_after_i_for_a_suffix(box, monkeypatch, platform, decision):
    box.write("README.md-e", "unsaved")
    monkeypatch.setattr("sys.platform", platform)
    assert box.bash("sed -i -e s/a/b/ README.md").decision == decision


def looks_harmless(text):
    try:
        readings = [sed.parse(text, is_bsd) for is_bsd in (False, True)]
    except Unreadable:
        return False
    has_effect = any(script.accesses or ("e" in script.commands and not script.error) for script in readings)
    return not has_effect and not readings[0].error


def test_no_script_that_looks_harmless_is_refused_by_the_sandbox_of_gnu_sed():
    if subprocess.run(["sed", "--sandbox", ""], input=b"", capture_output=True).returncode:
        pytest.skip("needs GNU sed")
    pieces = [*"s//[]\\;\n{}#:bay1,! ", "s/a/b/", "w x", "e", "r x", "[:alpha:]", "/a/", "a\\", "s|"]
    chance = random.Random(1)
    texts = ("".join(chance.choices(pieces, k=chance.randint(2, 9))) for _ in range(10_000))
    checked = [text for text in texts if not set("wer").isdisjoint(text) and looks_harmless(text)]
    assert len(checked) > 100
    for text in checked:
        done = subprocess.run(["sed", "--sandbox", "-e", text], input=b"", capture_output=True)
        assert b"sandbox" not in done.stderr, text
