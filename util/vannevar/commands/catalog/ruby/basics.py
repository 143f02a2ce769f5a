"""Ruby, Bundler, RubyGems, Rake and Rails."""

from __future__ import annotations

import re
from collections.abc import Sequence

from vannevar.commands.catalog.shared.checks import run_tool, use_local_packages
from vannevar.commands.catalog.shared.frameworks import runs_ruby_tests
from vannevar.commands.catalog.shared.secret_words import within_words
from vannevar.commands.catalog.shared.toolchains import allow_only, run_script, run_tasks, standard_effect
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.commands.engine.tasks import run_recipes
from vannevar.commands.languages import run_inline, run_piped
from vannevar.commands.manifests.rakefile import recipes
from vannevar.commands.manifests.sources import Sources
from vannevar.model.effects import Kind
from vannevar.shell.values import is_known

_TEST_FILE = re.compile(r".*/(test|spec)/(.*/)?(\w+_(test|spec)|test_\w+)\.rb")
_MINITEST = "-n|--name= -i|--include= --exclude= -s|--seed= -v|--verbose -p|--pride -f|--fail-fast"
_TASKS = {
    r"standard(:fix)?|yard|rdoc|steep|assets:(precompile|clean)|brakeman|erb_lint|haml_lint|cucumber": Kind.RUN_CHECKS,
    r"db:(drop|reset|purge|truncate_all|schema:load|migrate:reset|seed:replant)(:\w+)?": Kind.DISCARD,
    r"release": Kind.REMOTE_WRITE,
    r"credentials:(show|edit|diff|fetch)": Kind.SECRET_READ,
}
_DEFAULT_TASK = re.compile(
    r"^task[ (](?:default:|:default *=>) *(?:%[iw])?[\[(]?([\w:, '\"]+)[\])]*[ \r]*$", re.MULTILINE
)
_TEST_OPTIONS = r"( *(-v|--verbose|(-n|--name|--seed)[ =]['\"]?[\w/.*^]+['\"]?))*"


def _is_test(call: Call, path: str) -> bool:
    places = call.places(path)
    return bool(places) and all(call.area(place) == "project" and _TEST_FILE.fullmatch(place) for place in places)


def _ruby(call: Call) -> None:
    for folders in call.values("-I"):
        call.use("list", *folders.split(":"))
    allow_only(call, "-r", r"minitest/(autorun|pride)|bundler/setup|(test|spec)_helper|json|yaml")
    if call.has("-c"):
        call.effect = Kind.RUN_CHECKS
        call.use("read", *call.operands)
    elif call.has("-e"):
        run_inline(call, ["\n".join(call.values("-e"))], "Ruby")
        call.guess_paths(call.operands)
    elif call.has("-S"):
        call.run(call.operands)
    elif call.operands and _is_test(call, call.operands[0]):
        call.effect = Kind.RUN_CHECKS
        runs_ruby_tests(call)
        call.use("read", call.operands[0])
        arguments = call.operands[1:]  # a filter such as /name/ is no path
        call.guess_paths(w for before, w in zip(["", *arguments], arguments) if not _is_filter(before, w))
    elif call.has("-v") and not call.operands:
        call.effect = Kind.MACHINE_READ
    elif not run_piped(call, call.operands, "Ruby"):
        run_script(call, call.operands)


def _rails_runner(call: Call) -> None:
    if not run_piped(call, call.operands, "Ruby"):
        run_inline(call, call.operands[:1], "Ruby")


def _is_filter(before: str, word: str) -> bool:
    return before in ("-n", "--name", "-e", "--exclude") or word.startswith(("--name=", "--exclude="))


def _default_tasks(call: Call) -> list[str]:
    """What the Rakefile makes its default task of, where it says so once and plainly."""
    rakefile = call.nearest("Rakefile") if not call.has("-f") else None
    text = (call.file_text(rakefile, exactly=False) if rakefile else None) or ""
    found = _DEFAULT_TASK.findall(text.lstrip("\ufeff"))
    if len(found) != 1 or len(re.findall(r":default\b|\bdefault:|['\"]default['\"]", text)) != 1:
        return ["default"]
    return [name.strip(":'\"") for name in re.split("[, ]+", found[0].strip())]


def _run_tasks(call: Call, names: Sequence[str]) -> None:
    rakefile = call.value("-f") or call.nearest("Rakefile", "rakefile", "Rakefile.rb", "rakefile.rb")
    found = recipes(Sources(call, "test"), call.absolute(rakefile)) if rakefile else {}
    for name in names:
        if standard_effect(name, _TASKS):
            run_tasks(call, [name], _TASKS)
        else:
            run_recipes(call, name, found.get)


