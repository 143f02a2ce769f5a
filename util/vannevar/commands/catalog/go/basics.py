"""The go command."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence

from vannevar.commands.catalog.shared.checks import rewrite
from vannevar.commands.catalog.shared.toolchains import allow_only
from vannevar.commands.engine.built_programs import builds_program
from vannevar.commands.engine.call import TREE, Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.host.locations import go_folders
from vannevar.host.trees import walk
from vannevar.model.effects import Kind, Selection
from vannevar.shell.values import NAME, NUMBER, WORD, Stream, is_known

_BUILD = OptionList(
    flags="-a -n -v -x -work -race -msan -asan -cover -trimpath -modcacherw -linkshared -json=? -buildvcs=? -p= "
    "-tags= -mod= -covermode= -coverpkg= -buildmode= -installsuffix= -compiler=",
    options={
        "-pgo": "read",
        "-overlay": "code",
        "-modfile": "edit",
        "-pkgdir": "write",
        "-ldflags": "own",
        "-gcflags": "own",
        "-asmflags": "own",
        "-gccgoflags": "program",
        "-toolexec": "program",
    },
)
_TEST = OptionList(
    flags="-c -run|-test.run= -skip|-test.skip= -bench= -benchtime= -benchmem -list= -count|-test.count= -cpu= "
    "-parallel= -timeout|-test.timeout= -shuffle= -short|-test.short -failfast -fullpath -test.v -vet= -fuzz= "
    "-fuzztime= -fuzzminimizetime= -artifacts -memprofilerate= -blockprofilerate= -mutexprofilefraction= -update "
    "-ginkgo.v -ginkgo.vv -ginkgo.no-color -ginkgo.focus= -ginkgo.skip= -ginkgo.label-filter= -testify.m= -check.f= "
    "-check.v -rapid.checks= -quickchecks= -test.bench= -test.benchtime= -test.benchmem -test.failfast "
    "-test.parallel= -update-golden -golden -integration",
    options={
        "-o": "write",
        "-exec": "program",
        "-args": "rest",
        "-outputdir": "write",
        "-coverprofile": "write",
        "-trace": "write",
        "-cpuprofile": "write",
        "-memprofile": "write",
        "-blockprofile": "write",
        "-mutexprofile": "write",
    },
)
_ANALYZERS = """appends asmdecl assign atomic bools buildtag cgocall composites copylocks defers directive errorsas
    httpresponse ifaceassert loopclosure lostcancel nilfunc printf shift slog stdmethods stringintconv structtag tests
    timeformat unmarshal unreachable unsafeptr unusedresult framepointer hostport sigchanyzer stdversion
    testinggoroutine waitgroup""".split()
_WELL_KNOWN_MODULE = re.compile(r"all|(github\.com|(google\.)?golang\.org|gopkg\.in)(/\w[\w.-]*)+(@[\w.+-]+)?")
_PACKAGES = r"([\w./-]+=)?"
_TEXT = rf"[\w./:=@+,{NAME}{NUMBER}{WORD}-]+"
_LINKER_FLAGS = (
    rf"""{_PACKAGES}( *(-[swv]|-X[ =]({_TEXT}|'[^'\ud800-\ud805]*'|"[^"\ud800-\ud805]*")|-buildid=\w*"""
    r"""|-(linkmode|checklinkname|H)[ =]\w+|-extldflags[ =]['"]?-static['"]?)(?= |$))* *"""
)
_COMPILER_FLAGS = rf"{_PACKAGES}( *(-[NlmSeBC](=\d)?|-d=[\w/=,]+|-lang=[\w.]+)(?= |$))* *"


def _paths(packages: Iterable[str]) -> list[str]:
    """A package is given as a path, or as an import path, which go looks up within the module and its dependencies."""
    return [
        package.removesuffix("/...") or "/"
        for package in packages
        if package != WORD and (not is_known(package) or re.search(r"^[./~]|/\.\.(/|$)|\.go$", package))
    ]


def use_packages(call: Call, packages: Sequence[str]) -> None:
    remote = [package for package in packages if "@" in package and not package.startswith((".", "/"))]
    if remote:
        call.does(Kind.REMOTE_READ)
    call.use("target", *_paths(package for package in packages if package not in remote))


def rewrite_packages(call: Call) -> None:
    """An import path may lead to any folder of the module."""
    paths = _paths(call.operands)
    rewrite(call, [*paths, "."] if len(paths) < len(call.operands) else paths)


def _check_flags(call: Call) -> None:
    if set(call.values("-mod")) - {"readonly", "vendor"}:
        call.does(Kind.INSTALL, "adds to go.mod whatever it is missing", ("-mod",))
    allow_only(call, "-ldflags", _LINKER_FLAGS)
    allow_only(call, "-gcflags", _COMPILER_FLAGS)
    allow_only(call, "-asmflags", _COMPILER_FLAGS)


def _build(call: Call) -> None:
    _check_flags(call)
    use_packages(call, call.operands)
    call.guess_paths(call.values("-args"))
    if call.has("-fix"):
        rewrite_packages(call)


def _compile(call: Call) -> None:
    _build(call)
    is_local = _paths(call.operands) == call.operands and not call.has("-overlay", "-modfile", "-toolexec")
    if is_local and not call.has("-n", "-buildmode"):
        builds_program(call, call.value("-o"), call.operands or ["."])


def _rewrite(call: Call) -> None:
    _build(call)
    if not call.has("-n", "-diff"):
        rewrite_packages(call)


def _run(call: Call) -> None:
    _check_flags(call)
    if call.operands and "@" in call.operands[0]:
        call.does(Kind.INSTALL)
    else:
        use_packages(call, call.operands[:1])
    call.guess_paths(call.operands[1:])


def _install(call: Call) -> None:
    _check_flags(call)
    use_packages(call, [package for package in call.operands if "@" not in package])


def _settings(call: Call) -> dict[str, str]:
    """The folders that `go env` names; none where the command has moved one of them."""
    folders = go_folders(call.host)
    is_moved = any(value != folders.get(name) for name in (*folders, "GOENV") for value in call.variable(name))
    return {} if is_moved else folders


def _env(call: Call) -> None:
    if call.has("-w", "-u"):
        call.use("write", f"{call.host.home}/.config/go/env")
    elif len(call.operands) == 1 and not call.has("-json", "-changed"):
        name = call.operands[0]
        if re.fullmatch("GO(HOST)?(OS|ARCH)", name) and not call.variable(name):
            call.output = Stream.line(NAME)
        elif folder := _settings(call).get(name):
            call.prints_unless_it_fails(Stream.line(folder))


def _module_folder(call: Call, module: str) -> str | None:
    """Where a required module was downloaded to. A replacement, a workspace or vendoring may put it anywhere."""
    manifest, cache = call.nearest("go.mod"), _settings(call).get("GOMODCACHE")
    if not manifest or not cache or call.nearest("go.work") or call.exists(f"{os.path.dirname(manifest)}/vendor"):
        return None
    lines = [line.split("//")[0].split() for line in (call.file_text(manifest) or "").splitlines()]
    mentions = [words[words.index(module) + 1 :] for words in lines if module in words]
    if len(mentions) != 1 or len(mentions[0]) != 1:
        return None
    folder = f"{cache}/" + "".join(f"!{c.lower()}" if c.isupper() else c for c in f"{module}@{mentions[0][0]}")
    return folder if call.is_folder(folder) else None  # else go prints an empty line


def _look_up_versions(call: Call) -> None:
    """Go asks its proxy, and then the host that the module's path names."""
    _check_flags(call)
    if all(map(_WELL_KNOWN_MODULE.fullmatch, call.operands)):
        call.effect = Kind.REMOTE_READ  # which counts as asking a registry
    else:
        call.does(Kind.REMOTE_READ)
        use_packages(call, call.operands)


def _list(call: Call) -> None:
    if call.has("-u", "-versions", "-retracted") or (call.has("-m") and "@" in "".join(call.operands)):
        _look_up_versions(call)
    else:
        _build(call)
    call.use("list", ".")
    given = call.origin.options
    if given <= {"-tags", "-deps", "-mod", "-m"} and not (call.has("-m") and call.operands):
        call.output = Stream((WORD,))
    elif given == {"-m", "-f"} and len(call.operands) == 1:
        is_folder = re.fullmatch(r"\{\{ *\.Dir *\}\}", call.value("-f") or "")
        if is_folder and (folder := _module_folder(call, call.operands[0])):
            call.prints_unless_it_fails(Stream.line(folder))


def _document(call: Call) -> None:
    call.use("list", ".")
    use_packages(call, call.operands[:1])


def _remove_programs(call: Call, package: str) -> None:
    """It removes each file that is named as a program would be: after its folder, or after a source file there."""
    paths = _paths([package])
    files = Selection(only="files", hidden=False, max_depth=1 if paths and not package.endswith("...") else None)
    for root in call.places(paths[0] if paths else "."):
        if call.area(root) != "other" and call.host.is_folder(root):
            sources = [entry.path for entry in walk(call.host, root, files._replace(names=("*.go",)), "all")]
            named = {path for source in sources for path in (source.removesuffix(".go"), _named_as_its_folder(source))}
            named |= set(_named_as_the_module(call, root))
            for path in sorted(filter(call.host.is_file, named)):
                if not call.is_ignored(path):  # an ignored one is what go has built
                    call.use("delete", path)


def _named_as_the_module(call: Call, folder: str) -> list[str]:
    modules = re.findall(r"(?m)^module +(\S+)", call.host.text(f"{folder}/go.mod") or "")
    return [os.path.join(folder, os.path.basename(re.sub(r"/v\d+$", "", module))) for module in modules]


def _named_as_its_folder(source: str) -> str:
    folder = os.path.dirname(source)
    return f"{folder}/{os.path.basename(folder)}"


def _clean(call: Call) -> None:
    call.use("write", *_paths(call.operands))
    only_caches = not call.operands and call.has("-cache", "-testcache", "-modcache", "-fuzzcache")
    if not only_caches and not call.has("-n"):
        for package in call.operands or ["."]:
            _remove_programs(call, package)
    for option, name in (("-cache", "GOCACHE"), ("-fuzzcache", "GOCACHE"), ("-modcache", "GOMODCACHE")):
        if call.has(option) and (folder := _settings(call).get(name)):
            call.touch(Kind.DELETE, folder, TREE)
        elif call.has(option):
            call.unknown(f"empties {name}")


def _edit(call: Call) -> None:
    file = call.operands or [f"go.{call.match.subcommands[0]}"]
    call.use("read" if call.has("-json", "-print") else "edit", *file)


command(
    "go",
    shared=OptionList(
        flags="-h",
        options={"-C": "folder"},
    ),
    syntax="long",
    help="--help --version -h",
    subcommand_help="--help -h",
)
command(
    "go build",
    Kind.RUN_CHECKS,
    include=[_BUILD],
    options={"-o": "write"},
    operands="own*",
    then=_compile,
    examples={
        "go build -o build/app ./src/...": "run-checks, write build/app, read src",
        "go build -ldflags '-s -w -X main.version=1.2' -gcflags 'all=-N -l'": "run-checks",
        "go build -ldflags '-linkmode external -extld ./x'": "run-checks, unknown",
    },
)
command(
    "go test",
    Kind.RUN_CHECKS,
    include=[_BUILD, _TEST],
    operands="own*",
    then=_build,
    examples={
        "go test -race ./... -run 'A/b' -count=1 -coverprofile c.out": "run-checks, read ., write c.out",
        "go test -exec ./x net/http": "run-checks, unknown",
    },
)
command(
    "go vet",
    Kind.RUN_CHECKS,
    include=[_BUILD],
    flags=f"-c= -all -fix -diff -printf.funcs= -{' -'.join(_ANALYZERS)}",
    options={"-vettool": "program"},
    operands="own*",
    then=_build,
    examples={"go -C src vet -composites=false ./...": "list src, read src, run-checks in src"},
)
command(
    "go fmt|fix",
    Kind.RUN_CHECKS,
    include=[_BUILD],
    flags="-diff",
    options={"-fixtool": "program"},
    operands="own*",
    then=_rewrite,
    examples={"go fmt ./src/...": "run-checks, read src, write src"},
)
command(
    "go run",
    Kind.RUN_PROJECT,
    include=[_BUILD],
    options={"-exec": "program"},
    operands="own*",
    options_first=True,
    then=_run,
    examples={"go run . --port 1": "run-project, read .", "go run example.com/x@latest": "run-project, install"},
)
command(
    "go generate",
    Kind.RUN_PROJECT,
    include=[_BUILD],
    flags="-run= -skip=",
    operands="own*",
    then=_build,
    examples={"go generate ./...": "run-project, read ."},
)
command(
    "go get|install",
    Kind.INSTALL,
    include=[_BUILD],
    flags="-u=? -t -d -tool",
    operands="own*",
    then=_install,
    examples={"go get -u example.com/x@v1": "install"},
)
command(
    "go list",
    include=[_BUILD],
    flags="-f= -m -e -deps -test -find -export -compiled -u -versions -retracted",
    operands="own*",
    then=_list,
    examples={"go test $(go list ./...)": "run-checks, list ., read .", "go list -m -u all": "list ., remote-read"},
)
command(
    "go doc",
    flags="-all -c -cmd -short -src -u",
    options={"-http": "adds process"},
    operands="own*",
    then=_document,
    examples={"go doc -all crypto/rsa.Key": "list ."},
)
command(
    "go env",
    Kind.MACHINE_READ,
    flags="-json -changed -w -u",
    operands="text*",
    then=_env,
    examples={
        "cat $(go env GOMODCACHE)/a": "machine-read, read ~/go/pkg/mod/a",
        "go env -w GOFLAGS=-x": "machine-read, write ~/.config/go/env",
    },
)
command("go version", Kind.MACHINE_READ, flags="-m -v -json", operands="read*")
command("go help", Kind.MACHINE_READ, operands="text*")
command(
    "go clean",
    Kind.RUN_CHECKS,
    flags="-n -x -r -testcache -cache -modcache -fuzzcache",
    options={"-i": "adds install"},
    operands="own*",
    then=_clean,
    examples={"go clean -testcache": "run-checks", "go clean -modcache": "run-checks, delete ~/go/pkg/mod"},
)
command(
    "go mod",
    shared=OptionList(options={"-modfile": "edit"}),
)
command(
    "go mod tidy|download|vendor",
    Kind.INSTALL,
    flags="-e -v -x -json -go= -compat=",
    options={
        "-o": "delete",
        "-diff": "becomes run-checks",
    },
    operands="text*",
    examples={"go mod tidy -diff": "run-checks"},
)
command("go mod verify|graph|why", Kind.RUN_CHECKS, flags="-m -vendor -x -go=", operands="text*")
command("go work")
command(
    "go mod edit",
    flags="-fmt -json -print -module= -go= -toolchain= -godebug= -require= -droprequire= -replace= -dropreplace= "
    "-exclude= -dropexclude= -retract= -dropretract= -tool= -droptool= -use= -dropuse=",
    operands="own?",
    then=_edit,
    examples={"go mod edit -json": "read go.mod"},
)
command(
    "go work edit",
    flags="-fmt -json -print -module= -go= -toolchain= -godebug= -require= -droprequire= -replace= -dropreplace= "
    "-exclude= -dropexclude= -retract= -dropretract= -tool= -droptool= -use= -dropuse=",
    operands="own?",
    then=_edit,
    examples={"go work edit -json": "read go.work"},
)
command(
    "go mod init",
    operands="text?",
    then=lambda call: call.use("write", "go.mod"),
    examples={"go mod init example.com/x": "write go.mod"},
)
command(
    "go work init|use",
    flags="-r",
    operands="list*",
    then=lambda call: call.use("write", "go.work"),
    examples={"go work use src": "list src, write go.work"},
)
command("go work sync|vendor", Kind.INSTALL, flags="-e -v")
