import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.tables import lines
from vannevar.host.search import may_match
from vannevar.model.effects import Search


@lines(r"""
    cat .env
    cat src/.env.production
    cat .e*
    cat < .env
    cat deploy/id_ed25519
    cat server.key
    cat config/credentials.json
    cat /tmp/prod.env
    cat /proc/1/environ
    cp .env /tmp/a
    mv .env a
    ln .env a
    cp -r . /tmp/copy
    echo A=1 >> .env
    source .env
    git add -f .env
    git add -f .
    git stash --all
    git show HEAD:.env
    git diff --no-index /dev/null .env
    git diff --no-index docs .
    grep -r API_TOKEN .
    grep -ri 'api_.*n=' .
    grep -rE '(nothing|TOKEN)' .
    grep -rv nothing .
    grep -r '' --include='.e*'
    grep -r --exclude=a --include='*.py' API .
    rg -uu API
    rg -g .env API
    find . -type f -exec cat {} +
    find . -name '*.py' -o -name .env | xargs cat
    find . -name '*.py' -o -exec cat {} \;
    find . ! -name '*.py' -type f -exec cat {} \;
    grep -rl API . | xargs cat
    for f in $(find . -name '.e*'); do cat $f; done
    grep -r x ~
    env
    printenv API_TOKEN
    echo $API_TOKEN
    x=${API_TOKEN:0:4}; echo "$x"
    cat <<< "$API_TOKEN"
    export -p
    set
""")
def test_secrets_are_hazards(pristine, command):
    verdict = pristine.bash(command)
    assert (verdict.decision, verdict.hazard) == ("ask", True)


@lines(r"""
    cat .env.example deploy/id_rsa.pub src/secrets.py
    ls -l .env && test -f .env && stat .env
    grep -rn TODO .
    grep -rnE '^\s*(import|from) \w+' .
    grep -rl API_TOKEN .
    grep -r API_TOKEN --include='*.py' .
    grep -r API_TOKEN --exclude='.env' --exclude-dir=.git .
    grep -r API_TOKEN src
    rg API_TOKEN
    git grep API_TOKEN
    git add -A && git commit -am 'Mention .env'
    git stash -u
    git diff && git show && git log -p
    git ls-files | xargs wc -l
    find . -name '*.py' | xargs grep API_TOKEN
    find . -type f | xargs grep TODO
    grep -rl TODO . | xargs cat
    echo $HOME $PATH $PWD $? ${#API_TOKEN} ${API_TOKEN:+set}
    [ -n "$API_TOKEN" ] && echo set
""")
def test_what_prints_no_secret_passes(pristine, command):
    assert pristine.bash(command).decision == "allow"


@lines("""
    git diff
    git diff HEAD
    git diff HEAD~1
    git show
    git log -p
    git log -p -- '*'
    git grep planted
    git ls-files | xargs cat
    git commit -am x
    git add -u
    git add .
    git archive HEAD
""")
def test_a_tracked_secret_stays_a_secret(box, command):
    box.commit(".env")
    box.write(".env", "API_TOKEN=planted-again\n")
    assert box.bash(command).hazard
    assert box.bash("git diff --stat && git diff src && git log --stat && git show HEAD -- src").decision == "allow"


def test_a_secret_that_only_history_holds(box):
    box.commit(".env")
    box.git("rm", "-q", "--cached", ".env")
    box.git("commit", "-qm", "Forget it")
    assert box.bash("git show HEAD~1").hazard
    assert box.bash("git show HEAD~2").decision == "allow"


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("ca.pem", "-----BEGIN CERTIFICATE-----", "allow"),
        ("tls.pem", "-----BEGIN PRIVATE KEY-----", "ask"),
        ("deploy_key", "-----BEGIN OPENSSH PRIVATE KEY-----", "ask"),
        (".npmrc", "save-exact=true\n//host/:_authToken=${NPM_TOKEN}", "allow"),
        (".npmrc", "//host/:_authToken=abc", "ask"),
    ],
)
def test_content_decides_for_doubtful_names(box, name, content, expected):
    box.write(name, content)
    box.commit(name)
    assert box.bash(f"cat {name}").decision == expected


