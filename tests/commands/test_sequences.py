"""What an earlier part of a command, or its failure, means for a later part."""

import pytest

from support.outcomes import outcome
from support.tables import lines
from vannevar.host import disk


@lines(r"""
    mkdir a/b/c; cd a/b/c; rm -rf src
    mkdir -p notes.txt/a; cd notes.txt/a; rm -rf src
    mkdir a; rmdir a; cd a; rm -rf src
    mkdir -p a/b; rm -r a; cd a/b; rm -rf src
    mkdir a; mv a b; cd a; rm -rf src
    d=$(mktemp -d missing/x.XXXX); cd "$d"; rm -rf src
    d=$(mktemp -d); rm -rf "$d"; cd "$d"; rm -rf src
    cd "$(realpath missing/a)"; rm -rf src
    cp -r src copy; cp copy/*.py src/
    cp -r src copy; mv copy/* src/
    find src -name '*.py' -exec mv {} docs/ \; ; rm docs/dirty.py
    find src -name '*.py' -exec mv {} {}.bak \; ; rm src/*.bak
    find src -name '*.py' -exec mv {} {}.bak \; ; find src -name '*.bak' -delete
    mv notes.txt a; mv src/dirty.py notes.txt; mv a notes.txt
    mv README.md a; mv a notes.txt
    mv notes.txt "docs/notes-$(date +%s).txt"; rm -r docs
    find src -name '*.py' | while read f; do mv "$f" "docs/$(basename "$f")"; done; rm -r docs
    find src -name '*.py' | while read f; do mv "$f" "$(dirname "$f")/main.py"; done
    sort notes.txt | tee notes.txt
    find src -name '*.py' | xargs tee
    uniq README.md notes.txt
    find src -name app.py | xargs dirname | xargs rm -r
    grep -rn value src | cut -d: -f1 | xargs rm
""")
def test_unsaved_work_may_be_lost(pristine, command):
    assert outcome(pristine, command) == "discard"


@lines(r"""
    mkdir a; cd a; rm -rf src
    mkdir a a/b; cd a/b; rm -rf src
    mkdir -p a/b; mkdir a/c; cd a/c; rm -rf src
    rm -rf build; mkdir build; cd build; rm -rf src
    d=$(mktemp -d) || exit; cd "$d"; rm -rf src
    cd "$(realpath docs)"; rm -rf src
    cp -r docs copy; cp copy/*.md src/
    mv notes.txt notes.bak; pytest; mv notes.bak notes.txt
    mv notes.txt "docs/notes-$(date +%s).txt"
    find src -name '*.py' -exec mv {} {}.bak \;
    sort notes.txt | tee -a notes.txt
    cat notes.txt; echo a | tee notes.txt
""")
def test_nothing_is_lost(pristine, command):
    assert outcome(pristine, command) == "allow"


@lines(r"""
    mkdir build/a; echo x > build/a/.npmrc; cp -r build/a/. docs/
    cp -r src copy; for f in $(ls copy); do cp copy/$f src/$f; done
    ln -s .env "link$(date +%s)"; cat link*
    chmod =777 README.md
    chmod +a 'everyone allow write' README.md
    rg -uu -l --json API_TOKEN
""")
def test_other_corners_ask(pristine, command):
    assert pristine.bash(command).decision == "ask"


@pytest.mark.parametrize(
    ("command", "with_gnu", "with_bsd"),
    [
        ("ls -I ../other", "allow", "read"),
        ("ls -w ../other", "allow", "read"),
        ("grep --context API_TOKEN .env", "allow", "unknown"),
        ('cat "$(mktemp -d -t work)/a"', "read", "allow"),
        ('cat "$(mktemp -d --suffix=a)/a"', "allow", "read"),
        ("echo $(( $(stat -f %z README.md) / 2 ))", "unknown", "allow"),
        ("find . -depth 1 -type d", "allow", "allow"),
    ],
)
@pytest.mark.parametrize("platform", ["linux", "darwin"])
def test_each_platform_has_its_own_reading(pristine, monkeypatch, platform, command, with_gnu, with_bsd):
    monkeypatch.setattr(disk, "sys", type("System", (), {"platform": platform}))
    assert outcome(pristine, command) == (with_gnu if platform == "linux" else with_bsd)


@lines(r"""
    sed s/a/b/ src/dirty.py > src/dirty.py
    tr a b < notes.txt > notes.txt
    cat notes.txt | sort > notes.txt
    { echo title; cat notes.txt; } > notes.txt
    for f in src/*.py; do grep -v a $f > $f; done
    find src -name '*.py' | while read f; do sort "$f" > "$f"; done
    echo "" > notes.txt
""")
def test_a_redirect_empties_its_file_first(pristine, command):
    assert outcome(pristine, command) == "discard"


@lines(r"""
    for f in src/*.py; do echo "# title $(cat $f)" > $f; done
    cat notes.txt; sort README.md > notes.txt; cat notes.txt
    find src -name '*.py' | while read f; do sort "$f" > "$f.sorted"; done
    n=$(grep -n a README.md | cut -d: -f1); sed -n "$n,$((n + 9))p" README.md
""")
def test_a_redirect_that_is_an_edit(pristine, command):
    assert outcome(pristine, command) == "allow"


@lines(r"""
    test -d x && mkdir w; cd w; rm -f *.txt
    test -d x || mkdir w && cd w; rm -f *.txt
    if test -d x; then mkdir w; fi; cd w; rm -f *.txt
    case $USER in a) mkdir w;; esac; cd w; rm -f *.txt
    while test -d x; do mkdir w; done; cd w; rm -f *.txt
    git show HEAD:src/dirty.py | tee src/dirty.py
    tee notes.txt < /dev/null
    mv notes.txt b; echo x > notes.txt; mv notes.txt b
    chmod -x docs; cd docs; rm -f *.txt
""")
def test_work_that_is_lost_in_a_roundabout_way(pristine, command):
    assert outcome(pristine, command) == "discard"


@lines(r"""
    mkdir w; cd w; rm -f *.txt
    cd . && mkdir w; cd w; rm -f *.txt
    test -d x && mkdir w && cd w && rm -f *.txt
    if test -d x; then mkdir w; cd w; rm -f *.txt; fi
    mkdir -p w && git status && cd w; true
""")
def test_a_folder_that_is_sure_to_be_there(pristine, command):
    assert outcome(pristine, command) == "allow"


@pytest.mark.parametrize("writer", ["> notes.txt", "| tee notes.txt"])
def test_any_file_that_feeds_a_pipeline_is_lost_when_the_pipeline_empties_it(pristine, writer):
    assert outcome(pristine, f"cat notes.txt README.md | sort {writer}") == "discard"
    assert outcome(pristine, f"cat notes.txt; cat README.md | sort {writer}") == "allow"
