"""`vannevar config`."""

from __future__ import annotations

from argparse import Namespace
from typing import Any

from vannevar.cli.current_project import short, situation_at
from vannevar.cli.expectations import check_expectations
from vannevar.cli.output import Cell, print_json, say, table
from vannevar.cli.trust import shown_value, untrusted_files
from vannevar.clients.claude.settings import client_files
from vannevar.commands.own_programs import passed_over
from vannevar.decision import Situation
from vannevar.host.locations import global_settings
from vannevar.settings import Layer
from vannevar.settings.document import KEYS
from vannevar.settings.files import personal_file

_STATES = {
    "loaded": ("loaded", "green"),
    "absent": ("absent", "dim"),
    "untrusted": ("may only tighten until you run `vannevar trust`", "yellow"),
    "broken": ("broken, so nothing is approved", "red"),
}


def config(arguments: Namespace) -> int:
    situation = situation_at()
    if arguments.check:
        return check_expectations(situation, arguments.json)
    files = settings_files(situation)
    waiting = [
        {"key": key, "value": value, "source": file.path}
        for file in untrusted_files(situation)
        for key, value in file.held_back
    ]
    settings = _merged(situation, {entry["source"] for entry in waiting})
    if arguments.json:
        print_json({"project": situation.project, "files": files, "settings": settings, "awaitingTrust": waiting})
    else:
        _show(files, settings, waiting)
    return int(bool(situation.settings.problems))


def settings_files(situation: Situation) -> list[dict[str, str]]:
    """The files that are looked for, from the weakest to the strongest."""
    layers = {layer.source: layer for layer in situation.settings.layers}
    scopes = {global_settings(situation.host): "global"}
    scopes |= {path: "team" for path, layer in layers.items() if layer.scope == "team"}
    if situation.project:
        scopes[personal_file(situation.host, situation.project)] = "project"
    files = []
    for path, scope in scopes.items():
        layer = layers.get(path)
        problem, note = (layer.problem, _passed_over(layer)) if layer else ("", "")
        files.append({"scope": scope, "path": path, "state": _state(layer), "problem": problem, "note": note})
    return files


def _passed_over(layer: Layer) -> str:
    programs = passed_over(layer.document.get("programs", []))
    return f'"programs" is passed over for what is built in: {", ".join(programs)}' if programs else ""


def _state(layer: Layer | None) -> str:
    if layer is None:
        return "absent"
    if layer.problem:
        return "broken"
    return "loaded" if layer.trusted else "untrusted"


def _merged(situation: Situation, untrusted: set[str]) -> dict[str, Any]:
    settings = situation.settings
    merged: dict[str, Any] = {
        key: [entry._asdict() for entry in settings.entries(key)]
        if spec["type"] == "array"
        else {"value": settings.choice(key).value, "source": settings.choice(key).source}
        for key, spec in KEYS.items()
        if key not in ("$schema", "expectations")
    }
    merged["additionalDirectories"] = [
        {"value": folder, "source": file.path, "message": ""}
        for file in client_files(situation.host, situation.launched)
        for folder in file.permissions("additionalDirectories")
        if file.path not in untrusted
    ]
    return merged


def _show(files: list[dict[str, str]], settings: dict[str, Any], waiting: list[dict[str, Any]]) -> None:
    scopes = {file["path"]: file["scope"] for file in files}
    for file in files:
        say((f"{file['scope']:9}", "bold"), f"{short(file['path'])}: ", _STATES[file["state"]])
        if file["problem"]:
            say(" " * 9, (file["problem"], "red"))
        if file["note"]:
            say(" " * 9, (file["note"], "yellow"))
    say()
    rows: list[list[Cell]] = []
    for key, held in settings.items():
        for at, entry in enumerate(held if isinstance(held, list) else [held]):
            message = f"  {entry['message']}" if entry.get("message") else ""
            source = scopes.get(entry["source"]) or short(entry["source"])
            rows.append(["" if at else key, [shown_value(entry["value"]), (message, "italic dim")], (source, "dim")])
    for entry in waiting:
        rows.append([(entry["key"], "dim"), (shown_value(entry["value"]), "dim"), ("awaits trust", "yellow")])
    table(rows, header=("Setting", "Value", "From"))
