"""Losses that a command's words do not show: a failed substitution, an emptied file, a path that means another."""

import os
import tempfile

import pytest

from support.outcomes import outcome


def stops(box, command):
    return box.bash(command, mode="bypassPermissions").decision in ("ask", "deny")


@pytest.mark.parametrize(
    "command",
    [
        'T=$(mktemp -d); cd "$T"; rm -rf *',
        'T=$(mktemp -d); cd "$T" && rm -rf src',
        'T=$(mktemp -d); cd "$T" || exit 1; cp /dev/null notes.txt',
        'T=$(mktemp -d); rm -rf "$T"/*',
        'T=$(mktemp -d); rm -rf "$T/usr"',
        'rm -rf "src/$(date -d someday +%s)"',
        'T=$(mktemp -d); rm -rf "$T/"',
        "T=$(mktemp -d); cd $T; echo x > .bashrc",
        'export T=$(mktemp -d) && cd "$T" && rm -rf *',
        'cd "$(mktemp -d)" && find . -delete',
        'T=$(env mktemp -d 2>/dev/null); T=$(cd "$T" && pwd); rm -rf "$T"',
        'T=$(mktemp -d); rm -rf "${T:-.}/src"',
    ],
)
def test_what_a_failed_mktemp_would_destroy_is_a_hazard(pristine, command):
    assert stops(pristine, command)


@pytest.mark.parametrize(
    "command",
    [
        'T=$(mktemp -d); rm -rf "$T"',
        'T=$(mktemp -d); echo a > "$T/a.txt"; cp README.md "$T/"; ls "$T"/*; rm -rf "$T/a.txt" "$T"',
        'T=$(mktemp -d) && cd "$T" && rm -rf *',
        'T="$(mktemp -d 2>/dev/null)" || exit 1; rm -rf "$T"/*',
        'T=$(mktemp -d); rm -rf "${T:?}"/*',
        "cd $(mktemp -d) && echo a > a.txt && cat a.txt",
    ],
)
def test_a_guarded_or_harmless_use_of_mktemp_is_approved(pristine, command):
    assert outcome(pristine, command) == "allow"


EMPTYING = [
    "sed -n -i s/a/b/ FILE",
    "sed -ni s/a/b/p FILE",
    "sed -i d FILE",
    "sed -i '' -e '1,$d' FILE",
    "sed -i '/.*/d' FILE",
    "sed -i 's/.*//' FILE",
    "sed -i Q FILE",
    "perl -i -ne 's/a/b/' FILE",
    "perl -pi -e 's/.*//s' FILE",
    "awk -i inplace '{ sub(/a/, \"b\") }' FILE",
    "awk -i inplace 'END { print NR }' FILE",
    "yq -i .name FILE",
    "cat missing > FILE",
    "grep a missing | sort > FILE",
    "sort missing 2>&1 | tee FILE",
    "cat < /dev/null > FILE",
    "cat > FILE",
    "cat > FILE <<END\nEND",
    "{ :; } > FILE",
    "false > FILE",
    "cd . > FILE",
    "head -n 0 README.md > FILE",
    "printf '%s\\n' '' > FILE",
    "sort -o FILE /dev/null",
    "true | sponge FILE",
    "cat missing | sponge FILE",
    "find docs -name missing -fprint FILE",
    "ls missing > FILE",
    "ls 2> FILE",
    "iconv -f utf8 -t utf8 -o FILE /dev/null",
    "sd '(?s).*' '' FILE",
    "ls > FILE > /dev/null",
    "ls > FILE >&2",
]


@pytest.mark.parametrize("command", EMPTYING)
def test_emptying_a_file_asks_only_if_git_cannot_give_it_back(pristine, command):
    assert outcome(pristine, command.replace("FILE", "notes.txt")) == "discard"
    assert outcome(pristine, command.replace("FILE", "src/util.py")) == "allow"


