"""Formatters, linters and test runners for Go."""

from __future__ import annotations

from vannevar.commands.catalog.go.basics import rewrite_packages, use_packages
from vannevar.commands.catalog.shared.checks import fixes, rewrite, split_values
from vannevar.commands.catalog.shared.output_folders import APP_PRODUCTS, empty_folder
from vannevar.commands.engine.arguments import write_output
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.commands.engine.tasks import run_task
from vannevar.commands.manifests import hooks
from vannevar.commands.manifests.sources import read_document
from vannevar.model.effects import Kind
from vannevar.shell.values import is_known


def _release_hooks(call: Call) -> None:
    names = (f"{stem}goreleaser.{ending}" for stem in (".config/", ".", "") for ending in ("yml", "yaml"))
    settings = read_document(call, call.value("--config") or next(filter(call.exists, names), None), "yaml", "build")
    run_task(call, "build", list(hooks.goreleaser(settings, split_values(call, "--skip"))))
    if call.has("--clean"):
        empty_folder(call, "dist", APP_PRODUCTS)


def _analyse(call: Call) -> None:
    if call.name == "govulncheck":  # it asks an online database
        call.does(Kind.REMOTE_READ)
    use_packages(call, call.operands)
    if call.has("-fix"):
        rewrite_packages(call)


def _lint(call: Call) -> None:
    if call.has("--fix") or (call.match.subcommands == ["fmt"] and not call.has("-d", "--diff-colored")):
        rewrite(call, [path.removesuffix("/...") for path in call.operands])
    if set(call.values("--modules-download-mode")) - {"readonly", "vendor"}:
        call.does(Kind.INSTALL, "adds to go.mod whatever it is missing", ("--modules-download-mode",))
    for outputs in call.values("--out-format"):
        for output in outputs.split(","):
            write_output(call, output.partition(":")[2] if is_known(output) else output)


def _summarise_tests(call: Call) -> None:
    packages, arguments = call.around_dashes()
    packages += " ".join(call.values("--packages")).split()
    call.run(arguments if call.has("--raw-command") else ["go", "test", *packages, *arguments], routine=True)


