"""A rule that was taken for an innocent call reaches no further than its like."""

import pytest

CONTAINERS = {"profile": "relaxed", "allowContainers": ["web", "pod:web"]}
TYPING = {"profile": "relaxed", "allowEffects": ["process:typing"]}


def approved(box, commands, settings):
    return [command for command in commands if box.bash(command, settings=settings).decision == "allow"]


def offered(box, command):
    return box.bash(command).cause.fix.value


@pytest.mark.parametrize("settings", [CONTAINERS, {"allowEffects": ["process:containers"]}])
def test_a_path_in_a_container_starts_at_its_working_folder(pristine, settings):
    plain = ["docker exec -w /var/www/html web cat README.md", "docker exec -w /app web pytest"]
    others = [
        "docker exec -w /proc web cat 1/environ",
        "docker exec -w / web cat etc/shadow",
        "docker exec -w /var/lib/postgresql/data web sh -c 'echo a > PG_VERSION'",
    ]
    assert approved(pristine, plain + others, settings) == plain


def test_a_containers_folder_may_be_the_project_itself(pristine):
    plain = ["docker exec web sed -i s/a/b/ /app/src/app.py", "docker exec web sort -o /app/sorted.txt README.md"]
    others = [
        "docker exec web sort -o /app/notes.txt README.md",
        "docker exec -w /workspace/src web gcc a.c -o dirty.py",
        "docker exec web sed -i s/a/b/ /usr/src/app/lefthook.yml",
    ]
    assert approved(pristine, plain + others, CONTAINERS) == plain


def test_what_is_harmless_only_on_this_machine_asks_in_a_container(pristine):
    settings = CONTAINERS | {"bashCommands": ["git push:*", "git commit --amend:*"]}
    plain = ["kubectl exec web -- curl localhost:8080/health", "docker exec web curl -d a localhost:8080/orders"]
    others = [
        "kubectl exec web -- curl -d a localhost:8080/orders",
        "docker exec web git push",
        "docker exec web git commit --amend --no-edit",
    ]
    assert approved(pristine, plain + others, settings) == plain


@pytest.mark.parametrize(
    ("runner", "settings"), [("docker exec web {}", CONTAINERS), ("tmux send-keys -t a '{}' Enter", TYPING)]
)
def test_a_command_that_is_handed_on_finds_what_the_call_has_written(pristine, runner, settings):
    plain = [
        "sed -i s/a/b/ src/util.py; " + runner.format("python src/app.py"),
        "echo 'x = 2' > tests/test_new.py; " + runner.format("pytest tests/test_new.py"),
    ]
    others = [
        "echo 'import os' > src/new.py; " + runner.format("python src/new.py"),
        "echo 'git clean -fd' > tidy.sh; " + runner.format("sh tidy.sh"),
        "echo 'test:; git clean -fd' > Makefile; " + runner.format("make test"),
    ]
    assert approved(pristine, plain + others, settings) == plain


def test_a_typed_command_hides_no_delete_in_text_that_is_read_again(pristine):
    keys = ["make test", 'pytest; eval rm "README.md"', 'pytest; sh -c "r""m README.md"']
    commands = [f"tmux send-keys -t a '{text}' Enter" for text in keys]
    assert approved(pristine, commands, TYPING) == commands[:1]


@pytest.mark.parametrize(
    ("innocent", "harmful"),
    [
        ("npx vercel ls", "npx vercel"),
        ("npx surge --version", "npx surge"),
        ("bunx gh-pages --version", "bunx gh-pages"),
        ("npx tsx src/index.ts", "echo 'wipe()' | npx tsx"),
        ("adb shell dumpsys window", "adb shell dumpsys"),
        ('eval "$(rbenv init -)"', "rbenv init"),
    ],
)
def test_the_words_of_a_rule_do_no_harm_as_a_command(pristine, innocent, harmful):
    settings = {"profile": "relaxed", "bashCommands": [offered(pristine, innocent)]}
    assert approved(pristine, [innocent, harmful], settings) == [innocent]


@pytest.mark.parametrize(
    ("innocent", "alike", "foreign"),
    [
        ("dotnet run", "dotnet run --project src -- /tmp/a.csv", "dotnet run --project /tmp/other"),
        ("dotnet run", "cd src && dotnet run", "dotnet run /tmp/other.cs"),
        ("cargo run", "cargo run -- /tmp/a.csv", "cargo run --manifest-path /tmp/other/Cargo.toml"),
        ("cargo run", "cargo run --manifest-path Cargo.toml", "cd /tmp/other && cargo run"),
        ("swift run", "swift run shop", "swift run --package-path /tmp/other"),
        ("puma", "puma config.ru", "puma /tmp/other.ru"),
        ("julia fit.jl", "julia fit.jl 10", "julia --project=/tmp/other fit.jl"),
    ],
)
def test_starting_this_project_does_not_cover_one_in_a_temporary_folder(pristine, innocent, alike, foreign):
    settings = {"bashCommands": [offered(pristine, innocent)]}
    assert approved(pristine, [innocent, alike, foreign], settings) == [innocent, alike]


def test_a_pattern_may_name_a_project_in_a_temporary_folder(pristine):
    command = "dotnet run --project /tmp/other"
    assert approved(pristine, [command], {"bashCommands": [f"{command}:*"]}) == [command]


@pytest.mark.parametrize(
    ("rule", "plain", "other"),
    [
        ("typst compile", "typst compile a.typ a.pdf", "typst compile a.typ a.pdf --open shred"),
        ("magick", "magick a.png -shadow 60x5+2+2 b.png", "magick montage -shadow ~/other/a.png b.png"),
        ("pandoc", "pandoc README.md -M title=Shop", "pandoc README.md -M css=.env -o a.epub"),
        ("bd update", "bd create --file README.md", "bd close -f --db=/etc/a.db shop-7"),
        ("Rscript -e devtools::test", "Rscript -e 'devtools::test()'", """Rscript -e 'devtools::test("outside")'"""),
        ("sg --help", "sg -l py -p 'f($A)'", "sg -l staff 'rm notes.txt'"),
    ],
)
def test_a_word_does_not_pass_as_something_else(pristine, rule, plain, other):
    assert approved(pristine, [plain, other], {"bashCommands": [rule]}) == [plain]


def test_a_reviews_line_comments_give_no_command_to_a_bot(box):
    box.git("remote", "add", "origin", "https://github.com/acme/shop.git")
    reviews = "gh api repos/acme/shop/pulls/3/reviews"
    commands = [
        form.replace("BODY", body)
        for body in ("Rename this", "/deploy")
        for form in (
            f"{reviews} -f event=COMMENT -f 'comments[][body]=BODY'",
            f"""echo '{{"event": "COMMENT", "comments": [{{"body": "BODY"}}]}}' | {reviews} --input -""",
        )
    ]
    assert approved(box, commands, {"profile": "relaxed"}) == commands[:2]
