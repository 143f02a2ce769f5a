"""Gradle, Maven, sbt and Bazel."""

from __future__ import annotations

import os
import re
from itertools import filterfalse

from vannevar.commands.catalog.shared.output_folders import clean_modules
from vannevar.commands.catalog.shared.toolchains import (
    allow_only,
    cleans,
    define,
    run_tasks,
    standard_effect,
    works_in,
)
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.commands.engine.task_names import names_a_risk
from vannevar.commands.engine.tasks import run_recipes
from vannevar.commands.manifests.sources import Sources
from vannevar.model.effects import Kind
from vannevar.shell.values import is_known, shown

_GRADLE_TASKS = {
    r"(connected|device)[A-Z]\w*": Kind.RUN_PROJECT,  # these install the app on a device, and remove it with its data
    r"""clean(Test)?|(test)?[cC]lasses|jar|war|bootJar|shadowJar|sourcesJar|javadoc|dokka(Html|Generate)|(all|jvm|js)Tests?
    |spotless\w*(Apply|Check)|ktlint\w*(Check|Format)|ktfmt(Check|Format)|detekt([A-Z]\w*)?|(checkstyle|pmd|spotbugs)(Main|Test)
    |jacoco\w*(Report|Verification)|kover\w*(Report\w*|Verify\w*|Log)|api(Check|Dump)|(kapt|ksp)\w*Kotlin\w*
    |process\w*Resources|bundle\w*(Debug|Release)|(integration|functional|desktop|common)Test|help|tasks|projects
    |(ios|macos|linux|mingw|tvos|watchos|wasm|js)\w*Test|link(Debug|Release)\w+|clean\w*Tests?|dokka\w*Html\w*
    |(process|merge|generate)\w*(Debug|Release)\w*(Manifest|Resources|Assets|BuildConfig|Sources)|minify\w+With(R8|Proguard)
    |pitest|dependencies|dependencyInsight|buildEnvironment|javaToolchains""": Kind.RUN_CHECKS,
    r"properties|signingReport": Kind.SECRET_READ,
    r"publish\w*ToMavenLocal|wrapper": Kind.INSTALL,
    r"publish\w*|jib|sonar(qube)?": Kind.REMOTE_WRITE,
    r"dependencyUpdates": Kind.REMOTE_READ,
}
_MAVEN_GOALS = {
    r"""clean|validate|initialize|(generate|process)-(test-)?(sources|resources|classes)|(test-)?compile|test|package
    |integration-test|verify|site|compiler:(compile|testCompile)|surefire:test|failsafe:(integration-test|verify)
    |dependency:(tree|list|analyze|build-classpath)|help:(effective-pom|active-profiles|describe)|enforcer:enforce
    |(spotless|spring-javaformat):(check|apply|validate)|(fmt|formatter|ktlint):(check|format|validate)|detekt:check
    |(checkstyle|pmd|spotbugs|jacoco):(check|checkstyle|pmd|cpd-check|spotbugs|report|prepare-agent)|javadoc:javadoc
    |surefire-report:report|prepare-package|resources:(resources|testResources)|javadoc:jar|jar:jar|source:jar
    |license:check|(org\.pitest:pitest-maven|pitest):mutationCoverage""": Kind.RUN_CHECKS,
    r"install|dependency:(resolve|go-offline|get|sources|copy-dependencies)|wrapper:wrapper": Kind.INSTALL,
    r"deploy|site-deploy|release:\w+|sonar:sonar|jib:build": Kind.REMOTE_WRITE,
    r"versions:display-[\w-]+": Kind.REMOTE_READ,
    r"help:(effective-settings|system)": Kind.SECRET_READ,
    r"spring-boot:run|quarkus:dev|jetty:run|exec:java|javafx:run": Kind.RUN_PROJECT,
}
_GRADLE_FILES = ("build.gradle", "build.gradle.kts")
_GRADLE_ACTIONS = ("commandLine", "execut", "delete", "dependsOn", "finalizedBy")
_DAEMON_MEMORY = re.compile(r"org\.gradle\.jvmargs=( ?(-Xm[sx]|-XX:MaxMetaspaceSize=)\d+\w?)+")
_MAVEN_SELECTOR = re.compile(r"(test|it\.test|includes|excludes)=\w[\w.:*,#$!+-]*")  # of tests or of artifacts
_SBT_TASKS = {
    r"""clean|doc|package|assembly|scalafmt\w*|scalafix(All)?|dependencyTree|evicted|projects?
    |version|scalaVersion""": Kind.RUN_CHECKS,
    r"publish(Local|M2)|update": Kind.INSTALL,
    r"publish(Signed)?": Kind.REMOTE_WRITE,
}
_BAZEL = OptionList(
    flags="-c|--compilation_mode= --config= -k|--keep_going -j|--jobs= --verbose_failures -s|--subcommands "
    "--sandbox_debug --define= --platforms= --color= --curses= --noshow_progress --show_result= --nobuild "
    "--build_tests_only --build_tag_filters= --test_tag_filters= --test_output= --test_summary= --test_filter= "
    "--test_timeout= --test_size_filters= --runs_per_test= --flaky_test_attempts= --cache_test_results=? "
    "--nocache_test_results --combined_report= --output= --noimplicit_deps --notool_deps --ui_event_filters= "
    "--show_timestamps --noshow_loading_progress --nokeep_going --test_verbose_timeout_warnings --local_test_jobs= "
    "--instrumentation_filter= --nostamp --cpu=",
    options={
        "--test_arg": "maybe-path",
        "--run_under": "program",
        "--test_env": "own",
        "--announce_rc": "adds secret-read",
    },
)