command(
    "gofmt|gofumpt|goimports",
    Kind.RUN_CHECKS,
    flags="-l -w -d -e -s -v -r= -extra -lang= -modpath= -local= -format-only -version",
    options={"-srcdir": "list"},
    operands="target*",
    syntax="long",
    options_first=True,
    help="--help --version -h",
    then=fixes("-w"),
    examples={"gofmt -l .": "run-checks, read .", "gofmt -s -w a.go": "run-checks, read a.go, write a.go"},
)
command(
    "golines",
    Kind.RUN_CHECKS,
    flags="-w|--write-output -l|--list-files -m|--max-len= -t|--tab-len= --dry-run --shorten-comments",
    options={"--base-formatter": "program"},
    operands="target*",
    help="--help --version",
    then=fixes("-w"),
    examples={"golines -m 120 -w a.go": "run-checks, read a.go, write a.go"},
)
command(
    "golangci-lint",
    shared=OptionList(
        flags="-v|--verbose --color= -h --no-config",
        options={"-c|--config": "code"},
    ),
    help="--help --version -h",
    subcommand_help="--help -h",
)
command(
    "golangci-lint run",
    Kind.RUN_CHECKS,
    flags="-E|--enable= -D|--disable= --enable-only= --default= --enable-all --disable-all --fast --fast-only --fix "
    "-p|--presets= -j|--concurrency= --timeout|--deadline= --build-tags= --tests --go= --modules-download-mode= "
    "--issues-exit-code= --allow-parallel-runners --allow-serial-runners -n|--new --new-from-rev= "
    "--new-from-merge-base= --whole-files --max-issues-per-linter= --max-same-issues= --uniq-by-line --show-stats "
    "--sort-results --print-issued-lines --print-linter-name --path-prefix= --path-mode= -e|--exclude= "
    "--exclude-dirs|--skip-dirs= --exclude-files|--skip-files= --exclude-use-default --output.text.colors "
    "--output.text.print-issued-lines --output.text.print-linter-name --print-resources-usage --output.tab.colors "
    "--output.tab.print-linter-name --output.junit-xml.extended",
    options={
        "--new-from-patch": "read",
        "--out-format": "own",
        "--output.text.path": "write",
        "--output.json.path": "write",
        "--output.tab.path": "write",
        "--output.html.path": "write",
        "--output.checkstyle.path": "write",
        "--output.junit-xml.path": "write",
        "--output.sarif.path": "write",
        "--output.code-climate.path": "write",
        "--output.teamcity.path": "write",
    },
    operands="target*",
    then=_lint,
    examples={
        "golangci-lint run --timeout=5m --fix src/...": "run-checks, read src, write src",
        "golangci-lint run --out-format json:a,tab": "run-checks, write a",
    },
)
command(
    "golangci-lint fmt",
    Kind.RUN_CHECKS,
    flags="-E|--enable= -d|--diff --diff-colored --stdin",
    operands="target*",
    then=_lint,
    examples={"golangci-lint fmt src": "run-checks, read src, write src"},
)
command(
    "golangci-lint version|help|linters|formatters",
    Kind.MACHINE_READ,
    flags="--json --short --debug -E|--enable= -D|--disable=",
    operands="text?",
)
command("golangci-lint config|cache")
command(
    "golangci-lint config verify|path|status|clean",
    Kind.RUN_CHECKS,
    examples={"golangci-lint cache clean": "run-checks"},
)
command(
    "staticcheck|govulncheck|errcheck|deadcode|ineffassign|unparam|nilaway|modernize|fieldalignment|gocyclo|gocognit",
    Kind.RUN_CHECKS,
    flags="-checks= -fail= -f= -go= -tags= -tests -test -explain= -list-checks -show-ignored -version -json -format= "
    "-show= -mode= -scan= -blank -asserts -ignoretests -ignoregenerated -ignore= -verbose -filter= -generated "
    "-whylive= -fix -diff -over= -top= -avg",
    options={"-C": "folder"},
    operands="own*",
    syntax="long",
    options_first=True,
    help="--help --version -h",
    then=_analyse,
    examples={"staticcheck -checks all ./...": "run-checks, read ."},
)
command(
    "revive|golint|gosec",
    Kind.RUN_CHECKS,
    flags="-formatter|-fmt= -exclude= -include= -exclude-dir= -exclude-generated -set_exit_status -min_confidence= "
    "-severity= -confidence= -quiet -tests -tags= -no-fail -version",
    options={
        "-config|-conf": "read",
        "-out": "write",
    },
    operands="target*",
    syntax="long",
    options_first=True,
    help="--help --version",
    examples={"gosec -fmt json -out a ./...": "run-checks, read ., write a"},
)
command(
    "gotestsum",
    flags="-f|--format= --format-hide-empty-pkg --format-icons= --hide-summary= --no-color --debug "
    "--junitfile-project-name= --junitfile-testcase-classname= --max-fails= --junitfile-testsuite-name= "
    "--rerun-fails=? --rerun-fails-max-failures= --raw-command",
    options={
        "--packages": "own",
        "--jsonfile": "write",
        "--junitfile": "write",
        "--rerun-fails-report": "write",
        "--post-run-command": "program",
        "--watch": "adds process",
    },
    operands="own*",
    help="--help --version",
    then=_summarise_tests,
    examples={"gotestsum -f dots -- -race ./...": "run-checks, read .", "gotestsum --raw-command -- rm a": "delete a"},
)
command("gci", help="--help --version")
command(
    "gci write|diff|list|print",
    Kind.RUN_CHECKS,
    flags="-s|--section= --skip-generated --skip-vendor --custom-order --no-lex-order",
    operands="target*",
    then=lambda call: rewrite(call, call.operands) if call.match.subcommands == ["write"] else None,
    examples={"gci write -s standard src": "run-checks, read src, write src"},
)
command(
    "ginkgo",
    Kind.RUN_CHECKS,
    shared=OptionList(
        flags="-r -v -vv -p -race -cover -trace -succinct -no-color -dry-run -fail-fast -keep-going -randomize-all "
        "-randomize-suites -fail-on-pending -focus= -skip= -focus-file= -skip-file= -skip-package= -label-filter= "
        "-procs= -seed= -timeout= -repeat= -flake-attempts= -tags= -covermode= -coverpkg=",
        options={
            "-coverprofile": "write",
            "-junit-report": "write",
            "-json-report": "write",
        },
    ),
    operands="target*",
    syntax="long",
    help="--help --version",
    subcommand_help="--help",
    examples={"ginkgo -r --race --focus a ./src/...": "run-checks, read src"},
)
command("ginkgo run", Kind.RUN_CHECKS, operands="target*")
command("ginkgo bootstrap|generate|unfocus|blur|watch", Kind.RUN_PROJECT, operands="text*")
command(
    "benchstat",
    flags="-col= -row= -table= -filter= -ignore= -format= -alpha= -confidence=",
    operands="own*",
    syntax="long",
    options_first=True,
    help="--help --version",
    then=lambda call: call.read(*call.operands, *(word.partition("=")[2] for word in call.operands)),
    examples={"benchstat a new=b": "read a, read new=b, read b"},
)
command("gopls", syntax="long", help="--help --version", subcommand_help="--help")
command("gopls version|help", Kind.MACHINE_READ)
command(
    "gopls check|definition|references|implementation|symbols|signature|call_hierarchy|highlight|format|imports",
    Kind.RUN_CHECKS,
    flags="-d|-diff|-declaration -l|-list -w|-write -json -markdown -severity=",
    operands="target*",
    options_first=True,
    then=fixes("-w"),
    examples={"gopls references a.go:3:4": "run-checks, read a.go"},
)
command(
    "goreleaser",
    Kind.REMOTE_WRITE,  # with no subcommand, it releases
    shared=OptionList(
        flags="--verbose -q|--quiet",
        options={"-f|--config": "code"},
    ),
    help="--help --version -h -v",
    subcommand_help="--help -h",
)
command("goreleaser check|healthcheck", Kind.RUN_CHECKS, operands="read*")
command(
    "goreleaser build",
    Kind.RUN_CHECKS,
    flags="--snapshot --clean --single-target --id= --skip= -p|--parallelism= --timeout=",
    options={"-o|--output": "write"},
    then=_release_hooks,
    examples={"goreleaser build --snapshot": "run-checks"},
)
command(
    "goreleaser release",
    Kind.REMOTE_WRITE,
    flags="--clean --skip= --draft -p|--parallelism= --timeout=",
    options={
        "--snapshot": "becomes run-project",
        "--release-notes": "read",
    },
)