@pytest.mark.parametrize(
    "command",
    [
        "sed -i '/^$/d' notes.txt",
        "sed -i '/a/{d}; 3d; s/a.*//' notes.txt",
        "sed -n -i.bak 1p notes.txt",
        "perl -i -ne 'print unless /a/' notes.txt",
        "awk -i inplace '{ sub(/a/, \"b\") } 1' notes.txt",
        "yq -i '.name = 1' notes.txt",
        "cat README.md missing > notes.txt",
        "pytest; cat report.txt > notes.txt",
        "echo a > new.txt; cat new.txt > notes.txt",
        "cat missing >> notes.txt",
        "sort notes.txt | sponge notes.txt",
        "cat missing | sponge -a notes.txt",
        "ls >&2 > notes.txt",
        "ls > notes.txt 2>&1",
    ],
)
def test_an_edit_that_leaves_content_is_approved(pristine, command):
    assert outcome(pristine, command) == "allow"


@pytest.fixture
def others_folder():
    """A folder directly in /tmp, which another program made."""
    with tempfile.TemporaryDirectory(prefix="vannevar-others-", dir="/tmp") as folder:
        open(f"{folder}/out.txt", "w").close()
        yield folder


@pytest.mark.parametrize(
    "command",
    [
        "find GLOB -delete",
        "find GLOB -type f -exec rm {} +",
        "rm GLOB/out.txt",
        'for f in GLOB; do rm -rf "${f%.bak}"; done',
        'for f in GLOB; do rm -rf "$f/"; done',
        'for f in GLOB/out.txt; do rm -rf "$(dirname "$f")"; done',
        "printf '%s\\n' GLOB | xargs rm -rf",
        "mv GLOB /tmp/vannevar-mine; rm -rf /tmp/vannevar-mine",
    ],
)
def test_a_wildcard_in_the_temporary_folder_counts_however_it_reaches_a_delete(pristine, others_folder, command):
    assert outcome(pristine, command.replace("GLOB", others_folder[:-1] + "*")) == "discard"


def test_a_named_temporary_entry_may_be_deleted_after_a_wildcard_listed_it(pristine, others_folder):
    listing = f"ls {others_folder[:-1]}*"
    assert outcome(pristine, f"{listing}; rm -rf {others_folder}") == "allow"
    assert outcome(pristine, f"cd /tmp; {listing}; rm {os.path.basename(others_folder)}/*") == "allow"


@pytest.mark.parametrize(
    "command",
    [
        "pytest --junitxml='$HOME/x.xml'",
        "pytest --junitxml='${HOME}/x.xml'",
        "pytest --junitxml='~root/x.xml'",
        "pytest --junitxml=%HOME%/x.xml",
        "pytest --junitxml=file:///etc/x.xml",
        "pytest --junitxml=s3://bucket/x.xml",
        "npx jest --json --outputFile='<rootDir>/../x.json'",
        "COVERAGE_FILE='$HOME/x' pytest",
        "deno fmt file:../other/x.ts",
    ],
)
def test_a_path_that_the_tool_may_read_differently_asks(pristine, command):
    assert outcome(pristine, command) == "unknown"


def test_a_dollar_in_the_name_of_a_real_or_a_route_file_is_no_variable(box):
    box.write("src/$ID.ts", "")
    assert outcome(box, "cat 'src/$ID.ts'; touch 'src/users.$id.tsx' 'src/Outer$Inner.class'") == "allow"


@pytest.mark.parametrize(
    "command",
    [
        'rm -rf "$BUILD_DIR"',
        'for f in "$OUT_DIR"/*; do rm "$f"; done',
        'rm -f "$OUT_DIR"/*.o',
        'rm -r "build/$(cat README.md)"',
        'cd "$WORK_DIR"; rm -rf build',
        'cd "$WORK_DIR" && rm *.log',
        'cd "${WORK_DIR:?}" && rm -rf *',
        'find "$OUT_DIR" -name "*.o" -exec rm {} \\;',
        'rm -rf "/tmp/$JOB_DIR"',
        'rm -rf "${OUT_DIR:?}" "$OTHER_DIR"',
        "rm -rf ~someone/work",
    ],
)
def test_a_wide_delete_in_a_place_known_only_at_run_time_is_a_hazard(pristine, command):
    assert stops(pristine, command)
    assert "${dir:?}" in pristine.bash(command, mode="bypassPermissions").reason


