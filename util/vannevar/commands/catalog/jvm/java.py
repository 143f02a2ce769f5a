"""Compilers, launchers and linters for Java, Kotlin, Scala and Clojure."""

from __future__ import annotations

import re

from vannevar.commands.catalog.shared.checks import fixes, formats
from vannevar.commands.catalog.shared.output_folders import JVM_PRODUCTS, empty_folder
from vannevar.commands.catalog.shared.requests import read_sources
from vannevar.commands.catalog.shared.toolchains import allow_only, define, refuse_response_files, run_inline, run_tasks
from vannevar.commands.engine.arguments import write_output
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.model.effects import Kind
from vannevar.shell.values import SILENT

_CLASS_PATH = OptionList(
    options={
        "-cp|-classpath|--class-path": "own",
        "--module-path|-p": "own",
    }
)
_LEIN_TASKS = {
    r"clean|jar|uberjar|javac|eastwood|kibit|kaocha|midje|cloverage|classpath|version|help": Kind.RUN_CHECKS,
    r"deps|install": Kind.INSTALL,
    r"deploy|release": Kind.REMOTE_WRITE,
}


def _class_path(call: Call) -> None:
    refuse_response_files(call)
    for paths in call.values("-cp", "--module-path", "-sourcepath"):
        call.use("target", *paths.split(":"))


def _launch(call: Call) -> None:
    _class_path(call)
    define(call, call.values("-D*"))
    if call.operands or call.has("-jar", "-m"):
        call.effect = Kind.RUN_PROJECT
        call.guess_paths(call.operands)
        call.guess_paths(call.values("-jar"), [Kind.READ])


def _compile(call: Call) -> None:
    _class_path(call)
    if call.name.startswith("kotlinc") and not (call.operands or call.has("-version")):
        call.unknown("runs its input as a program")
    if not call.has("-d"):  # each class is put beside its source
        for source in call.operands:
            call.touch(Kind.RUN_CHECKS, source.rpartition("/")[0] or ".")


def _inspect_classes(call: Call) -> None:
    _class_path(call)
    read_sources(call, (name.removeprefix("jar:") for name in call.operands), "read")


def _jar(call: Call) -> None:
    refuse_response_files(call)
    mode, *files = call.operands or [""]
    if call.has("-t") or re.fullmatch("tv?f|tfv", mode):
        call.use("read", *(call.operands if call.has("-t") else files))
    else:
        call.unknown("packs or unpacks an archive")
        call.guess_paths(call.operands)


def _detekt(call: Call) -> None:
    refuse_response_files(call)
    for paths in call.values("-i"):
        call.use("edit" if call.has("-ac") else "read", *re.split("[,;:]", paths))
    for report in call.values("-r"):
        write_output(call, report.partition(":")[2] or report)
    call.use("write" if call.has("-cb") else "read", *call.values("-b"))


def _ktlint(call: Call) -> None:
    fixes("-F")(call)
    allow_only(call, "--reporter", r"[\w?=-]+(,output=[^,]*)?")  # `artifact` names a plug-in
    for reporter in call.values("--reporter"):
        write_output(call, reporter.partition(",output=")[2])


def _format_java(call: Call) -> None:
    refuse_response_files(call)
    fixes("-i")(call)


def _lein(call: Call) -> None:
    name, *arguments = call.operands or ["help"]
    if name == "clean":
        empty_folder(call, "target", JVM_PRODUCTS)
    if name == "cljfmt":
        call.does(Kind.RUN_CHECKS)
    else:
        run_tasks(call, [name], _LEIN_TASKS)
    call.guess_paths(arguments)


def _clojure(call: Call) -> None:
    run_inline(call, call.values("-e"))
    aliases = [name for text in call.values("-M*", "-A*") for name in text.split(":") if name]
    if call.has("-Spath") or aliases:
        run_tasks(call, aliases, {r"kaocha|clj-kondo|cljfmt|eastwood": Kind.RUN_CHECKS})
    # Without a main function it starts a REPL, which runs its input.
    may_be_repl = not call.has("-Spath") and (call.has("-A*") or not aliases or call.stdin != SILENT)
    if call.operands or may_be_repl:
        call.effect = Kind.RUN_PROJECT
        call.guess_paths(call.operands)