def _tasks(call: Call, words: Sequence[str], only_lists: bool = False) -> None:
    names = []
    environments = []
    for word in words:
        name, equals, value = word.partition("=")
        if not equals or not re.fullmatch(r"\w+", name):
            name, _, arguments = word.partition("[")
            names.append(name)
            call.guess_paths(arguments.rstrip("]").split(","))
        elif name in ("RAILS_ENV", "RACK_ENV"):
            environments.append(value)
        elif name in ("TEST", "SPEC"):
            call.use("target", *value.split())
            if not is_known(value) or re.search(r"(^|\s)-|[;&|`$<>]", value):  # it goes into a shell command
                call.use("program", value, option=(word,))
        elif name != "TESTOPTS" or not re.fullmatch(_TEST_OPTIONS, value):
            call.sets(name, value)
    if only_lists:
        call.effect = Kind.RUN_CHECKS
    else:
        names = names or _default_tasks(call)
        _run_tasks(call, names)
        if any(re.match(r"(test|spec)\b", name) for name in names):
            runs_ruby_tests(call, environments)


def _rake(call: Call) -> None:
    _tasks(call, call.operands, only_lists=call.has("-T"))


def _rails(call: Call) -> None:
    only_lists = call.match.rest[:1] in (("-T",), ("--tasks",))  # later on, -T is an option of a generator
    if call.operands or only_lists:
        _tasks(call, call.operands, only_lists)
    else:
        call.effect = Kind.MACHINE_READ


def _rails_test(call: Call) -> None:
    """Some releases hand the whole line to Rake, which runs each word that names a task or sets a variable."""
    runs_ruby_tests(call)
    if words := [word for word in call.operands if re.fullmatch(r"[a-z_]+(:[a-z_]+)+|\w+=.*", word)]:
        _tasks(call, ["test", *words])


def _execute(call: Call) -> None:
    run_tool(call, call.operands)


def _configure(call: Call) -> None:
    is_change = call.operands[:1] in (["set"], ["unset"]) or (len(call.operands) > 1 and call.operands[0] != "get")
    call.effect = Kind.INSTALL if is_change else Kind.SECRET_READ  # the settings hold the passwords of gem servers


def _look_up_gems(call: Call) -> None:
    """It joins a name to its own folders, and so follows one that is a path."""
    use_local_packages(call)
    call.read(*(name for name in call.operands if name.endswith(".gem")))


def _audit(call: Call) -> None:
    if call.operands not in ([], ["check"], ["stats"], ["version"]) and not call.is_folder(call.operands[0]):
        call.effect = Kind.REMOTE_READ  # `update`, `download` or an abbreviation


