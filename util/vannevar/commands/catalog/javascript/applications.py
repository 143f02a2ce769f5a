"""Expo's development commands, generators of types, and the commands of Drizzle Kit that leave the database alone."""

from __future__ import annotations

from vannevar.commands.catalog.shared.frameworks import loads_own_code
from vannevar.commands.catalog.shared.requests import read_sources
from vannevar.commands.engine.notation import command
from vannevar.model.effects import Kind

command("expo", options_first=True, help="--help --version", subcommand_help="--help")
command(
    "expo start",
    Kind.RUN_PROJECT,
    flags="-a|--android -i|--ios -w|--web -c|--clear -d|--dev-client -g|--go -p|--port= --lan --localhost --offline "
    "--no-dev --minify --max-workers=",
)
command(
    "expo run:ios|run:android",
    Kind.RUN_PROJECT,
    flags="-d|--device -p|--port= --no-install --no-bundler --no-build-cache --configuration= --scheme= --variant=",
    operands="text?",
)
command("drizzle-kit", options_first=True, help="--help --version", subcommand_help="--help")
command(
    "drizzle-kit generate|check",
    Kind.RUN_PROJECT,
    flags="--name= --custom --dialect=",
    options={"--config": "code"},
)
command(
    "graphql-codegen",
    Kind.RUN_PROJECT,
    flags="-w|--watch -s|--silent -e|--errors-only -v|--verbose --check",
    options={"-c|--config": "own"},
    help="--help --version",
    then=loads_own_code("--config"),
    examples={"graphql-codegen -c codegen.ts": "run-project, read codegen.ts"},
)
command(
    "openapi-typescript",
    Kind.RUN_PROJECT,
    flags="--check --enum --immutable --alphabetize -t|--export-type",
    options={"-o|--output": "write"},
    operands="own",
    help="--help --version",
    then=lambda call: read_sources(call, call.operands, "read"),
    examples={
        "openapi-typescript a.yaml -o a.ts": "run-project, read a.yaml, write a.ts",
        "openapi-typescript https://example.com/a.yaml": "run-project, remote-read",
    },
)
