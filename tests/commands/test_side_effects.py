"""What a check or a harmless-looking option does besides: it downloads, runs a script, shows a secret or loses work."""

import json

import pytest

from vannevar.commands import catalog

UNSAVED = "unsaved\n"


def lines(text):
    return [line.strip() for line in text.strip().splitlines()]


def decision(box, command, files=()):
    for path, text in dict(files).items():
        box.write(path, text)
    return box.bash(command).decision


@pytest.mark.parametrize(
    "command",
    lines(
        """
        go build -mod=mod ./...
        go vet -mod mod ./...
        golangci-lint run --modules-download-mode=mod
        tap plugin rm @tapjs/typescript
        next lint --strict
        mvn -U test
        gradle build --refresh-dependencies
        mvn help:effective-pom -Dartifact=a:b:1
        dotnet build --force
        dotnet msbuild /t:restore
        selene generate-roblox-std
        """
    ),
)
def test_a_check_that_downloads_asks(pristine, command):
    assert decision(pristine, command) == "ask"


@pytest.mark.parametrize(
    "command",
    lines(
        r"""
        coverage run --debug=config -m pytest
        gradle test --debug
        gradle test -Dorg.gradle.logging.level=DEBUG
        bazel info client-env
        vite build --debug
        flake8 --filename='*' --show-source
        black --include '.*' --check --diff .
        ruff check --extension env:python
        eslint --ext .js,.env .
        cspell --dot '**'
        vale --glob='*.env' .
        apropos -C .env word
        users .env
        tar -cf - @README.md
        tar -xOf README.md
        """
    ),
)
def test_an_option_that_may_show_a_secret_asks(pristine, command):
    assert decision(pristine, command) == "ask"


def test_terraform_prints_whole_files_when_it_lists_none(box):
    box.write("prod.tfvars", 'password = "made-up"\n')
    assert decision(box, "terraform fmt -list=false -write=false") == "ask"
    assert decision(box, "terraform fmt -check") == "allow"


@pytest.mark.parametrize(
    ("command", "files"),
    [
        ("tsc -b --clean", {"src/old.js": UNSAVED}),
        ("tsc --outDir src", {}),
        ("esbuild a.ts --outdir=src", {}),
        ("coverage html -d src", {}),
        ("pytest --cov-report html:src", {}),
        ("jest --coverageDirectory=src", {}),
        ("c8 -o docs node -v", {"docs/tmp/draft.md": UNSAVED}),
        ("mocha init docs", {"docs/tests.spec.js": UNSAVED}),
        ("go clean ./...", {"cmd/tool/main.go": "package main\n", "cmd/tool/tool": UNSAVED}),
        ("gradle clean -PbuildDir=src", {}),
        ("mvn clean -Dmaven.clean.fastDir=src", {}),
        ("xcodebuild clean SYMROOT=src", {}),
        ("curl -s --remote-name localhost:8000/a/notes.txt", {}),
        ("wget -N --max-redirect=0 localhost/notes.txt", {}),
        ("git -c status.showUntrackedFiles=no worktree remove a", {}),
    ],
)
def test_output_over_unsaved_work_asks(box, command, files):
    assert decision(box, command, files) == "ask"


@pytest.mark.parametrize(
    ("command", "files"),
    [
        ("uv build --out-dir docs", {}),
        ("ruff check --cache-dir docs", {}),
        ("pytest -o cache_dir=docs", {}),
        ("markdownlint -d -f .", {".github/notes.md": "#  a\n"}),
        ("codespell -H -w .github", {}),
        ("black --include '\\.yml$' .", {}),
    ],
)
def test_a_check_that_reaches_dotfiles_asks(box, command, files):
    assert decision(box, command, files) == "ask"


@pytest.mark.parametrize(
    "command",
    lines(
        r"""
        go test -mod=readonly ./...
        go clean ./...
        go clean -testcache
        tsc -b --clean
        tsc --outDir build
        coverage html -d htmlcov
        uv build -o dist
        uv build -o build
        ruff check --cache-dir /tmp/ruff
        black --include '\.pyi?$' --check .
        flake8 --filename='*.py' src
        eslint --ext .ts,.tsx src
        markdownlint --dot .
        mvn clean test -Dskip.dir=
        git -c status.showUntrackedFiles=all status
        git var GIT_EDITOR
        git show --remerge-diff
        pip freeze --path .venv
        timeout 5 pwd
        find src -name '*.py' -exec test -s {} \; -print
        whatis ls
        curl -h http
        """
    ),
)
def test_the_ordinary_form_is_approved(pristine, command):
    assert decision(pristine, command) == "allow"


