"""Xcode and the tools around it."""

from __future__ import annotations

from vannevar.commands.catalog.shared.secret_words import following
from vannevar.commands.catalog.shared.toolchains import cleans, define, run_tasks, works_in
from vannevar.commands.engine.arguments import guess_words
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.model.effects import Kind
from vannevar.shell.values import NAME, Stream

_ACTIONS = {
    r"build|test|clean|analyze|build-for-testing|test-without-building|docbuild|archive": Kind.RUN_CHECKS,
    r"install": Kind.INSTALL,
}


def _xcodebuild(call: Call) -> None:
    works_in(call, *call.values("-project", "-workspace"))
    define(call, (word for word in call.operands if "=" in word))
    if "clean" in call.operands:
        cleans(call, call.operands)
    run_tasks(call, (word for word in call.operands if "=" not in word), _ACTIONS)


def _xcrun(call: Call) -> None:
    if call.has("-f") or not call.operands:
        call.effect = Kind.MACHINE_READ
    else:
        call.output = call.run(call.operands)


def _tuist(call: Call) -> None:
    if call.match.subcommands == ["generate"] and not call.has("--no-open"):
        call.does(Kind.PROCESS, "opens Xcode")
    if call.match.dashes is not None:
        call.unknown("passes options to xcodebuild")


def _screenshot(call: Call) -> None:
    if call.operands[1:2] == ["screenshot"]:
        call.effect = Kind.MACHINE_READ
        call.use("write", *call.operands[2:])
    else:
        call.unknown("records or changes a simulator's screen")


def _plist_buddy(call: Call) -> None:
    """Merge and Import read other files. Without -c, it takes commands from its input."""
    verbs = {order.partition(" ")[0].lower() if "\n" not in order else "" for order in call.values("-c")}
    if verbs != {"print"}:
        call.use("write", *call.operands)
    if not verbs or not verbs <= {"print", "set", "add", "delete"}:
        call.unknown("has a command that cannot be followed")


def _spawn(call: Call) -> None:
    """A simulator's programs run on this machine, with all its files in reach."""
    if call.operands[1:2] == ["log"]:
        call.run(call.operands[1:])
    else:
        call.unknown("runs a program in a simulator")
        guess_words(call, tuple(call.operands[1:]))


def _plutil(call: Call) -> None:
    is_change = call.has("-convert", "-extract", "-replace", "-insert", "-remove") and not call.has("-o")
    if is_change and call.values("-extract")[1:] != ["raw"]:
        call.use("write", *call.operands)