command(
    "java",
    Kind.MACHINE_READ,
    include=[_CLASS_PATH],
    flags="-version|--version -showversion -help -Xmx* -Xms* -Xss* -ea -server --enable-preview --source= "
    "--add-modules= --add-opens= --add-exports= --list-modules -XshowSettings*",
    options={
        "-jar": "rest",
        "-m|--module": "rest",
        "-D*": "own",
    },
    operands="own*",
    syntax="long",
    options_first=True,
    help="--help --version -h -help -version",
    then=_launch,
    examples={"java -version": "machine-read", "java -Xmx1g -jar a.jar -x": "run-project"},
)
command(
    "javac|kotlinc|kotlinc-jvm|scalac",
    Kind.RUN_CHECKS,
    include=[_CLASS_PATH],
    flags="-version -g -g:* -nowarn -verbose -deprecation -parameters -Werror -Xlint* -Xdoclint* -Xmaxerrs= "
    "-Xmaxwarns= -encoding= -source|--source= -target|--target= --release= --enable-preview --add-modules= "
    "-proc:none -include-runtime -jvm-target= -language-version= -api-version= -feature -unchecked",
    options={
        "-sourcepath|--source-path": "own",
        "-d": "write",
        "-s": "write",
        "-h": "write",
        "-processor": "program",
        "-processorpath": "program",
        "-J*": "program",
        "-Xplugin*": "program",
    },
    operands="read*",
    syntax="long",
    help="--help --version",
    then=_compile,
    examples={"javac -cp 'lib/*' -d out A.java": "run-checks, read A.java, write out, list lib, read lib/*"},
)
command(
    "javap",
    flags="-p|-private -public -protected -c -v|-verbose -l -s -constants",
    options={"-cp|-classpath|--class-path": "own"},
    operands="own*",
    syntax="long",
    help="--help --version",
    then=_inspect_classes,
    examples={"javap -p -c A.class": "read A.class", "javap https://example.com/A.class": "remote-read"},
)
command(
    "jdeps",
    flags="-s|-summary -v|-verbose -verbose:* -q|-quiet -R|--recursive -jdkinternals|--jdk-internals --list-deps "
    "--print-module-deps --ignore-missing-deps --multi-release= --missing-deps -p|--package= -e|--regex=",
    options={
        "-cp|-classpath|--class-path": "own",
        "--module-path": "own",
    },
    operands="read*",
    syntax="long",
    help="--help --version",
    then=_class_path,
    examples={"jdeps -s a.jar": "read a.jar"},
)
command(
    "jar",
    flags="-t|--list -v|--verbose",
    options={"-f|--file": "read"},
    operands="own*",
    help="--help --version",
    then=_jar,
    examples={"jar tf a.jar": "read a.jar", "jar -tf a.jar": "read a.jar", "jar xf a.jar": "unknown"},
)
command(
    "kotlin|scala|groovy",
    Kind.UNKNOWN,
    options={"-version": "becomes machine-read"},
    syntax="long",
    help="--help --version",
    examples={"kotlin -version": "machine-read"},
)
command("jps", Kind.MACHINE_READ, flags="-lq", help="--help --version")
command(
    "ktlint",
    Kind.RUN_CHECKS,
    flags="-F|--format --relative --color --limit= -l|--log-level= --stdin",
    options={
        "--reporter": "own",
        "--editorconfig": "read",
        "--baseline": "edit",
        "-R|--ruleset": "program",
    },
    operands="target*",
    help="--help --version",
    then=_ktlint,
    examples={"ktlint -F a.kt": "run-checks, read a.kt, write a.kt"},
)
command("ktlint installGitPreCommitHook|installGitPrePushHook", Kind.GIT_REWRITE)
command(
    "detekt|detekt-cli",
    Kind.RUN_CHECKS,
    flags="-cb|--create-baseline -ac|--auto-correct --all-rules --build-upon-default-config --parallel "
    "-ex|--excludes= -in|--includes= --jvm-target=",
    options={
        "-i|--input": "own",
        "-c|--config": "read",
        "-r|--report": "own",
        "-b|--baseline": "own",
        "-p|--plugins": "program",
    },
    syntax="long",
    help="--help --version",
    then=_detekt,
    examples={"detekt -i src,lib -r xml:a": "run-checks, read src, read lib, write a"},
)
command(
    "google-java-format",
    Kind.RUN_CHECKS,
    flags="-i|-r|--replace -a|--aosp -n|--dry-run --set-exit-if-changed --fix-imports-only --lines=",
    operands="read*",
    help="--help --version",
    then=_format_java,
    examples={"google-java-format -i A.java": "run-checks, read A.java, write A.java"},
)
command(
    "scalafmt|ktfmt",
    Kind.RUN_CHECKS,
    flags="--test|--check --list -n|--dry-run --stdout --mode= --diff --diff-branch= --exclude= --quiet "
    "--non-interactive --kotlinlang-style --google-style --set-exit-if-changed",
    options={"-c|--config": "read"},
    operands="target*",
    help="--help --version",
    then=formats("--test", "--list", "-n", "--stdout"),
    examples={"scalafmt --test src": "run-checks, read src"},
)
command(
    "lein",
    flags="-o",
    operands="own*",
    options_first=True,
    help="--help --version",
    then=_lein,
    examples={"lein test :only a/b": "run-checks", "lein run": "run-project"},
)
command(
    "clojure|clj",
    flags="-Spath|-Stree --focus= --skip= --fail-fast -n|--namespace=",
    options={
        "-M*|-X*|-T*": "own",
        "-A*": "own",
        "-e|--eval": "own",
    },
    operands="own*",
    syntax="long",
    help="--help --version",
    then=_clojure,
    examples={"clojure -M:test": "run-checks", "clj -M:test a.clj": "run-checks, run-project"},
)
command(
    "clj-kondo",
    Kind.RUN_CHECKS,
    flags="--lint --parallel --fail-level=",
    operands="target*",
    help="--help --version",
    examples={"clj-kondo --lint src": "run-checks, read src"},
)
command("cljfmt", help="--help --version")
command("cljfmt check", Kind.RUN_CHECKS, operands="read*")
command("cljfmt fix", Kind.RUN_CHECKS, operands="edit*", examples={"cljfmt fix a": "run-checks, read a, write a"})
