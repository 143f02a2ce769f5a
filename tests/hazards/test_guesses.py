"""How a guess meets the project's files, the user's patterns and undo, and the false alarms that are none."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vannevar.model.effects import Kind

BYPASS = {"mode": "bypassPermissions"}


def losses(verdict):
    return [effect for effect in verdict.analysis.effects if effect.kind is Kind.DISCARD]


@pytest.mark.parametrize(
    "command",
    [
        "ssh web1 git reset --hard",
        "docker exec web rm -r src",
        "acmectl buckets delete a",
        "git push --force",
        "dropdb shop",
        "docker volume rm a",
        "rsync -a --delete docs/ web1:docs",
    ],
)
def test_a_loss_that_undo_cannot_reach_is_marked_and_has_a_safer_way(pristine, command):
    (loss,) = losses(pristine.bash(command))
    assert loss.elsewhere
    assert loss.safer in pristine.bash(command, **BYPASS).reason
    assert loss.safer


@pytest.mark.parametrize("command", ["git reset --hard", "some-launcher -- git clean -fd"])
def test_a_local_discard_is_not_marked(pristine, command):
    (loss,) = losses(pristine.bash(command))
    assert not loss.elsewhere
    assert "git stash" in loss.safer


def test_a_file_that_git_has_here_is_still_lost_on_another_machine(pristine):
    assert pristine.bash("rm README.md", **BYPASS).decision == "allow"
    assert "deletes README.md" in pristine.bash("ssh web1 rm README.md", **BYPASS).reason


def test_another_machines_files_are_not_taken_for_ours(pristine):
    verdict = pristine.bash("ssh web1 'touch /etc/motd; cat README.md'")
    assert [effect.kind for effect in verdict.analysis.effects] == [Kind.REMOTE_WRITE]


def test_configured_git_aliases_are_followed_and_never_approved(box):
    box.git("config", "alias.tidy", "!git clean -fd")
    box.git("config", "--global", "alias.back", "reset")
    box.git("config", "alias.loop", "loop")
    decisions = [box.bash(f"git {words}", **BYPASS).decision for words in ("tidy", "back --hard", "back", "loop")]
    assert decisions == ["ask", "ask", "pass", "pass"]


@pytest.mark.parametrize(
    "command", ["mysql shop < a.sql", "cat a.sql | usql pg://db", "sqlcmd -i a.sql", "psql -f a.sql"]
)
def test_a_file_of_statements_is_read(box, command):
    box.write("a.sql", "select 1;\n-- delete from orders;\n")
    assert box.bash(command, **BYPASS).decision == "pass"
    box.write("a.sql", "\ufeffDELETE\r\nFROM orders;\r\n")
    assert box.bash(command, **BYPASS).decision == "ask"


def test_a_file_of_statements_may_have_any_name_and_line_ending(box):
    box.write("tidy up.sql", "-- tidy up\rDELETE FROM orders;\r")
    assert box.bash("sqlcmd -i 'tidy up.sql'", **BYPASS).decision == "ask"


@pytest.mark.parametrize(
    ("pattern", "command", "decision"),
    [
        ("acmectl:*", "acmectl counters list", "allow"),
        ("acmectl:*", "acmectl counters reset", "ask"),
        ("acmectl counters reset:*", "acmectl counters reset --all", "allow"),
        ("ssh web1:*", "ssh web1 frobnicate /srv", "allow"),
        ("ssh web1:*", "ssh web1 rm -r /srv", "ask"),
        ("ssh web1 rm -r /srv", "ssh web1 rm -r /srv", "allow"),
        ("doppler run:*", "doppler run -- printenv", "ask"),
        ("gh api:*", "gh api -X DELETE repos/a/b", "ask"),
    ],
)
def test_a_pattern_must_spell_the_hazard(pristine, pattern, command, decision):
    assert pristine.bash(command, settings={"bashCommands": [pattern]}).decision == decision


@pytest.mark.parametrize(
    ("command", "decision"),
    [
        ("doppler run -- pytest", "allow"),
        ("op run --env-file=.env -- pytest", "allow"),
        ("sops exec-env secrets.yaml pytest", "allow"),
        ("aws-vault exec production -- pytest", "pass"),
        ("aws-vault exec dev", "pass"),
        ("dotenvx run -f notes.txt -- pytest", "pass"),
        ("doppler run --mount a.json -- pytest", "pass"),
        ("doppler run --mount a.json -- printenv", "ask"),
        ("infisical run --command 'echo $STRIPE_KEY'", "ask"),
        ("sops exec-env secrets.yaml env", "ask"),
    ],
)
def test_a_secret_manager_counts_as_what_it_runs(pristine, command, decision):
    assert pristine.bash(command, **BYPASS).decision == decision


@pytest.mark.parametrize(
    "command",
    ["git checkout -- README.md", "git restore --source=HEAD README.md", "docker run --env-file .env app"],
)
def test_what_loses_and_prints_nothing_asks_without_being_a_hazard(pristine, command):
    assert (pristine.bash(command).decision, pristine.bash(command, **BYPASS).decision) == ("ask", "pass")


@pytest.mark.parametrize(
    "command",
    [
        "git checkout -- README.md src/dirty.py",
        "git checkout main -- notes.txt",
        "git restore src",
        "git restore '*.py'",
        "echo more >> README.md && git restore README.md",
        "git stash pop && git restore README.md",
        "git --work-tree=../other checkout -- README.md",
        "docker run --env-file .env app env",
        "docker run --env-file ~/.ssh/id_rsa app",
        "mount -a",
    ],
)
def test_its_neighbour_that_does_is_a_hazard(pristine, command):
    assert pristine.bash(command, **BYPASS).decision == "ask"


@pytest.mark.parametrize(
    ("path", "decision"),
    [
        ("~/.config/doctl/config.yaml", "ask"),
        ("~/Library/Application Support/glab-cli/config.yml", "ask"),
        ("~/.config/sops/age/keys.txt", "ask"),
        ("~/.terraform.d/credentials.tfrc.json", "ask"),
        ("~/.cache/huggingface/token", "ask"),
        ("/etc/kubernetes/admin.conf", "ask"),
        ("~/.config/glab-cli/aliases.yml", "pass"),
        ("~/.cargo/config.toml", "pass"),
    ],
)
def test_other_tools_credentials_are_secrets(pristine, path, decision):
    assert pristine.decide("Read", {"file_path": path}, **BYPASS).decision == decision


WORDS = """ssh docker exec run git -c alias.a=a alias.a=!git a parallel ::: {} -- - --command --entrypoint = '' ' ' "$X"
    $Y delete --delete : @ -X DELETE curl sh -f a.sql doppler foreach submodule commands=[ kubectl 'rm -r' é""".split()


@settings(max_examples=150)
@given(st.sampled_from(["acmectl", "ssh", "parallel", "mksh"]), st.lists(st.sampled_from(WORDS), max_size=7))
def test_a_guess_neither_approves_nor_fails(pristine, program, words):
    verdict = pristine.bash(" ".join([program, *words]))
    assert verdict.decision == "ask"
    assert "internal error" not in verdict.reason
