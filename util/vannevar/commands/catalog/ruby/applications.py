"""The tools that start a Ruby application: web servers and Sidekiq."""

from __future__ import annotations

import re

from vannevar.commands.catalog.shared.frameworks import loads_own_code
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.model.effects import Kind


def _binds(call: Call) -> None:
    """Other addresses name a socket's file, or keys."""
    for address in call.values("--bind"):
        if not re.fullmatch(r"tcp://[\w.:\[\]-]+", address):
            call.unknown("listens on what is no plain port", address)


command(
    "puma",
    Kind.RUN_PROJECT,
    flags="-p|--port= -e|--environment= -t|--threads= -w|--workers= -q|--quiet -v|--log-requests --preload",
    options={
        "-b|--bind": "own",
        "-C|--config": "own",
    },
    operands="own?",
    help="--help --version -h -V",
    then=[_binds, loads_own_code("--config")],
    examples={
        "puma config.ru -b tcp://127.0.0.1:3000 -t 1:5": "run-project, read config.ru",
        "puma -b unix:///run/a.sock": "run-project, unknown",
    },
)
command(
    "rackup",
    Kind.RUN_PROJECT,
    flags="-p|--port= -o|--host= -E|--env= -q|--quiet",
    operands="own?",
    help="--help --version",
    then=loads_own_code(),
    examples={"rackup -p 9292 config.ru": "run-project, read config.ru"},
)
command(
    "sidekiq",
    Kind.RUN_PROJECT,
    flags="-c|--concurrency= -e|--environment= -q|--queue= -t|--timeout= -v|--verbose",
    options={
        "-C|--config": "own",
        "-r|--require": "own",
    },
    help="--help --version -h -V",
    then=loads_own_code("--config", "--require"),
    examples={"sidekiq -C sidekiq.yml": "run-project, read sidekiq.yml"},
)
