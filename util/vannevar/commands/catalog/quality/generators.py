"""Tools that build code from schemas, and sites from text."""

from __future__ import annotations

import re

from vannevar.commands.catalog.shared.checks import rewrite
from vannevar.commands.catalog.shared.output_folders import WEB_PRODUCTS, empty_folder
from vannevar.commands.catalog.shared.toolchains import refuse_response_files
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.model.effects import Kind
from vannevar.shell.values import is_known

_LANGUAGES = "cpp csharp java kotlin objc php python pyi ruby go go-grpc".split()
_REMOTE_INPUT = re.compile(r"\w+://|[\w-]+\.(build|com|dev|io)/")


def _buf(call: Call) -> None:
    for source in (*call.operands, *call.values("--against")):
        path = source.partition("#")[0]
        if is_known(source) and _REMOTE_INPUT.match(source):
            call.does(Kind.REMOTE_READ)
        else:
            call.use("read", path)
    if call.has("-w"):
        rewrite(call, [source.partition("#")[0] for source in call.operands])


def _protoc(call: Call) -> None:
    refuse_response_files(call)
    for output in call.values(*(f"--{language}_out" for language in _LANGUAGES)):
        call.use("write", output.split(":", 1)[-1])


def _hugo(call: Call) -> None:
    if call.has("--cleanDestinationDir"):
        call.use("delete", *call.values("-d"))
        if not call.has("-d"):
            empty_folder(call, "public", f"{WEB_PRODUCTS}|tags|categories", ("content", "static"))


def _mdbook(call: Call) -> None:
    root = call.operands[0] if call.operands else "."
    if call.match.subcommands == ["build"] and not call.has("-d"):
        empty_folder(call, f"{root}/book", WEB_PRODUCTS, (f"{root}/src",))


command(
    "buf",
    shared=OptionList(
        flags="--exclude-path= --error-format= --debug -v|--verbose --timeout=",
        options={"--path": "list"},
    ),
    help="--help --version -h",
    subcommand_help="--help -h",
)
command(
    "buf lint|format|breaking|build|ls-files",
    Kind.RUN_CHECKS,
    flags="-w|--write -d|--diff --exit-code",
    options={
        "--against": "own",
        "-o|--output": "write",
    },
    operands="own?",
    then=_buf,
    examples={"buf breaking --against '.git#branch=main'": "run-checks, read .git", "buf lint": "run-checks"},
)
command(
    "buf generate",
    Kind.RUN_PROJECT,  # its plug-ins are any programs, local or remote
    flags="--include-imports",
    options={
        "--template": "program",
        "-o|--output": "write",
    },
    operands="own?",
    then=_buf,
    examples={"buf generate": "run-project"},
)
command("buf push", Kind.REMOTE_WRITE, operands="read?")
command("buf dep|mod")
command("buf dep update|prune", Kind.INSTALL)
command(
    "protoc",
    Kind.RUN_CHECKS,
    flags="--include_imports --include_source_info --experimental_allow_proto3_optional --cpp_opt= --csharp_opt= "
    "--java_opt= --kotlin_opt= --objc_opt= --php_opt= --python_opt= --pyi_opt= --ruby_opt= --go_opt= --go-grpc_opt=",
    options={
        "-I|--proto_path": "list",
        "-o|--descriptor_set_out": "write",
        "--plugin": "program",
        "--cpp_out": "own",
        "--csharp_out": "own",
        "--java_out": "own",
        "--kotlin_out": "own",
        "--objc_out": "own",
        "--php_out": "own",
        "--python_out": "own",
        "--pyi_out": "own",
        "--ruby_out": "own",
        "--go_out": "own",
        "--go-grpc_out": "own",
    },
    operands="read*",
    help="--help --version",
    then=_protoc,
    examples={"protoc -I. --go_out=paths=import:gen a.proto": "run-checks, list ., write gen, read a.proto"},
)
command(
    "hugo",
    Kind.RUN_CHECKS,
    shared=OptionList(
        flags="-D|--buildDrafts -F|--buildFuture -E|--buildExpired --gc --minify -b|--baseURL= -e|--environment= "
        "--quiet --logLevel= -M|--renderToMemory --cleanDestinationDir --printPathWarnings --printI18nWarnings "
        "--panicOnWarning --templateMetrics --ignoreCache",
        options={
            "-s|--source": "folder",
            "-d|--destination": "output",
            "--config": "code",
        },
    ),
    help="--help --version -h",
    subcommand_help="--help -h",
    then=_hugo,
    examples={"hugo --gc --minify -d out": "run-checks, write out"},
)
command("hugo build", Kind.RUN_CHECKS, then=_hugo, examples={"hugo build -D": "run-checks"})
command("hugo version|env", Kind.MACHINE_READ)
command(
    "hugo server|serve",
    Kind.RUN_PROJECT,
    flags="-p|--port= --bind= --disableFastRender",
    then=_hugo,
    examples={"hugo server -D": "run-project"},
)
command("hugo deploy", Kind.REMOTE_WRITE)
command("mdbook", help="--help --version -h -V", subcommand_help="--help -h")
command(
    "mdbook build|test",
    Kind.RUN_CHECKS,
    options={"-d|--dest-dir": "delete"},  # it is emptied first
    operands="edit?",
    then=_mdbook,
    examples={"mdbook build docs": "run-checks, read docs, write docs"},
)