def _gradle(call: Call) -> None:
    define(call, filterfalse(_DAEMON_MEMORY.fullmatch, call.values("-D*", "-P*", "-D", "-P")))
    works_in(call, *call.values("-b"))
    if "org.gradle.logging.level=debug" in map(str.lower, call.values("-D*", "-P*", "-D", "-P")):
        call.does(Kind.SECRET_READ, "logs the environment")
    if any(name.rpartition(":")[2].startswith("clean") for name in call.operands):
        cleans(call, call.values("-D*", "-P*", "-D", "-P"))
    run_tasks(call, (name.rpartition(":")[2] if is_known(name) else name for name in call.operands), _GRADLE_TASKS)
    if not call.has("--dry-run"):
        for name in filter(is_known, call.operands):
            _gradle_task(call, name)


def _gradle_task(call: Call, path: str) -> None:
    """What a task such as `:app:test` does beyond what its name says."""
    *modules, name = path.split(":")
    folder = os.path.join(".", *modules)
    if name == "clean":
        clean_modules(call, "build", _GRADLE_FILES, folder)
    for file in filter(call.exists, call.values("-b") or [f"{folder}/{file}" for file in _GRADLE_FILES]):
        text = Sources(call, "test").text(file) or ""
        if any(word in text for word in _GRADLE_ACTIONS):
            from vannevar.commands.manifests import gradle  # most build files hold no such word

            recipes = gradle.recipes(text, os.path.dirname(call.absolute(file)))
            skipped = call.values("--exclude-task")
            kept = {
                task: recipe._replace(needs=tuple(needed for needed in recipe.needs if needed not in skipped))
                for task, recipe in recipes.items()
            }
            run_recipes(call, name, kept.get, judged_as="test")


def _asks_about_project(call: Call) -> bool:
    """Other expressions reach the passwords in Maven's settings."""
    expressions = [text for text in call.values("-D*", "-D") if text.startswith("expression")]
    return bool(expressions) and all(re.fullmatch(r"expression=project\.[\w.]+", text) for text in expressions)