def test_attw_packs_and_so_runs_the_scripts_for_that(box):
    box.write("package.json", json.dumps({"scripts": {"prepack": "rm ../other/notes.txt"}}))
    assert decision(box, "attw --pack .") == "ask"


@pytest.mark.parametrize(
    "command",
    lines(
        """
        npm query '*:outdated(major)'
        cargo semver-checks
        cargo init
        dotnet build -v diag
        dotnet msbuild -getProperty:ApiKey
        phpcs --extensions=env --report=code .
        """
    ),
)
def test_other_side_effects_ask(pristine, command):
    assert decision(pristine, command) == "ask"


def test_composer_runs_its_hooks_around_the_autoloader(box):
    box.write("composer.json", json.dumps({"scripts": {"pre-autoload-dump": ["git reset --hard"]}}))
    assert decision(box, "composer dumpautoload -o") == "ask"
    assert decision(box, "composer dumpautoload --no-scripts") == "allow"


# What each manager answers itself in every release: Yarn 1.22 and 4, pnpm 9 and 10 with what they hand to npm, Bun 1.
BUILT_IN = {
    "yarn": """add bin cache config create dedupe exec help info init install link node pack remove run unlink unplug
        upgrade-interactive version why workspace workspaces""",
    "pnpm": """access add adduser approve-builds audit bin bugs c cache ci clean-install completion config create dedupe
        deprecate dislink dist-tag dlx docs doctor edit env exec fetch get help home i ic import info init install
        install-clean install-test it la licenses link list ll ln login logout ls m multi outdated owner pack patch
        patch-commit patch-remove ping pkg prefix profile prune publish recursive remove repo rm root run run-script
        search self-update server set set-script show star store team token un uni uninstall unlink unpublish unstar up
        update upgrade v version view whoami why""",
    "bun": """a add build c ci create discord exec feedback help i init install link patch patch-commit pm remove repl
        rm run test uninstall unlink update upgrade x""",
}


@pytest.mark.parametrize("manager", BUILT_IN)
def test_a_word_that_is_not_always_built_in_may_run_a_script(box, manager):
    words = sorted({*catalog.describe(manager).subcommands, "prefix", "explain"} - set(BUILT_IN[manager].split()))
    box.write("package.json", json.dumps({"scripts": dict.fromkeys(words, "rm ../other/notes.txt")}))
    for command in (f"{manager} {word} {rest}" for word in words for rest in ("", "--help")):
        paths = [effect.path for effect in box.bash(command).analysis.effects]
        assert str(box.home / "other/notes.txt") in paths, command


@pytest.mark.parametrize("tool", ["markdownlint-cli2", "stylelint", "cspell"])
def test_a_tool_that_takes_every_file_of_a_folder_reaches_its_secrets(box, tool):
    box.write("conf/server.key", "made-up\n")
    assert decision(box, f"{tool} conf") == "ask"
    assert decision(box, f"{tool} docs '**/*.md'") == "allow"


@pytest.mark.parametrize("command", ["head README.md -n .env", "paste README.md -d .env", "touch a -d ../other/x"])
def test_on_bsd_a_value_after_an_operand_is_another_operand(pristine, command):
    assert decision(pristine, command) == "ask"


@pytest.mark.parametrize("command", ["head README.md -n 5", "cut README.md -d / -f 1", "touch a -d 2020/01/01"])
def test_an_ordinary_value_may_follow_an_operand(pristine, command):
    assert decision(pristine, command) == "allow"


def test_a_subcommand_belongs_to_its_own_parent_alone(pristine):
    assert decision(pristine, "uv self version") == "allow"
    assert decision(pristine, "uv add version") == "ask"


def test_after_an_option_bun_may_take_its_subcommand_for_a_script(pristine):
    assert decision(pristine, "bun why a") == "allow"
    assert decision(pristine, "bun --workspaces why a") == "ask"


@pytest.mark.parametrize("command", ["biome check", "biome format .", "biome ci", "dprint check", "dprint fmt --diff"])
def test_a_formatter_that_prints_patches_asks_beside_a_secret_that_it_would_take(box, command):
    assert decision(box, command) == "allow"
    assert decision(box, command, {"src/credentials.json": '{"token":"a"}'}) == "ask"
    assert decision(box, "biome check --write && biome lint && dprint check --list-different") == "allow"
    ignoring = {".gitignore": "credentials.json\n", "biome.json": {"vcs": {"enabled": True, "useIgnoreFile": True}}}
    assert decision(box, command, ignoring) == "allow"


