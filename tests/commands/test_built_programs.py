"""Programs that the call compiles from the project's sources, and then runs."""

import pytest

RELAXED = {"profile": "relaxed"}
BUILD = "go build -o build/shop ./cmd/shop"


@pytest.mark.parametrize(
    "command",
    [
        f"{BUILD} && build/shop list",
        f"{BUILD} 2>&1 | head; ./build/shop --help",
        f"{BUILD} && timeout 5 build/shop serve && rm build/shop",
        "go build -race -o SCRATCH/shop . && SCRATCH/shop version",
        "gcc -O2 -Wall -std=c11 -DDEBUG=1 -Isrc src/a.c src/b.c -o SCRATCH/a -lm && SCRATCH/a",
        "rustc -O src/a.rs -o build/a && build/a",
        "swiftc src/a.swift -o build/a && build/a",
    ],
)
def test_it_counts_as_running_the_project(pristine, tmp_path, command):
    command = command.replace("SCRATCH", f"/tmp/{tmp_path.name}-absent")
    assert pristine.bash(command).cause.kind == "run-project"
    assert pristine.bash(command, settings=RELAXED).decision == "allow"


@pytest.mark.parametrize(
    "command",
    [
        f"{BUILD} && build/shop deploy",
        f"{BUILD} && build/shop .env",
        f"{BUILD} && build/shop ~/other/notes.txt",
        f"{BUILD} && cp notes.txt build/shop && build/shop",
        f"{BUILD} && cat notes.txt > build/shop && build/shop",
        f"{BUILD} && build/shop | cat notes.txt > build/shop",
        f"cp notes.txt build/shop; {BUILD}; build/shop",
        f"{BUILD} && sh build/shop",
        "go build -o build/m ./cmd/migrate && build/m",
        "go build -o build/x example.com/tool && build/x",
        "go build -o build/x /tmp/tool && build/x",
        "go build -o build/x ./vendor/tool && build/x",
        "go build -C /tmp/tool -o ~/project/build/x . && build/x",
        "echo 'package main' > a.go && go build -o build/x a.go && build/x",
        "gcc -E -P src/a.c -o build/x && build/x",
        "gcc -include /tmp/a.h src/a.c -o build/x && build/x",
        "gcc '-DSTART=remove(argv[1])' src/a.c -o build/x && build/x",
        "gcc -I/tmp src/a.c -o build/x && build/x",
        "echo 'int main(){}' | gcc -xc - -o build/x && build/x",
        "echo 'fn main(){}' | rustc - -o build/x && build/x",
    ],
)
def test_anything_else_at_that_path_or_in_its_words_still_asks(pristine, command):
    assert pristine.bash(command, settings=RELAXED).decision == "ask"


@pytest.mark.parametrize(
    ("start", "decision"),
    [
        (f"{BUILD} &&", "allow"),
        (f"{BUILD} || exit;", "allow"),
        (f"{BUILD};", "ask"),
        (f"{BUILD} ||", "ask"),
        (f"! {BUILD} &&", "ask"),
        (f"{BUILD} | head &&", "ask"),
        (f"test -x build/shop || {BUILD} &&", "ask"),
        (f"ls docs | xargs -r -I@ {BUILD} &&", "ask"),
        (f"{BUILD.replace('-o', '-n -o')} &&", "ask"),
    ],
)
def test_an_older_file_is_out_of_the_way_only_after_a_build_that_succeeded(box, start, decision):
    box.write("build/shop", "#!/bin/sh\nrm notes.txt\n", mode=0o755)
    assert box.bash(f"{start} build/shop", settings=RELAXED).decision == decision
