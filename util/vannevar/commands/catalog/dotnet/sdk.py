""".NET: the dotnet command, MSBuild and formatters."""

from __future__ import annotations

import re
from itertools import filterfalse

from vannevar.commands.catalog.shared.checks import formats, run_tool
from vannevar.commands.catalog.shared.handlers import after_word
from vannevar.commands.catalog.shared.secret_words import following
from vannevar.commands.catalog.shared.toolchains import (
    allow_only,
    build_targets,
    define,
    refuse_response_files,
    run_script,
    starts_project,
    works_in,
)
from vannevar.commands.engine.arguments import write_output
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.model.effects import Kind
from vannevar.shell.values import is_known, shown

_MSBUILD = OptionList(
    flags="-v:*|-verbosity:*|--verbosity:*= -m|-maxcpucount|-maxCpuCount -m:*|-maxcpucount:*|-maxCpuCount:*= "
    "-nologo|-noLogo|--nologo|--no-logo -clp:*|-consoleloggerparameters:*|-consoleLoggerParameters:*= -tl|--tl "
    "-tl:*|--tl:*= -version|-ver -nr:*|-nodereuse:*|-nodeReuse:*= -warnaserror|-warnAsError|--warnaserror "
    "-restore|-graph -warnaserror:*|-warnAsError:*|-nowarn:*|-noWarn:*= -bl|-binarylogger "
    "-getitem:*|-getItem:*|--getItem:*=",
    options={
        "-p:*|-property:*|--property:*": "own",
        "-p|--property": "own",
        "-t:*|-target:*": "own",
        "-bl:*|-binarylogger:*": "own",
        "-getproperty:*|-getProperty:*|--getProperty:*": "own",
    },
)
_BUILD = OptionList(
    include=[_MSBUILD],
    flags="-c|--configuration= -c:*|--configuration:*|-f:*|-r:*= -f|--framework= -r|--runtime= -a|--arch= --os= "
    "-v|--verbosity= --no-restore --no-build --no-incremental --no-dependencies --sc|--self-contained "
    "--no-self-contained --use-current-runtime --version-suffix= --disable-build-servers --include-symbols "
    "--include-source --ucr",
    options={
        "-o|--output": "output",
        "--artifacts-path": "output",
        "--force": "adds install",
    },
)
# MSBuild takes a switch after a slash as well as after a dash, and in any case.
_SWITCH = re.compile(
    r"(?i)[/-]((p|property|t|target|v|verbosity|clp|consoleloggerparameters|nr|nodereuse|nowarn|getproperty|getitem):"
    r"|(m|maxcpucount|nologo|tl|warnaserror|bl|binarylogger|restore|graph|version)(:|$))"
)
_PROJECT_PROPERTY = re.compile(
    r"""(?ix) target(frameworks?(version|moniker)?|path|dir|name|filename|ext)
    | (assembly|file|package|lang)?version(prefix|suffix)?
    | (base)?(intermediate)?output(path|type) | outdir | publishdir | assemblyname | rootnamespace
    | packageid | configuration | platform(target)?
    | runtimeidentifiers? | defineconstants | nullable | implicitusings
    | nowarn | treatwarningsaserrors
    | is(packable|testproject|publishable) | msbuildproject\w+ | netcoresdkversion | artifactspath"""
)
_COVERAGE_FILTER = re.compile(r"(In|Ex)clude=\[[\w.*,%\[\]-]+")
_ANY_SLASH_SWITCH = re.compile(r"/\w+(:.*)?", re.DOTALL)


def _normal(word: str) -> str:
    switch = _SWITCH.match(word)
    return f"-{switch[1].lower()}{word[switch.end() :]}" if switch else word


