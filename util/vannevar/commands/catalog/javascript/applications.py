"""Expo's development commands, and those of Drizzle Kit that leave the database alone."""

from __future__ import annotations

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
