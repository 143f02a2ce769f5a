"""PHP, Composer, and the consoles of Laravel and Symfony."""

from __future__ import annotations

import os
import re

from vannevar.commands.catalog.php.common import CONSOLE, PHPUNIT, check_settings, runs_phpunit
from vannevar.commands.catalog.shared.secret_words import following
from vannevar.commands.catalog.shared.toolchains import run_script, run_tasks
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.commands.engine.task_names import is_check
from vannevar.commands.engine.tasks import inside, run_task
from vannevar.commands.languages import run_inline, run_piped
from vannevar.commands.manifests.documents import strings, table
from vannevar.commands.manifests.sources import read_document
from vannevar.model.effects import Kind
from vannevar.shell.values import shown

_SYMFONY_CHECK = re.compile(r"lint:(twig|yaml|container|xliff|translations)")
_ARTISAN = {
    r"migrate:(fresh|reset|refresh)|db:wipe": Kind.DISCARD,
    r"config:show|env:decrypt": Kind.SECRET_READ,
    r".*": Kind.RUN_PROJECT,  # not judged by name: `schedule:test` runs a job
}


def _php(call: Call) -> None:
    check_settings(call)
    script = "".join(call.operands[:1])
    if call.has("-r"):
        run_inline(call, call.values("-r"), "PHP")
    elif call.has("-l"):
        call.effect = Kind.RUN_CHECKS
        call.use("read", *call.operands)
    elif script.endswith(("bin/phpunit", f"vendor/bin/{os.path.basename(script)}")) and call.known_name(script):
        call.run(call.operands)
    elif script in ("bin/console", "./bin/console") and _SYMFONY_CHECK.fullmatch("".join(call.operands[1:2])):
        call.effect = Kind.RUN_CHECKS
        call.use("code", script)
        call.guess_paths(call.operands[2:], [Kind.READ])
    elif (script or not (call.effect or call.has("-S"))) and not run_piped(call, call.operands, "PHP"):
        run_script(call, call.operands)


def _artisan(call: Call) -> None:
    check_settings(call)
    run_inline(call, call.values("-r"), "PHP")
    call.use("code", "artisan")
    if call.match.subcommands[1:] == ["test"]:
        runs_phpunit(call)
    elif call.match.rest in (("--version",), ("-V",)):
        call.effect = Kind.RUN_CHECKS
    else:
        run_tasks(call, call.operands[:1] or ["list"], _ARTISAN)
        call.guess_paths(call.operands[1:])


def _scripts(call: Call) -> dict[str, object]:
    return table(read_document(call, call.nearest("composer.json"), "json"), "scripts")


def _bodies(call: Call, scripts: dict[str, object], name: str, callers: frozenset[str]) -> list[str]:
    """The shell programs of a script and of those that it refers to as `@name`."""
    call.step()
    script = scripts.get(name, []) if name not in callers else []
    bodies: list[str] = []
    for step in script if isinstance(script, list) else [script]:
        first, _, rest = str(step).partition(" ")
        if first.startswith("@") and first[1:] in scripts:
            bodies += (f"{body} {rest}" for body in _bodies(call, scripts, first[1:], callers | {name}))
        elif first == "@putenv":
            bodies.append(f"export {rest}")
        else:
            bodies.append(
                str(step).removeprefix("@").replace("@additional_args", "").replace("@no_additional_args", "")
            )
    return bodies


def _script(call: Call) -> None:
    if call.operands and not call.has("-l"):
        _fire_events(call)
        name, *arguments = call.operands
        aliases = table(read_document(call, call.nearest("composer.json"), "json"), "scripts-aliases")
        meant = next((script for script, others in aliases.items() if name in strings(others)), name)
        bodies = _bodies(call, _scripts(call), meant, frozenset())
        if not bodies and not is_check(name):
            call.unknown(f"has the unknown subcommand {shown(name)}", name)
        call.cwd = os.path.dirname(call.nearest("composer.json") or call.absolute("composer.json"))
        run_task(call, name, bodies, [word for word in arguments if word != "--"])