@pytest.mark.parametrize("command", ['rm "$OUT_DIR/a.o"', 'rm -rf "${OUT_DIR:?}"/*', 'rm -rf "/tmp/job-$JOB_DIR"'])
def test_a_single_or_guarded_delete_there_is_merely_unknown(pristine, command):
    assert outcome(pristine, command) == "unknown"
    assert not stops(pristine, command)


def test_execdir_hands_on_each_result_and_no_other_relative_path(pristine):
    assert outcome(pristine, "find src -name '*.py' -execdir wc -l {} \\;") == "allow"
    assert outcome(pristine, "find src -name '*.py' -execdir rm {} +") == "discard"
    assert outcome(pristine, "find src -name '*.py' -execdir cat ../x {} \\;") == "unknown"


@pytest.mark.parametrize(
    "command",
    [
        "sed d README.md > notes.txt",
        "sed -n s/a/b/ README.md > notes.txt",
        "awk 0 README.md > notes.txt",
        "jq empty package.json > notes.txt",
        'echo "$(cat missing)" > notes.txt',
        "sed -i 1,50d notes.txt",
        "sed -i '/absent/!d' notes.txt",
        "sed -E -i 's/.+//' notes.txt",
        "gcc -o src/dirty.py main.c",
        "pytest --junitxml notes.txt",
        "curl -s -D notes.txt localhost:8000",
        "git diff --output=notes.txt",
    ],
)
def test_unsaved_work_that_gives_way_to_nothing_or_to_a_tools_output_is_lost(pristine, command):
    assert stops(pristine, command)


def test_an_edit_and_a_second_report_lose_nothing(box):
    box.write("coverage.txt", "mode: set\n")
    box.write("draft.txt", "one\ntwo\n")
    box.write(".git/info/exclude", "public/\n")
    box.write("public/app.js", "built\n")
    box.write("site.js", "built\n")
    box.write("package.json", {"scripts": {"build": "esbuild src/a.ts --outfile=site.js"}})
    for command in (
        "go test -coverprofile coverage.txt ./...",
        "esbuild src/a.ts --outfile=public/app.js",
        "npm run build",
        "sort -o notes.txt notes.txt",
        "sed -i 1d draft.txt",
        "sed 'p;d' README.md > notes.txt",
        'echo "$(cat README.md)" > notes.txt',
        'echo "$(git branch --show-current)" > notes.txt',
    ):
        assert box.bash(command).decision == "allow", command


@pytest.mark.parametrize(
    "command",
    [
        "jest --clearCache --cacheDirectory '<rootDir>/src'",
        "tox --workdir '{homedir}/x'",
        "RUFF_CACHE_DIR=src ruff clean",
    ],
)
def test_a_folder_that_a_tool_names_or_takes_over_asks(pristine, command):
    assert pristine.bash(command).decision == "ask"


def test_a_work_tree_whose_new_files_git_is_set_to_overlook_holds_unsaved_work(box):
    box.git("worktree", "add", "-q", "side")
    box.git("config", "status.showUntrackedFiles", "no")
    assert box.bash("git worktree remove side").decision == "allow"
    box.write("side/idea.py", "work\n")
    assert stops(box, "git worktree remove side")


@pytest.mark.parametrize(
    "command", ["truncate build/out.o -s notes.txt", "mkdir a -m ../other/b", "sed -l 'w ../other/b' README.md"]
)
def test_a_value_that_bsd_takes_for_a_file_or_a_script_counts_as_one(pristine, command):
    assert pristine.bash(command).decision == "ask"