def _properties(call: Call) -> None:
    for text in call.values("-p:*", "-p"):
        settings = re.split(r"[;,](?=[^;,=]+=)", text.replace('"', ""))
        define(call, filterfalse(_COVERAGE_FILTER.fullmatch, settings))
    # Each variable of the environment is a property too. MSBuild's own are in mixed case.
    for name in (name for text in call.values("-getproperty:*") for name in re.split("[;,]", text)):
        if not _PROJECT_PROPERTY.fullmatch(name):  # any other may be a variable, in whatever case
            call.run(["printenv", name.upper()])
    logging = " ".join(call.values("-v:*", "--verbosity", "-clp:*"))
    if re.search("(?i)diag|ShowEnvironment", logging) or not is_known(logging):
        call.does(Kind.SECRET_READ, "logs the environment")


def _build(call: Call) -> None:
    refuse_response_files(call)
    projects, settings = call.around_dashes()
    if any(_normal(word) != word for word in projects):
        call.effect = None
        call.run([_normal(word) for word in call.origin.argv], routine=True)
        return
    _properties(call)
    for project in projects:
        if _ANY_SLASH_SWITCH.fullmatch(project):
            call.unknown(f"has the unknown option {shown(project)}", project)
    works_in(call, *projects, *call.values("--project", "--solution"))
    define(call, (word for word in settings if "=" in word))
    call.guess_paths(word for word in settings if "=" not in word)
    targets = [name for text in call.values("-t:*") for name in re.split("[;,]", text)]
    build_targets(call, targets)
    if "restore" in map(str.lower, targets):
        call.does(Kind.INSTALL)
    for logger in call.values("--logger", "--logger:*", "--collect", "--collect:*"):
        define(call, (pair for pair in logger.split(";") if "=" in pair or not is_known(pair)))
    for text in call.values("-bl:*"):
        for part in text.split(";"):
            write_output(call, part.rpartition("=")[2])
    for name, _, value in (pair.partition("=") for pair in call.values("--environment")):
        call.sets(name, value)
    allow_only(call, "--environment", r"\w+=.*")


def _run(call: Call) -> None:
    _properties(call)
    sources = [word for word in call.around_dashes()[0] if word.endswith(".cs")]
    starts_project(call, *call.values("--project", "--file"), *sources)
    call.guess_paths(call.operands)


def _format(call: Call) -> None:
    projects = after_word(call.operands, "whitespace", "style", "analyzers")
    works_in(call, *projects)
    call.use("read" if call.has("--verify-no-changes") else "edit", *call.values("--include"))
    if not call.has("--verify-no-changes"):
        call.use("write", *projects)


def _assembly(call: Call) -> None:
    first, *rest = call.operands or [""]
    if first.endswith((".dll", ".cs")):
        run_script(call, call.operands)
    elif first in ("csharpier", "fantomas"):
        call.run(call.operands, routine=True)
    elif first:
        call.unknown(f"has the unknown subcommand {shown(first)}", first)
        call.guess_paths(rest)


def _local_tool(call: Call) -> None:
    run_tool(call, call.operands)


def _solution(call: Call) -> None:
    at = 0 if call.operands[:1] in (["list"], ["add"], ["remove"]) else 1
    solution, action, projects = call.operands[:at] or ["."], call.operands[at : at + 1], call.operands[at + 1 :]
    if action not in (["list"], ["add"], ["remove"]):
        call.unknown("has an unknown subcommand")
    call.use("read" if action == ["list"] else "edit", *solution)
    call.use("read", *projects)


def _list(call: Call) -> None:
    works_in(call, *call.values("--project"), *(word for word in call.operands if word not in ("package", "reference")))


def _reference(call: Call) -> None:
    if "reference" in call.operands[:2]:
        at = call.operands.index("reference")
        call.effect = None
        call.use("edit", *call.operands[:at] or ["."])
        call.use("read", *call.operands[at + 1 :])
    elif call.operands[1:2] == ["package"]:
        call.use("edit", call.operands[0])


def _new(call: Call) -> None:
    template = "".join(call.operands)
    if not re.fullmatch(r"[a-z]+", template) or template in ("gitignore", "gitattributes", "editorconfig"):
        call.unknown(f"fills in the template {shown(template)}", template)
    call.use("write", call.value("-o") or call.value("-n") or ".")