def _maven(call: Call) -> None:
    define(call, filterfalse(_MAVEN_SELECTOR.fullmatch, call.values("-D*", "-D")))
    works_in(call, *call.values("-f"))
    if "clean" in call.operands:
        cleans(call, call.values("-D*", "-D"))
        project = call.value("-f") or "."
        clean_modules(
            call, "target", ["pom.xml"], project if call.is_folder(project) else os.path.dirname(project) or "."
        )
    names = {setting.partition("=")[0] for setting in call.values("-D*", "-D")}
    if names & {"artifact", "artifactId"} and any(goal.startswith("help:") for goal in call.operands):
        call.does(Kind.INSTALL, "downloads what it is asked about")
    if names & {"maven.clean.followSymLinks", "clean.followSymLinks"}:
        call.unknown("cleans whatever the links in its output lead to")
    for profile in ",".join(call.values("-P", "-P*")).split(","):
        if not profile.startswith(("!", "-")) and names_a_risk(f"build:{profile}"):  # it can bind any goal to a phase
            call.does(Kind.RUN_PROJECT, f"runs the profile {shown(profile)}")
    for goal in call.operands:
        if kind := standard_effect(goal, _MAVEN_GOALS):
            call.does(kind, option=(goal,) if kind is Kind.SECRET_READ else ())
        elif goal == "help:evaluate" and _asks_about_project(call):
            call.does(Kind.RUN_CHECKS)
        else:  # Maven downloads whichever plug-in is named
            call.unknown(f"runs the goal {shown(goal)}", goal)


def _sbt(call: Call) -> None:
    define(call, call.values("-D*"))
    for text in (part.strip() for operand in call.operands or ["shell"] for part in operand.split(";")):
        if task := re.fullmatch(r"\+?(?:[\w-]+ ?[/:] ?)*([\w-]+)((?: +[\w.*\"-]+)*)", text, re.ASCII):
            run_tasks(call, [task[1]], _SBT_TASKS)
            call.guess_paths(task[2].split())
            if task[1] == "clean":
                clean_modules(call, "target", ["src"])
        elif text:
            call.unknown(f"runs the command {shown(text)}", text)


def _bazel(call: Call) -> None:
    for name, _, value in (pair.partition("=") for pair in call.values("--test_env")):
        call.sets(name, value)
    if call.match.subcommands == ["info"] and any(key == "client-env" or not is_known(key) for key in call.operands):
        call.does(Kind.SECRET_READ, "prints the environment")
    allow_only(call, "--test_env", r"\w+=.*")


def _bazel_run(call: Call) -> None:
    _bazel(call)
    call.guess_paths(call.around_dashes()[1])


