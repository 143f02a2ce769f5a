"""What one command prints, as the arguments of the next."""

from support.tables import lines


@lines(r"""
    for f in $(git diff --name-only); do wc -l $f; done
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
""")
def test_not_known_or_not_harmless(pristine, command):
    assert pristine.bash(command).decision == "ask"