command(
    "xcodebuild",
    Kind.RUN_CHECKS,
    flags="-scheme= -target= -alltargets -configuration= -destination= -destination-timeout= -sdk= -arch= -testPlan= "
    "-only-testing= -only-testing:* -skip-testing= -skip-testing:* -quiet -verbose -json -jobs= -list "
    "-showBuildSettings -showdestinations -showTestPlans -showsdks -version -enableCodeCoverage= "
    "-enableAddressSanitizer= -enableThreadSanitizer= -parallel-testing-enabled= -parallel-testing-worker-count= "
    "-test-iterations= -retry-tests-on-failure -test-timeouts-enabled= -parallelizeTargets "
    "-hideShellScriptEnvironment -showBuildTimingSummary -skipMacroValidation -skipPackagePluginValidation "
    "-skipPackageUpdates -disableAutomaticPackageResolution -maximum-concurrent-test-simulator-destinations= "
    "-maximum-parallel-testing-workers= -collect-test-diagnostics= -default-test-execution-time-allowance= "
    "-maximum-test-execution-time-allowance= -only-test-configuration= -skip-test-configuration= "
    "-disable-concurrent-destination-testing -run-tests-until-failure -skipUnavailableActions "
    "-enableUndefinedBehaviorSanitizer= -onlyUsePackageVersionsFromResolvedFile -dry-run -help -usage",
    options={
        "-project": "own",
        "-workspace": "own",
        "-derivedDataPath": "write",
        "-resultBundlePath": "write",
        "-archivePath": "write",
        "-clonedSourcePackagesDirPath": "write",
        "-xcconfig": "code",
        "-resolvePackageDependencies": "adds install",
        "-allowProvisioningUpdates": "adds remote-write",
        "-xctestrun": "code",
    },
    operands="own*",
    syntax="long",
    help="--help --version",
    then=_xcodebuild,
    examples={
        "xcodebuild test -scheme A -destination 'platform=iOS Simulator' -only-testing:A/B": "run-checks",
        "xcodebuild build CODE_SIGNING_ALLOWED=NO CODE_SIGN_IDENTITY=": "run-checks",
        "xcodebuild CC=./x": "run-checks, unknown",
    },
)
command(
    "xcrun",
    flags="-sdk|--sdk= -f|-find|--find --show-sdk-path --show-sdk-version --show-sdk-platform-path",
    operands="own*",
    syntax="long",
    options_first=True,
    help="--help --version",
    then=_xcrun,
    secrets=[following("-p|--password")],
    examples={"xcrun --show-sdk-path": "machine-read", "xcrun swift build": "run-checks"},
)
command("simctl", help="--help --version")
command(
    "simctl list|help|listapps|get_app_container",
    Kind.MACHINE_READ,
    flags="-j|--json -v",
    operands="text*",
    examples={"xcrun simctl list devices available": "machine-read"},
)
command(
    "simctl boot|bootstatus|shutdown|terminate|ui|status_bar|location",
    Kind.PROCESS,
    flags="-b --time= --batteryState= --batteryLevel= --cellularBars= --wifiBars= --dataNetwork=",
    operands="text*",
    examples={"xcrun simctl boot A": "process"},
)
command(
    "simctl launch",
    Kind.PROCESS,
    flags="-w|--wait-for-debugger --console --console-pty --terminate-running-process",
    options={
        "--stdout": "write",
        "--stderr": "write",
    },
    operands="text*",
    options_first=True,
)
command("simctl install|addmedia", Kind.PROCESS, operands="text read*")
command(
    "simctl spawn",
    operands="own*",
    options_first=True,
    then=_spawn,
    examples={"xcrun simctl spawn booted log show --last 1m": "unknown"},
)
command("simctl erase|delete|uninstall", Kind.DISCARD, operands="text*", examples={"xcrun simctl erase all": "discard"})
command(
    "simctl io",
    operands="own*",
    then=_screenshot,
    examples={"xcrun simctl io booted screenshot a": "machine-read, write a"},
)
command("xctrace|devicectl", help="--help --version")
command("xctrace list", Kind.MACHINE_READ, operands="text", examples={"xcrun xctrace list devices": "machine-read"})
command("xccov", help="--help --version")
command(
    "xccov view",
    flags="--report --json --only-targets --files-for-target=",
    operands="read",
    examples={"xcrun xccov view --report a": "read a"},
)
command("xcresulttool", help="--help --version")
command(
    "xcresulttool get",
    flags="--format= --id= --test-id= --legacy --compact",
    options={"--path": "read"},
    operands="text*",
    examples={"xcrun xcresulttool get test-results summary --path a": "read a"},
)
command(
    "java_home",
    Kind.MACHINE_READ,
    flags="-v|--version= -a|--arch= -F|--failfast -V|--verbose",
    prints=Stream.line(f"/Library/Java/JavaVirtualMachines/{NAME}/Contents/Home"),
    examples={"JAVA_HOME=$(/usr/libexec/java_home -v 17) gradle test": "machine-read, run-checks"},
)
command("xcode-select", Kind.MACHINE_READ, flags="-p|--print-path -v", help="--help --version")
command(
    "xcbeautify|xcpretty|xcsift",
    flags="-q|--quiet --quieter --is-ci --disable-colored-output --disable-logging --preserve-unbeautified "
    "--renderer= -c|--color --no-color -s|--simple -t|--test --no-utf",
    options={
        "--report-path": "write",
        "-o|--output": "write",
    },
    help="--help --version",
)
command(
    "xcodegen",
    Kind.RUN_CHECKS,
    shared=OptionList(
        flags="-q|--quiet -c|--use-cache",
        options={
            "-s|--spec": "code",
            "-p|--project": "write",
        },
    ),
    help="--help --version",
)
command("xcodegen generate", Kind.RUN_CHECKS, examples={"xcodegen generate -p a": "run-checks, write a"})
command(
    "plutil",
    flags="-lint -p -s -r -n -convert= -type= -replace= -insert= -remove= -bool= -integer= -float= -string= -date= "
    "-data= -xml= -json= -array -dictionary -append -expect=",
    options={
        "-extract": "text text",
        "-o": "write",
    },
    operands="read*",
    syntax="long",
    help="--help --version",
    then=_plutil,
    examples={
        "plutil -lint a": "read a",
        "plutil -convert json -o - a": "read a",
        "plutil -insert k -dictionary a": "read a, write a",
        "plutil -replace k -bool YES a": "read a, write a",
        "plutil -extract k xml1 a": "read a, write a",
    },
)
command(
    "PlistBuddy",
    flags="-x",
    options={"-c": "own"},
    operands="read",
    then=_plist_buddy,
    examples={
        "PlistBuddy -c 'Print :CFBundleVersion' a": "read a",
        "PlistBuddy -c 'Set :CFBundleVersion 2' a": "read a, write a",
        "PlistBuddy -c 'Import :Key b' a": "read a, write a, unknown",
    },
)
command(
    "tuist",
    shared=OptionList(
        flags="--verbose",
        options={"-p|--path": "folder"},
    ),
    help="--help --version",
    subcommand_help="--help",
)
command(
    "tuist build|test|generate",
    Kind.RUN_CHECKS,
    flags="--no-open --clean --configuration= --device= --os= --platform= --test-targets= --no-binary-cache",
    operands="text*",
    then=_tuist,
    examples={"tuist generate --no-open": "run-checks", "tuist generate": "run-checks, process"},
)
command("tuist install", Kind.INSTALL)
command(
    "pod",
    shared=OptionList(
        flags="--verbose --silent --no-ansi",
        options={"--project-directory": "folder"},
    ),
    help="--help --version",
    subcommand_help="--help",
)
command(
    "pod install|update|deintegrate",
    Kind.INSTALL,
    flags="--[no-]repo-update --clean-install --deployment",
    operands="text*",
)
command("pod outdated|search", Kind.REMOTE_READ, operands="text*")
command(
    "codesign",
    flags="-d|--display -v --verbose=? --verify --deep --strict=?",
    operands="read*",
    help="--help --version",
    examples={"codesign -dvv a": "read a", "codesign -s - a": "unknown, read a"},
)