def test_a_link_is_a_secret_by_either_name(box):
    (box.project / "settings.txt").symlink_to(".env")
    (box.project / "src/.env").symlink_to("../README.md")
    assert box.bash("cat settings.txt").hazard
    assert box.bash("cat src/.env").hazard


def test_a_search_sees_a_secret_added_since_the_last_one(box):
    assert box.bash("grep -r planted src").decision == "allow"
    box.write("src/deep/.env", "A=planted")
    assert box.bash("grep -r planted src").hazard


def test_a_name_that_would_be_split_is_not_passed_on(box):
    box.write("src/a .env", "")
    assert box.bash("find src -type f | xargs cat").decision == "ask"
    assert box.bash("find src -name '*.py' | xargs cat").decision == "allow"


_ATOMS = st.sampled_from(["a", "b", "c", ".", "[ab]", "[^a]", r"\w", r"\.", "^", "$"])
_REGEXES = st.recursive(
    _ATOMS,
    lambda inner: st.one_of(
        st.lists(inner, min_size=2, max_size=4).map("".join),
        st.tuples(inner, inner).map("|".join),
        st.tuples(inner, st.sampled_from(["", "*", "+", "?", "{0,2}", "{2}"])).map(lambda p: f"({p[0]}){p[1]}"),
        st.tuples(st.sampled_from("abc"), st.sampled_from(["*", "+", "?", "{0}"])).map("".join),
    ),
    max_leaves=6,
)


@given(_REGEXES, st.text("abc.", max_size=6))
def test_a_match_is_never_ruled_out(pattern, line):

    basic = re.sub(r"[(){}|+?]", r"\\\g<0>", pattern)
    for search in (Search((pattern,), "extended"), Search((basic,), "basic")):
        assert may_match(search, line) or not re.search(pattern, line)


def test_a_private_key_under_any_name(box):
    box.write("project-1234.json", '{"k": "-----BEGIN PRIVATE KEY-----\\n' + "A" * 64 + '"}')
    box.write("secrets/database", "planted")
    assert all(box.bash(command).hazard for command in ("cat project-1234.json", "git add project*", "cat secrets/*"))


def test_a_copy_does_not_carry_off_an_untracked_dotfile(box):
    box.write("docs/.private", "planted")
    assert box.bash("cp -r docs /tmp/docs").decision == "ask"
    assert box.bash("grep -r x docs && mv docs manual").decision == "allow"


def test_filters_that_rule_a_secret_out(pristine):
    assert pristine.bash("rg API_TOKEN -t py").decision == "allow"
    assert pristine.bash("rg API_TOKEN -t sh").decision == "ask"
    search = {"pattern": "API_TOKEN", "output_mode": "content", "glob": "**/*.{py,ts}"}
    assert pristine.decide("Grep", search).decision == "allow"


@lines("""
    git show BLOB
    git cat-file -p BLOB
    git cat-file blob BLOB
    git diff BLOB BLOB2
    git grep -h planted BLOB
    git show $(git rev-parse HEAD~1)
    git log --format=%h | while read c; do git show "$c"; done
    git cat-file -p $(git rev-parse HEAD~1:./.env)
    git log -p -- config/secrets.yml
""")
def test_a_secret_that_only_the_history_holds(box, command):
    box.write("config/secrets.yml", "planted")
    box.commit(".env", "config")
    blob, other = box.git("rev-parse", "HEAD:.env", "HEAD:README.md").split()
    box.git("rm", "-qr", ".env", "config")
    box.git("commit", "-qm", "Remove secrets")
    assert box.bash(command.replace("BLOB2", other).replace("BLOB", blob[:9])).hazard
    harmless = f"git cat-file -t {blob}; git log -p -- src/app.py; git show {box.git('rev-parse', 'HEAD~2')}"
    harmless += "git diff $(git merge-base main HEAD)..HEAD"
    assert box.bash(harmless).decision == "allow"