command(
    "ruby",
    flags="-cwvSlanp -W|-W0|-W1|-W2 -W:* --yjit --disable-gems -E|--encoding=",
    options={
        "-I": "own",
        "-r": "own",
        "-e": "own",
        "-C": "folder",
    },
    operands="own*",
    options_first=True,
    help="--help --version -h -v",
    then=_ruby,
    examples={
        "ruby -v": "machine-read",
        "ruby -wc a.rb": "run-checks, read a.rb",
        "ruby -Itest test/a_test.rb -n /b/": "run-checks, list test, read test/a_test.rb",
        "ruby a.rb": "run-project, read a.rb",
        "ruby -e 'puts 1'": "run-project",
    },
)
command(
    "bundle|bundler",
    flags="-v -h",
    shared=OptionList(flags="--verbose --no-color"),
    help="--help --version -h -v",
    subcommand_help="--help",
    then=lambda call: call.does(Kind.MACHINE_READ if call.has("-v", "-h") else Kind.INSTALL),
    examples={"bundle -v": "machine-read", "bundle": "install", "bundle -v install": "install"},
)
command(
    "bundle exec",
    operands="own*",
    options_first=True,
    then=_execute,
    examples={"bundle exec rspec": "run-checks", "bundle exec rm a": "delete a"},
)
command(
    "bundle install|update|add|remove|lock|clean|pristine|binstubs|cache",
    Kind.INSTALL,
    flags="-j|--jobs= --retry= --quiet --local --frozen --deployment --without= --with= --all --force --conservative "
    "--bundler=? -g|--group= -v|--version= --add-platform= --update",
    options={"--path": "write"},
    operands="text*",
)
command("bundle check|doctor", Kind.RUN_CHECKS, flags="--dry-run --quiet")
command(
    "bundle list|show|info|platform|licenses",
    Kind.RUN_CHECKS,
    flags="--path --paths --name-only --version --ruby",
    operands="text?",
)
command("bundle version|help", Kind.MACHINE_READ, operands="text?")
command("bundle outdated", Kind.REMOTE_READ, flags="--strict --only-explicit --parseable", operands="text*")
command(
    "bundle config",
    flags="--local --global",
    operands="own*",
    then=_configure,
    secrets=[within_words(r"^[^:/\s]+:(?!//)(.+)")],
    examples={"bundle config": "secret-read", "bundle config set a b": "install"},
)
command(
    "bundle audit, bundle-audit|bundler-audit",
    Kind.RUN_CHECKS,
    flags="--no-update -q|--quiet -i|--ignore= -F|--format=",
    options={"-u|--update": "adds remote-read"},
    operands="maybe-path?",
    help="--help --version",
    then=_audit,
    examples={"bundle audit -q": "run-checks"},
)
command("gem", Kind.MACHINE_READ, flags="-v -h", help="--help --version -h -v", subcommand_help="--help")
command(
    "gem list|info|which|contents|specification|dependency|help",
    Kind.MACHINE_READ,
    flags="-l|--local -a|--all -d|--details -i|--installed -e|--exact -v|--version= --no-versions --no-details "
    "--[no-]prerelease -R|--reverse-dependencies --show-install-dir --lib-only -q|--quiet",
    options={
        "-r|--remote": "adds remote-read",
        "-b|--both": "adds remote-read",
    },
    operands="text*",
    then=_look_up_gems,
    examples={"gem list -i rails": "machine-read", "gem contents ~/a": "machine-read, read ~/a"},
)
command("gem env|environment", Kind.SECRET_READ)
command("gem env home|gemdir|path|gempath|version|platform", Kind.MACHINE_READ)
command("gem search|outdated", Kind.REMOTE_READ, operands="text*")
command(
    "gem install|uninstall|update|cleanup|pristine",
    Kind.INSTALL,
    flags="-v|--version= -N|--no-document --user-install --system --pre",
    operands="maybe-path*",
)
command(
    "gem build",
    Kind.RUN_CHECKS,
    flags="--strict",
    options={"-o|--output": "write"},
    operands="code?",
    examples={"gem build a.gemspec": "run-checks, read a.gemspec"},
)
command(
    "gem push|yank",
    Kind.REMOTE_WRITE,
    flags="-v|--version= --host=",
    options={"--otp": "secret"},
    operands="read",
    examples={"gem push a.gem": "remote-write, read a.gem, discard"},
)
command(
    "rake",
    flags="-T|--tasks|-D|--describe|-P|--prereqs|-W|--where -A|--all -t|--trace --backtrace -v|--verbose -q|--quiet "
    "-s|--silent -n|--dry-run -m|--multitask",
    options={
        "-f|--rakefile": "code",
        "-C|--directory": "folder",
        "-r|--require": "program",
        "-e|--execute": "program",
        "-E|--execute-continue": "program",
        "-p|--execute-print": "program",
    },
    operands="own*",
    help="--help --version",
    then=_rake,
    examples={
        "rake test:models TEST=a.rb": "run-checks, read a.rb",
        "rake -T db": "run-checks",
        "rake db:drop": "discard",
    },
)
command(
    "rails",
    flags="-v -h -t|--trace -T|--tasks",
    operands="own*",
    help="--help --version",
    then=_rails,
    examples={"bin/rails zeitwerk:check": "run-checks", "rails db:migrate": "run-project"},
)
command(
    "rails test|t|test:system|test:all|test:models|test:controllers|test:integration|test:helpers|test:jobs|"
    "test:mailers|test:channels|test:units|test:functionals",
    Kind.RUN_CHECKS,
    flags=f"{_MINITEST} --show-skips -b|--backtrace -d|--defer-output -w|--warnings --[no-]color --profile=?",
    options={"-e|--environment": "own"},
    operands="target*",
    then=_rails_test,
    examples={"bin/rails test a.rb:12 -n /b/": "run-checks, read a.rb"},
)
command(
    "rails server|s",
    Kind.RUN_PROJECT,
    flags="-p|--port= -b|--binding= -e|--environment=",
    options={"-d|--daemon": "adds process"},
)
command("rails routes", Kind.RUN_PROJECT, flags="-g|--grep= -c|--controller= -E|--expanded -u|--unused")
command(
    "rails runner|r",
    flags="-e|--environment=",
    operands="own*",
    then=_rails_runner,
    examples={"rails runner 'User.count'": "unknown"},
)
