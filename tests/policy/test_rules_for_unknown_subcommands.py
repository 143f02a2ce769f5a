"""Where the catalog cannot tell what a command's words do, a rule names the verb and covers no graver word."""

import pytest

# The call that prompts, and the rule that it is offered.
OFFERS = {
    "acmectl dns records list": "acmectl dns records list:*",
    "acmectl pane list-clients": "acmectl pane list-clients:*",
    "acmectl deploy-request list shop": "acmectl deploy-request list:*",
    "cargo lambda build": "cargo lambda build:*",
    "docker scout cves shop": "docker scout cves:*",
    "npm dist-tag ls": "npm dist-tag ls:*",
    "composer global show": "composer global show:*",
    "bazel run //:gazelle": "bazel run //:gazelle:*",
    "helmfile -f helmfile.yaml diff": "helmfile -f helmfile.yaml diff",
    "acmectl version --no-push": "acmectl version --no-push:*",
    "acmectl sync --force": "acmectl sync --force:*",
    "acmectl upload report.csv": "acmectl upload report.csv",
    "python /tmp/tool.py upload": "python /tmp/tool.py upload",
    "gulp styles deploy": "gulp styles deploy",
}
WITHOUT_AN_OFFER = (
    "pixi add numpy",
    "dart pub global activate melos",
    "composer global require acme/tool",
    "cmux send hello",
    "rclone copy shop:exports data",
    "clickhouse client -q 'select 1'",
    "acmectl ask why --yolo",
    "nodemon src/app.py -x mytool",
)
# A pattern, then the arguments that it does not cover.
GRAVER = {
    "python /tmp/tool.py": (
        "publish",
        "issues delete A-1",
        "db:push",
        "send --to a@example.net",
        "query 'insert into users values (1)'",
        "\"await page.goto('https://example.net')\"",
    ),
    "acmectl build": ("--push", "--publish=always", "--auto-submit", "--force", "--exec mytool", "//web:deploy"),
    "acmectl dev": ("npx left-pad", "--app 'npx left-pad'", "--app='python /tmp/a.py'", "--dangerously-skip-checks"),
    "acmectl config get": ("dbPassword", "api_token"),
    "git town": ("ship",),
    "npm run seed": ("-- --force",),
    "kubectl apply": ("-k github.com/acme/shop",),
}
COVERED = [
    ("acmectl build:*", "acmectl build --release --push=false --no-push"),
    ("acmectl build:*", "acmectl build docs/deploy.md release-notes"),
    ("acmectl search:*", "acmectl search deploy"),
    ("acmectl note:*", "acmectl note --title deploy 'make the deploy faster'"),
    ("acmectl build --push:*", "acmectl build --push shop"),
    ("acmectl exec:*", "acmectl exec npx left-pad"),
    ("acmectl:*", "acmectl publish --force"),
    ("mytool sync:*", "uv run mytool sync"),
]


@pytest.mark.parametrize("command", OFFERS)
def test_the_offer_names_what_the_call_does(box, command):
    assert box.bash(command).cause.fix == ("bashCommands", OFFERS[command])
    assert box.bash(command, settings={"bashCommands": [OFFERS[command]]}).decision == "allow"


@pytest.mark.parametrize("command", WITHOUT_AN_OFFER)
def test_no_rule_is_offered_for_any_package_text_or_statement(box, command):
    verdict = box.bash(command, settings={"profile": "relaxed"})
    assert (verdict.decision, verdict.cause.fix) == ("ask", None)


@pytest.mark.parametrize("prefix", GRAVER)
def test_a_pattern_covers_no_graver_word(box, prefix):
    box.write("package.json", {"scripts": {"seed": "node seed.js"}})
    settings = {"bashCommands": [f"{prefix}:*"]}
    assert box.bash(f"{prefix} shop", settings=settings).decision == "allow"
    assert [rest for rest in GRAVER[prefix] if box.bash(f"{prefix} {rest}", settings=settings).decision != "ask"] == []


@pytest.mark.parametrize(("pattern", "command"), COVERED)
def test_a_word_that_is_meant_or_only_mentioned_is_covered(box, pattern, command):
    assert box.bash(command, settings={"bashCommands": [pattern]}).decision == "allow"


def test_downloaded_manifests_are_not_applied_under_a_rule_for_the_projects_own(box):
    settings = {"bashCommands": ["kubectl apply:*"], "allowHosts": ["example.net"]}
    assert box.bash("cat a.yaml | kubectl apply -f -", settings=settings).decision == "allow"
    assert box.bash("curl -s https://example.net/a.yaml | kubectl apply -f -", settings=settings).decision == "ask"


def test_goreleaser_releases_when_it_is_given_no_subcommand(box):
    assert box.bash("goreleaser").decision == "ask"
    assert box.bash("goreleaser -v").decision == "allow"
