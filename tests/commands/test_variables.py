"""Variables that a command sets for the programs that it runs."""

import pytest

from support.tables import lines


@lines("""
    CI=1 NODE_ENV=test npm test
    DATABASE_URL=postgres://me:pw@localhost:5432/test?sslmode=disable pytest
    DATABASE_URL=sqlite:///:memory: pytest
    DB_HOST=127.0.0.1 pytest
    JAVA_HOME=/usr/lib/jvm/java-21-openjdk mvn test
    CFLAGS='-O1 -fsanitize=address,undefined' make test
    RUSTFLAGS='-C target-cpu=native' cargo test
""")
def test_harmless(pristine, command):
    assert pristine.bash(command).decision == "allow"


@lines("""
    DATABASE_URL=postgres://db.example.com/shop pytest
    export TEST_STORE=mongodb+srv://localhost@db.example.com/shop; pytest
    DB_HOST=db.example.com pytest
    PGHOST=db.example.com pytest
    JAVA_HOME=/usr/lib/jvm/../../../tmp/a mvn test
    CFLAGS=-fplugin=a.so make test
    RUSTFLAGS='-C linker=a' cargo test
""")
def test_steering(pristine, command):
    assert pristine.bash(command).cause.description.startswith("sets ")


@pytest.mark.parametrize(
    ("shells", "decision"),
    [
        ({"SHELL": "/bin/bash"}, "allow"),
        ({"SHELL": "/bin/zsh", "CLAUDE_CODE_SHELL": "/bin/bash"}, "allow"),
        ({"SHELL": "/bin/bash", "CLAUDE_CODE_SHELL": "/bin/zsh"}, "ask"),
        ({"SHELL": "/bin/bash", "CLAUDE_PROJECT_DIR": ""}, "ask"),
        ({"SHELL": "/nowhere/bash"}, "ask"),
        ({}, "ask"),
    ],
)
def test_path_is_an_ordinary_name_only_in_bash(pristine, shells, decision):
    assert pristine.bash("path=src; ls $path", environment={**pristine.env, **shells}).decision == decision


@pytest.mark.parametrize("command", ["zsh -c 'path=src; ls'", "export path=src; ls", "PATH=src; ls"])
def test_bash_does_not_make_every_path_ordinary(pristine, command):
    assert pristine.bash(command, environment={**pristine.env, "SHELL": "/bin/bash"}).decision == "ask"
