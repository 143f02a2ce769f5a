"""Commands that a narrow rule approves only in some of their forms."""

import pytest

REVIEWS = "gh api repos/acme/shop/pulls/3/reviews"


def decisions(box, commands, **settings):
    return {command: box.bash(command, settings=settings).decision for command in commands}


def check(box, approved, asking, **settings):
    expected = {**dict.fromkeys(approved, "allow"), **dict.fromkeys(asking, "ask")}
    assert decisions(box, expected, **settings) == expected


def test_a_rule_for_a_host_approves_asking_about_it(pristine):
    approved = ["ping -c 2 example.com", "host example.com", "dig +short example.com AAAA"]
    asking = [
        "ping -c 2 example.org",
        "ping example.org example.com",
        "host example.com example.org",
        "nslookup -server=example.org example.com",
        "dig @example.org example.com",
        "dig -q example.org example.com",
    ]
    check(pristine, approved, asking, allowHosts=["example.com"])


def test_go_asks_a_registry_for_the_versions_of_a_well_known_module(pristine):
    approved = ["go list -m -u all", "go list -m -versions golang.org/x/net", "go list -m github.com/a/b@latest"]
    asking = ["go list -m -versions example.com/a", "go list -m github.com.example.com/a@latest"]
    check(pristine, approved, asking, profile="relaxed")


def test_cargo_may_update_the_projects_own_version(box):
    box.write("Cargo.toml", '[package]\nname = "shop"\n\n[dependencies]\nserde = "1"\n')
    asking = ["cargo update", "cargo update -p serde", "cargo update -w serde", "cargo update -p shop --recursive"]
    check(box, ["cargo update -p shop", "cargo update --workspace"], asking, profile="relaxed")


def test_a_review_through_the_api_may_comment_but_not_approve(box):
    box.git("remote", "add", "origin", "https://github.com/acme/shop.git")
    approved = [f"{REVIEWS} -f event=COMMENT -f body=Fine", f"""{REVIEWS} --input - <<< '{{"event": "COMMENT"}}'"""]
    asking = [
        f"{REVIEWS} -f event=APPROVE",
        f"{REVIEWS} -f event=COMMENT -F event=APPROVE",
        f"{REVIEWS} --input README.md",
        f"""{REVIEWS} --input - <<< '{{"event": "APPROVE", "body": "COMMENT"}}'""",
        f"""{REVIEWS} --input - <<< '{{"event": "COMMENT", "body": "/merge"}}'""",
        f"""{REVIEWS} -f event=APPROVE --input - <<< '{{"event": "COMMENT"}}'""",
        f"{REVIEWS} --input - <<< '[1]'",
    ]
    check(box, approved, asking, profile="relaxed")


def test_servers_and_generators_run_the_projects_own_code(pristine):
    approved = ["bundle exec puma -C config/puma.rb", "rackup -p 9292", "sidekiq", "air", "tsx watch src/app.ts"]
    asking = [
        "puma -e production",
        "puma -p 3000 /tmp/config.ru",
        "echo 1 > config.ru; puma config.ru",
        "rackup -e 'puts 1'",
        "sidekiq -q mail -r /tmp/jobs",
        "air -c /tmp/air.toml",
        "mockgen -source=a.go -destination=src/dirty.py",
        "tsx watch /tmp/app.ts",
    ]
    check(pristine, approved, asking, profile="relaxed")


def test_a_route_is_no_path(pristine):
    asking = ["client /v1/../etc/hosts", "client /etc/hosts", "client /data/users", "client /api/.env"]
    check(pristine, ["client /v1/users", "client '/api/users?page=2'"], asking, bashCommands=["client:*"])


@pytest.mark.parametrize(("name", "decision"), [("CLAUDE_SESSION_ID", "allow"), ("CLAUDE_JOB_DIR", "ask")])
def test_the_id_of_a_session_is_a_plain_name(pristine, name, decision):
    assert pristine.bash(f"cat README.md ${name}").decision == decision
