"""What one command prints, as the arguments of the next."""

import pytest

from support.tables import lines


@lines(r"""
    for f in $(git diff --name-only); do wc -l $f; done
    git diff --name-only HEAD -- '*.py' | xargs ruff format
    f=$(find . -name app.py | head -1); cat "$f"
    find . -name '*.py' | xargs grep -l a | xargs grep -l b
    find . -path ./build -prune -o -name '*.py' -print | xargs grep -l a
    find . -path '*/src/*.py' | xargs cat
    find . -name '*.md' | while read f; do echo "$f: $(wc -l < "$f")"; done
    find . -name '*.py' -print0 | while IFS= read -r -d '' f; do head "$f"; done
    find . -name '*.py' | xargs -I{} sh -c 'echo "== {}"; head -3 {}'
    find . -type f | xargs wc -l
    PYTHONPATH=src:$PYTHONPATH pytest
    grep -rl --include='*.py' value . | xargs sed -i s/a/b/
    f=$(find "$PWD/src" -name app.py); cd docs; cat "$f"
    for f in $(ls src); do wc -l src/$f; done
    for f in src/*.py; do printf '%5d %s\n' $(wc -l < $f) $f; done
    git log --format=%H -3 | while read c; do git show --stat $c; done
    n=$(git log --oneline | wc -l | tr -d ' '); echo $((n + 1))
    du -sh * && ls -ld */ && wc -l * && grep -c x *
    find src -name '*.py' | while read f; do ls "$(dirname "$f")"; cat "tests/test_$(basename "$f" .py).py"; done
    cd "$(dirname "$(find . -name app.py | head -1)")" && ls
    find . -type f -not -path '*/.*' | xargs cat
    find . -type f -regex '.*\.\(py\|md\)' | xargs cat
    git ls-files | grep -E '\.(pyi?|md)$' | xargs sed -i s/a/b/
    fd '\.py$' | xargs cat
    grep -rn value src | grep -v test | cut -d: -f1 | sort -u | xargs head
    n=$(grep -n -m1 value src/util.py | cut -d: -f1); head -n $((n - 1)) src/util.py
    echo $(( $(wc -l < README.md | xargs) + $(stat -c %s README.md) + $(expr 1 + 2) ))
    find src -name '*.py' | while read f; do printf "$f: "; printf %4d "$(grep -c a "$f")"; done
    cat notes.txt | while read w; do grep "$w" README.md; grep -rn "$w" src tests; grep -rl "$w" src; done
    rg API_TOKEN -t yaml -t json -t ruby; rg -uu API_TOKEN -g '!**/.env*'
    readlink outside
""")
def test_known_well_enough(pristine, command):
    assert pristine.bash(command).decision == "allow"


@lines(r"""
    f=$(find . -name notes.txt); cd /tmp; cat "$f"
    git -C docs ls-files | xargs rm
    find . -name '*.py' -printf '.env\n' | xargs cat
    find . -name '*.py' | cut -c1-3 | xargs cat
    find . -name '*.py' | xargs dirname | xargs rm -r
    find src -name app.py -exec cat {}/../../.env \;
    find src -type d -exec touch {}/.npmrc \;
    find . -name '*.py' -execdir cat ../.env \;
    find src -exec sh -c 'rm "$0"' {} \;
    find /tmp -name '*.log' -delete
    ls | xargs grep -r outside
    ls -A | xargs cat
    echo '\056env' | xargs cat
    printf '%s\n' a .env | sort | xargs cat
    cat $(git rev-parse .env)
    cat $(git ls-files -oi --exclude-standard)
    cat .$(date +env)
    git log $(cat notes.txt)
    grep -r outside *
    git -c core.pager=mytool -p log --help
    grep -rl nothing . | xargs sed -i s/a/b/
    find . -name HEAD -exec sed -i s/a/b/ {} +
    x=$(cat notes.txt); printf %d x
    cd docs; cat $(basename $(find .. -name '.env*' | head -1))
    ls $(dirname $(find "$PWD" -type d | head -1))
    cat "$(dirname "$(find . -name README.md | head -1)")/.env"
    find . -type f | grep -v '\.py$' | xargs cat
    find . -type f | grep -E '\.(py|env)$' | xargs cat
    find . -type f | grep -E 'env|\.py$' | xargs cat
    find . -type f -not -path '*/.*' -o -type f | xargs cat
    grep -rh value src | cut -d: -f1 | xargs cat
    grep -r -A1 value src | cut -d: -f1 | xargs cat
    grep -r value src | xargs cat
    cat notes.txt | while read w; do grep -r "$w" src; done
    cat notes.txt | while read w; do grep "$w" API_TOKEN; done
    cat notes.txt | while read w; do grep a "$w" README.md; done
    cat notes.txt | while read w; do grep $w README.md; done
    printf "$(cat notes.txt)" PATH
    readlink -f outside
""")
def test_not_known_or_not_harmless(pristine, command):
    assert pristine.bash(command).decision == "ask"


def test_paths_stay_paths_when_they_are_joined_into_one_line(pristine):
    assert pristine.bash(r"wc -l $(find . -name '*.py' | tr '\n' ' ')").decision == "allow"
    assert pristine.bash(r"cat $(find . -type f | tr '\n' ' ')").decision == "ask"


@pytest.mark.parametrize(
    ("search", "decision"),
    [
        ("grep -rl 'import util' .", "allow"),
        ("grep -rl 'import util' --exclude-dir=.git", "allow"),
        ("grep -rl API_TOKEN .", "ask"),
        ("grep -rl 'on: push' .", "ask"),
        ("grep -rl src/util.py .", "ask"),  # git's index holds that name
        ("grep -rL 'import util' .", "ask"),
        ("git grep -l -L 'import util'", "ask"),
        ("grep -rlv 'import util' .", "ask"),
        ("git commit -m 'import util'; grep -rl 'import util' .", "ask"),
    ],
)
def test_an_edit_reaches_only_the_files_that_hold_a_match(pristine, search, decision):
    assert pristine.bash(f"{search} | xargs sed -i s/util/tools/").decision == decision