command(
    "gradle",
    Kind.RUN_CHECKS,
    flags="-h -v|-version|--version -V|--show-version -q|--quiet -i|--info -w|--warn -s|--stacktrace "
    "-S|--full-stacktrace -m|--dry-run -x|--exclude-task= --[no-]daemon --[no-]parallel --[no-]build-cache "
    "--[no-]configuration-cache --[no-]configure-on-demand --[no-]watch-fs --no-scan --offline --continue --rerun "
    "--rerun-tasks --console= --profile --warning-mode= --max-workers= --status "
    "--tests= --fail-fast --all --group= --task= --configuration= --dependency= --auto-correct --gradle-version= "
    "--[no-]problems-report --configuration-cache-problems= -F|--dependency-verification= --no-continue --task-graph "
    "--priority= --no-rebuild|-a --[no-]configuration-cache-parallel",
    options={
        "-p|--project-dir": "folder",
        "-b|--build-file": "own",
        "-g|--gradle-user-home": "program",
        "-I|--init-script": "program",
        "--include-build": "program",
        "-D*": "own",
        "-P*": "own",
        "-D|--system-prop": "own",
        "-P|--project-prop": "own",
        "--scan": "adds remote-write",
        "-U|--refresh-dependencies": "adds install",
        "--write-locks": "adds install",
        "--stop": "adds process",
        "-t|--continuous": "adds process",
        "--args": "text, adds run-project",
        "--project-cache-dir": "output",
        "-d|--debug": "adds secret-read",
    },
    operands="own*",
    help="--help --version -h -v",
    then=_gradle,
    examples={
        "./gradlew :app:testDebugUnitTest --tests '*A*' --console=plain": "run-checks",
        "gradle clean spotlessApply compileKotlin -Pci=true": "run-checks",
        "gradle bootRun": "run-checks, run-project",
        "gradle test -Dorg.gradle.jvmargs=-javaagent:a.jar": "run-checks, unknown",
    },
)
command(
    "mvn|mvnd",
    Kind.RUN_CHECKS,
    flags="-h -v|-version|--version -V|--show-version -q|--quiet -B|--batch-mode -e|--errors -o|--offline "
    "-nsu|--no-snapshot-updates -ntp|--no-transfer-progress -N|--non-recursive -pl|--projects= "
    "-am|--also-make -amd|--also-make-dependents -rf|--resume-from= -fae|--fail-at-end -ff|--fail-fast "
    "-fn|--fail-never -T|--threads= -T*= -P|--activate-profiles= -P*= --color= -C|--strict-checksums "
    "-c|--lax-checksums -b|--builder= -llr|--legacy-local-repository -npr|--no-plugin-registry "
    "-npu|--no-plugin-updates -itr|--ignore-transitive-repositories -r|--resume -fos|--fail-on-severity=",
    options={
        "-D|--define": "own",
        "-D*": "own",
        "-f|--file": "own",
        "-s|--settings": "code",
        "-U|--update-snapshots": "adds install",
        "-l|--log-file": "write",
        "-X|--debug": "adds secret-read",  # the log then lists the environment
        "-gs|--global-settings": "code",
        "-t|--toolchains": "code",
        "-gt|--global-toolchains": "code",
    },
    operands="own*",
    syntax="long",
    help="--help --version -h -v",
    then=_maven,
    examples={
        "./mvnw -q -pl core -am test -Dtest='A#b,C*' -DskipITs": "run-checks",
        "mvn clean install": "run-checks, install",
        "mvn -Pdev,'!deploy' verify": "run-checks",
        "mvn -P ci,deploy verify": "run-checks, run-project",
        "mvn exec:exec": "run-checks, unknown",
    },
)
command(
    "sbt|sbtn",
    flags="-batch|--batch -no-colors|--no-colors -client|--client -v|--verbose -error|--error -warn|--warn -mem= "
    "-J-Xm* --color=? --supershell=? --timings",
    options={"-D*": "own"},
    operands="own*",
    syntax="long",
    help="--help",
    then=_sbt,
    examples={"sbt 'clean; core/testOnly *ASpec'": "run-checks", "sbt 'eval f()'": "unknown"},
)
command(
    "bazel|bazelisk",
    flags="--batch --nohome_rc",
    options={"--output_base": "output"},
    help="--help --version",
)
command(
    "bazel build|test|coverage|query|cquery|aquery|info|clean",
    Kind.RUN_CHECKS,
    include=[_BAZEL],
    operands="text*",
    then=_bazel,
    examples={"bazel test //... --test_output=errors": "run-checks"},
)
command(
    "bazel run",
    Kind.RUN_PROJECT,
    include=[_BAZEL],
    operands="own*",
    then=_bazel_run,
    examples={"bazel run //:a -- -x": "run-project"},
)
command("bazel mod")
command(
    "bazel mod graph|deps|explain|path|all_paths|show_repo",
    Kind.RUN_CHECKS,
    flags="--depth= --output=",
    operands="text*",
)
command("bazel version|help", Kind.MACHINE_READ, operands="text?")
command("bazel fetch|sync", Kind.INSTALL, operands="text*")
command("bazel shutdown", Kind.PROCESS)
command(
    "buildifier",
    Kind.RUN_CHECKS,
    flags="-r -v -mode= -lint= -warnings= -type=",
    operands="edit*",
    syntax="long",
    options_first=True,
    help="--help --version",
    examples={"buildifier BUILD": "run-checks, read BUILD, write BUILD"},
)
