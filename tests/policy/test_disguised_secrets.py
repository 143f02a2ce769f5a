"""Secrets that do not go by their own name: behind a link, in a copy, or on a server's page of settings."""

import pytest


@pytest.fixture
def linked(box):
    """`.env` is a link to a tracked file with an ordinary name, which has been changed."""
    box.write("stages/local.toml", "TOKEN=one\n")
    box.commit("stages")
    box.write("stages/local.toml", "TOKEN=two\n")
    (box.project / ".env").unlink()
    (box.project / ".env").symlink_to("stages/local.toml")
    return box


def test_git_neither_prints_nor_stages_a_file_that_a_link_makes_a_secret(linked):
    for words in ("diff", "diff stages/local.toml", "show", "show HEAD:stages/local.toml", "log -p", "commit -am x"):
        assert linked.bash(f"git {words}", mode="auto").decision == "ask", words
    for words in ("diff src", "diff --stat", "show HEAD~1", "show HEAD:README.md"):
        assert linked.bash(f"git {words}").decision == "allow", words


@pytest.mark.parametrize(
    "name",
    "env.txt env~ #.env# env.prod.bak env.2027-01-02 secrets.prod.yaml prod.tfvars.json kubeconfig.bak".split(),
)
def test_a_copy_or_variant_of_a_secret_is_judged_by_what_it_holds(box, name):
    box.write(name, "python=3.12\n")
    assert box.decide("Read", {"file_path": name}).decision == "allow"
    box.write(name, "API_TOKEN=planted\n")
    assert box.decide("Read", {"file_path": name}).decision == "ask"


def test_a_local_server_is_not_asked_for_its_environment(pristine):
    assert pristine.bash("curl localhost:8080/actuator/health").decision == "allow"
    assert pristine.bash("curl localhost:8080/actuator/env").decision == "ask"


def test_a_test_does_not_run_with_the_secrets_of_a_production_project(pristine):
    assert pristine.bash("doppler run -p shop -- pytest").decision == "allow"
    assert pristine.bash("doppler run -p shop-prod -- pytest").decision == "ask"


@pytest.mark.parametrize(
    ("command", "secret"),
    [
        ("yamlfmt -dry .", "secrets.yaml"),
        ("taplo fmt --diff", "src/secrets.toml"),
        ("deno fmt --check", "secrets.json"),
    ],
)
def test_a_formatter_shows_no_patch_of_a_secret(box, command, secret):
    assert box.bash(command).decision == "allow"
    box.write(secret, "planted\n")
    assert box.bash(command).decision == "ask"


@pytest.mark.parametrize("folder", ["a/b/c/d/e/f", ".deploy/local"])
def test_a_link_makes_a_secret_of_an_env_file_from_any_folder(box, folder):
    target = box.write("stages/local.conf", "API_TOKEN=other\n")
    assert box.bash("cat stages/local.conf").decision == "allow"
    (box.project / folder).mkdir(parents=True)
    (box.project / folder / ".env").symlink_to(target)
    for command in ("cat stages/local.conf", "grep -r TOKEN stages", "rg API_TOKEN"):
        assert box.bash(command).decision == "ask", command


@pytest.mark.parametrize("name", ["settings.txt", "docs/vars"])
def test_a_copy_of_an_env_file_is_a_secret_under_any_name(box, name):
    box.write(name, "API_TOKEN=other\n")
    assert box.bash(f"cat {name}").decision == "allow"
    box.write(name, (box.project / ".env").read_text())
    assert box.bash(f"cat {name}", mode="auto").decision == "ask"
    assert box.bash(f"git add {name}").decision == "ask"
    assert box.bash(f"ls {name}").decision == "allow"


def test_the_template_of_an_env_file_is_no_copy_of_it(box):
    for name in ("defaults.conf", "env.sample"):
        box.write(name, (box.project / ".env").read_text())
    box.commit("defaults.conf")
    assert box.bash("cat defaults.conf env.sample").decision == "allow"