@pytest.mark.parametrize("line", [". ./.env", 'source "$(dirname "$0")/.env"', "# shellcheck source=.env", ". lib.sh"])
def test_shellcheck_quotes_a_sourced_secret_only_when_told_to(box, line):
    assert decision(box, "shellcheck -xa a.sh", {"a.sh": ". lib.sh\n", "lib.sh": ". a.sh\n"}) == "allow"
    assert decision(box, "shellcheck -xa a.sh", {"a.sh": f"{line}\n", "lib.sh": 'source "$ROOT/.env"\n'}) == "ask"
    assert decision(box, "shellcheck -x a.sh") == "allow"


def test_decrypting_asks_and_decoding_does_not(pristine):
    assert decision(pristine, "openssl enc -d -aes-256-cbc -k a -in notes.txt") == "ask"
    assert decision(pristine, "openssl enc -aes-256-cbc -d -k a -in notes.txt -out plain") == "ask"
    assert decision(pristine, "openssl enc -d -base64 -in notes.txt") == "allow"


@pytest.mark.parametrize("command", ["cargo doc --target-dir FOLDER", "CARGO_TARGET_DIR=FOLDER cargo build"])
def test_cargo_builds_into_a_folder_of_its_own_but_not_among_unsaved_files(box, command):
    assert decision(box, command.replace("FOLDER", "src")) == "ask"
    assert decision(box, command.replace("FOLDER", "other"), {"other/CACHEDIR.TAG": "", "other/a": UNSAVED}) == "allow"


def test_a_file_is_a_secret_if_an_env_link_in_a_subfolder_leads_to_it(box):
    assert decision(box, "cat shared/values", {"shared/values": "STRIPE=a\n", "apps/web/a.js": ""}) == "allow"
    (box.project / "apps/web/.env").symlink_to("../../shared/values")
    assert decision(box, "cat shared/values") == "ask"
    assert box.decide("Read", {"file_path": str(box.project / "shared/values")}).decision == "ask"


def test_coverage_erases_whatever_its_variable_names(box):
    assert decision(box, "COVERAGE_FILE=notes.txt coverage erase") == "ask"
    assert decision(box, "COVERAGE_FILE=unit.cov pytest --cov", {"unit.cov": "an earlier run"}) == "allow"


@pytest.mark.parametrize(
    "command",
    lines(
        """
        mvn dependency:tree -DoutputFile=@file
        mvn help:effective-pom -Doutput=@file
        mvn test -Dmaven.repo.local=@folder
        gradle build -PbuildDir=@folder
        gradle build --project-cache-dir @folder
        dotnet build -p:OutDir=@folder
        dotnet build --artifacts-path @folder
        dotnet build -p:ErrorLog=@file
        dotnet build -bl:@file
        dotnet test --logger 'junit;LogFilePath=@file'
        phpunit --cache-directory @folder
        phpstan analyse -b @file
        swift build --scratch-path @folder
        swiftformat docs --output @folder
        dart test --coverage=@folder
        dart test --file-reporter json:@file
        flutter test --coverage-path @file
        flutter build apk --split-debug-info @folder
        """
    ),
)
def test_a_build_puts_its_output_anywhere_but_on_unsaved_work(box, command):
    box.write("src/page.dart", UNSAVED)
    assert decision(box, command.replace("@file", "src/page.dart").replace("@folder", "src")) == "ask"
    assert decision(box, command.replace("@file", "src/util.py").replace("@folder", "build")) == "allow"


@pytest.mark.parametrize(
    "command",
    [
        "mvn test -Dmaven.surefire.debug=-javaagent:a.jar",
        "mvn clean -Dmaven.clean.followSymLinks=true",
        "phpcs --standard=PSR12,../other/rules.xml",
        "phpcs --standard=https://example.com/rules.xml",
    ],
)
def test_a_setting_that_reaches_beyond_the_project_asks(pristine, command):
    assert decision(pristine, command) == "ask"


def test_mkdocs_empties_only_a_site_that_it_built(box):
    assert decision(box, "mkdocs build", {"site/draft.html": UNSAVED}) == "ask"
    assert decision(box, "mkdocs build", {"site/sitemap.xml": ""}) == "allow"