def _fire_events(call: Call) -> None:
    """A script that is named after one of Composer's events runs unasked."""
    events = ["init", "command", "pre-command-run"]
    if call.match.subcommands in (["dump-autoload"], ["dumpautoload"]):
        events += ["pre-autoload-dump", "post-autoload-dump"]
    scripts = {} if call.has("--no-scripts") else _scripts(call)
    if bodies := [body for event in events for body in _bodies(call, scripts, event, frozenset())]:
        with inside(call, os.path.dirname(call.nearest("composer.json") or "")):
            run_task(call, "build", bodies)


command(
    "php",
    flags="-l|--syntax-check -n",
    options={
        "-r": "own",
        "-d|--define": "own",
        "-v|--version": "becomes machine-read",
        "-m|--modules": "becomes machine-read",
        "--ini": "becomes machine-read",
        "--ri": "text, becomes machine-read",
        "-i|--info": "becomes secret-read",
        "-S": "text, adds process",
        "-t": "list",
    },
    operands="own*",
    options_first=True,
    help="--help --version -h -v",
    then=_php,
    examples={
        "php -v": "machine-read",
        "php -l a.php": "run-checks, read a.php",
        "php -d memory_limit=-1 vendor/bin/phpunit": "run-checks",
        "php bin/console lint:twig src": "run-checks, read bin/console",
        "php a.php": "run-project, read a.php",
    },
)
command(
    "php artisan",
    shared=OptionList(flags=f"{CONSOLE} --version --env="),
    operands="own*",
    options_first=True,
    then=_artisan,
    examples={"php artisan migrate --force": "read artisan, run-project"},
)
command(
    "php artisan test",
    Kind.RUN_CHECKS,
    include=[PHPUNIT],
    flags="--without-tty --recreate-databases",
    operands="target*",
    then=_artisan,
    examples={"php artisan test --filter=A --parallel": "read artisan, run-checks"},
)
command(
    "composer",
    shared=OptionList(
        flags=f"{CONSOLE} --no-plugins --no-scripts --no-cache",
        options={"-d|--working-dir": "folder"},
    ),
    operands="own*",
    options_first=True,
    help="--help --version -h -V",
    subcommand_help="--help -h",
    then=_script,
    secrets=[following(r"http-basic\..+", 2), following(r"(bearer|github-oauth|gitlab-(oauth|token))\..+")],
    examples={"composer test": "run-checks", "composer global update": "unknown, run-project, read update"},
)
command(
    "composer run|run-script",
    flags="-l|--list --timeout= --[no-]dev",
    operands="own*",
    then=_script,
    examples={"composer run lint": "run-checks"},
)
command("composer exec", operands="run*", examples={"composer exec phpunit": "run-checks"})
command(
    "composer validate|show|info|why|depends|licenses|check-platform-reqs",
    Kind.RUN_CHECKS,
    flags="--strict --no-check-all --no-check-publish --no-check-lock -D|--direct -t|--tree -i|--installed --locked "
    "-N|--name-only -P|--path -f|--format= --no-dev -p|--platform -s|--self -r|--recursive --lock --no-check-version "
    "-A|--with-dependencies --check-lock -M|--major-only -m|--minor-only --patch-only --ignore= "
    "--ignore-platform-reqs --ignore-platform-req=",
    options={
        "-l|--latest": "adds remote-read",
        "-o|--outdated": "adds remote-read",
        "-a|--all|--available": "adds remote-read",
    },
    operands="maybe-path*",
    then=_fire_events,
)
command(
    "composer dump-autoload|dumpautoload",
    Kind.RUN_CHECKS,
    flags="-o|--optimize -a|--classmap-authoritative --[no-]dev --strict-psr --strict-ambiguous --dry-run --apcu "
    "--apcu-prefix= --ignore-platform-reqs --ignore-platform-req=",
    then=_fire_events,
    examples={"composer dump-autoload -o": "run-checks"},
)
command("composer list|help|about", Kind.MACHINE_READ, operands="text?")
command(
    "composer outdated|audit|search|why-not|prohibits",
    Kind.REMOTE_READ,
    flags="-D|--direct --locked -f|--format= --no-dev",
    operands="text*",
)
command(
    "composer install|i|update|u|upgrade|require|r|remove|rm|reinstall|self-update",
    Kind.INSTALL,
    flags="--[no-]dev --dry-run --prefer-dist --no-progress -o|--optimize-autoloader -W|--with-all-dependencies "
    "-w|--with-dependencies --lock --no-update --ignore-platform-reqs --ignore-platform-req=",
    operands="text*",
)