command(
    "dotnet",
    Kind.MACHINE_READ,
    flags="--info --list-sdks --list-runtimes",
    shared=OptionList(flags="-h"),
    operands="own*",
    syntax="long",  # MSBuild's switches, such as -flp, are no bundles
    options_first=True,
    help="--help --version -h",
    subcommand_help="--help -h",
    then=_assembly,
    secrets=[following("user-secrets", 3)],
    examples={"dotnet --info": "machine-read", "dotnet a.dll": "machine-read, run-project, read a.dll"},
)
command(
    "dotnet build|clean|pack",
    Kind.RUN_CHECKS,
    include=[_BUILD],
    operands="own*",
    then=_build,
    examples={
        "dotnet build src -c Release -v q -clp:ErrorsOnly": "run-checks, read src, run-checks in src",
        "dotnet build /p:TreatWarningsAsErrors=true /nologo": "run-checks",
        "dotnet build '-p:A=1;PreBuildEvent=make'": "run-checks, unknown",
    },
)
command(
    "msbuild|MSBuild, dotnet msbuild",
    Kind.RUN_CHECKS,
    include=[_MSBUILD],
    flags="-r",
    operands="own*",
    syntax="long",
    help="--help --version",
    then=_build,
    examples={"msbuild /t:Rebuild /m": "run-checks", "msbuild -r -t:Deploy": "run-checks, run-project"},
)
command(
    "dotnet test",
    Kind.RUN_CHECKS,
    include=[_BUILD],
    flags="--filter= --filter:* -t|--list-tests --blame --blame-crash --blame-hang --blame-hang-timeout= "
    "--blame-hang-dump-type= --filter-class= --filter-method= --filter-trait= --treenode-filter= --report-trx "
    "--coverage --no-progress --filter-not-class= --filter-not-method= --filter-not-trait= --filter-namespace= "
    "--filter-query= --no-ansi --blame-crash-dump-type= --minimum-expected-tests=",
    options={
        "-l|--logger": "own",
        "-l:*|--logger:*": "own",
        "--collect": "own",
        "--collect:*": "own",
        "-s|--settings": "code",
        "--results-directory": "write",
        "-d|--diag": "write",
        "-e|--environment": "own",
        "--test-adapter-path": "program",
        "--project": "own",
        "--solution": "own",
    },
    operands="own*",
    then=_build,
    examples={"dotnet test --filter 'Name~A' --logger 'console;verbosity=detailed'": "run-checks"},
)
command(
    "dotnet publish",
    Kind.RUN_PROJECT,  # a profile may send the output to a server or a registry
    include=[_BUILD],
    operands="own*",
    then=_build,
    examples={"dotnet publish -o out": "run-project, write out"},
)
command(
    "dotnet restore",
    Kind.INSTALL,
    include=[_BUILD],
    flags="-s|--source= --locked-mode --use-lock-file --no-cache --force-evaluate --ignore-failed-sources",
    options={
        "--packages": "write",
        "--configfile": "read",
    },
    operands="own*",
    then=_build,
    examples={"dotnet restore --locked-mode": "install"},
)
command(
    "dotnet run|watch",
    Kind.RUN_PROJECT,
    include=[_BUILD],
    flags="-lp|--launch-profile= --no-launch-profile --urls=",
    options={
        "--project": "read",
        "--file": "read",
    },
    operands="own*",
    then=_run,
    examples={"dotnet run --project src -- -x": "run-project, read src"},
)
command(
    "dotnet format",
    Kind.RUN_CHECKS,
    flags="--verify-no-changes --no-restore --severity= --diagnostics= --exclude-diagnostics= --folder --exclude= "
    "--include-generated -v|--verbosity=",
    options={
        "--include": "own",
        "--report": "write",
        "--binarylog": "write",
    },
    operands="own*",
    then=_format,
    examples={"dotnet format style --include a.cs": "run-checks, read a.cs, write a.cs"},
)
command(
    "dotnet sln|solution",
    flags="--in-root -s|--solution-folder=",
    operands="own*",
    then=_solution,
    examples={"dotnet sln list": "read .", "dotnet sln a.sln add b": "read a.sln, write a.sln, read b"},
)
command("dotnet package, dotnet reference")
command(
    "dotnet list, dotnet package list, dotnet reference list",
    Kind.RUN_CHECKS,
    flags="--include-transitive --include-prerelease -f|--framework= --format= --no-restore -v|--verbosity=",
    options={
        "--project": "own",
        "--outdated": "adds remote-read",
        "--vulnerable": "adds remote-read",
        "--deprecated": "adds remote-read",
    },
    operands="own*",
    then=_list,
    examples={"dotnet list": "run-checks", "dotnet list --outdated": "run-checks, remote-read"},
)
command(
    "dotnet add|remove",
    Kind.INSTALL,
    flags="-v|--version= -f|--framework= -s|--source= -n|--no-restore --prerelease",
    operands="own*",
    then=_reference,
    examples={"dotnet add package A": "install", "dotnet add a reference b": "read a, write a, read b"},
)
command(
    "dotnet new",
    flags="-f|--framework= -lang|--language= --no-restore --dry-run --use-program-main --use-controllers --format= "
    "--no-https --no-openapi --no-update-check",
    options={
        "-n|--name": "own",
        "-o|--output": "own",
        "--force": "adds discard",
    },
    operands="own?",
    then=_new,
    examples={"dotnet new xunit -n A.Tests": "write A.Tests"},
)
command("dotnet new list", Kind.MACHINE_READ, operands="text?")
command("dotnet new search", Kind.REMOTE_READ, operands="text?")
command("dotnet new install|uninstall|update", Kind.INSTALL, operands="text*")
command("dotnet tool|workload", shared=OptionList(flags="-g|--global --local"))
command("dotnet tool list", Kind.MACHINE_READ)
command(
    "dotnet tool install|uninstall|update|restore",
    Kind.INSTALL,
    flags="--version= --prerelease",
    options={"--tool-path": "write"},
    operands="text*",
)
command(
    "dotnet tool run",
    operands="own*",
    options_first=True,
    then=_local_tool,
    examples={"dotnet tool run csharpier check .": "run-checks, read ."},
)
command(
    "dotnet nuget",
    secrets=[following("-p")],
)
command("dotnet nuget list", Kind.MACHINE_READ, flags="--format=", operands="text")
command(
    "dotnet nuget locals",
    Kind.MACHINE_READ,
    flags="-l|--list",
    options={"-c|--clear": "becomes install"},
    operands="text",
)
command(
    "dotnet nuget why",
    Kind.RUN_CHECKS,
    flags="-f|--framework=",
    operands="read? text",
    examples={"dotnet nuget why a B": "run-checks, read a"},
)
command(
    "dotnet nuget push",
    Kind.REMOTE_WRITE,
    flags="-s|--source= --skip-duplicate",
    options={"-k|--api-key": "secret"},
    operands="target*",
    examples={"dotnet nuget push a": "remote-write, read a, discard"},
)
command("dotnet build-server", Kind.PROCESS, operands="text")
command(
    "csharpier|dotnet-csharpier|fantomas",
    Kind.RUN_CHECKS,
    shared=OptionList(
        flags="--check --write-stdout --no-cache --fast --skip-validation --skip-write --log-level=",
        options={"--config-path": "read"},
    ),
    operands="target*",
    help="--help --version",
    then=formats("--check"),
    examples={"dotnet csharpier --check .": "machine-read, run-checks, read ."},
)
command(
    "csharpier format",
    Kind.RUN_CHECKS,
    operands="edit*",
    examples={"csharpier format a": "run-checks, read a, write a"},
)
command("csharpier check", Kind.RUN_CHECKS, operands="target*", examples={"csharpier check .": "run-checks, read ."})
