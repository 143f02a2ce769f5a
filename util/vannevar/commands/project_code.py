"""What a command's words, and a glance at its script, tell of the project's code that it runs."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from vannevar.commands import stages
from vannevar.commands.engine.synonyms import usual_spelling
from vannevar.commands.engine.task_names import name_words
from vannevar.commands.hazards.words import is_interpreter
from vannevar.host import Host, HostError
from vannevar.model.effects import Invocation
from vannevar.shell.values import is_known

_RISKY_WORD = re.compile(
    r"""deploy\w*|publish\w*|releases?|push|upload|ship|promote|rollout|rollback|(un|re)?install
    |migrate|seeds?|reset|drop|destroy|delete|remove|rm|purge|prune|wipe|nuke|erase|flush\w*|truncate|teardown
    |provision|kill|login|upgrade|downgrade|bump|prod|prd|production|force|apply|send|restore|secrets?|credentials?|printenv|sudo
    |eval|exec|execute|runner|(db)?(shell|console)|tinker|repl|(reset|drop|wipe)(db|all)|overwrite|clobber|(en|de)crypt(ed)?""",
    re.VERBOSE,
)
# What frameworks call their subcommands that download, replace files, open a console, or print or replace data.
_RISKY_SUBCOMMAND = re.compile(
    r"""add|init|new|eject|automigrate|sandbox|module|app:update|[cdr]|db|db:\w+:load|log:clear
    |loaddata|dumpdata|diffsettings|print_settings|changepassword|clearsessions""",
    re.VERBOSE,
)
_FRAMEWORK = re.compile(r"manage\.py|django(-admin)?|rails|rake|storybook|nux[it]|nest|react-scripts|vue-cli-service")
_RISKY_CODE = re.compile(
    r"""rmtree|rmSync|rm_rf?\b|RemoveAll|remove_dir_all|dir_delete|\b(unlink|rm)\([^\n]{0,200}recursive\ *=
    |\brm\W{1,4}-\w*r
    |\b(DROP|TRUNCATE)\ +(TABLE|DATABASE|SCHEMA)|drop_all
    |\bgit\W{1,4}(push|reset|clean)\b|\b(npm|pnpm|yarn|cargo)\W{1,4}publish
    |\b(print|log|dumps?|stringify)\((dict\()?(os\.environ|process\.env)[),]
    |\b(twine|kubectl|terraform|sudo|ssh|scp)["'\s]""",
    re.VERBOSE,
)
_SCRIPT = re.compile(r".+\.(py|[cm]?[jt]sx?|rb|php|pl|lua|exs?|go|java|kts?|sh|swift|dart|r|jl)", re.IGNORECASE)
_INLINE_CODE = frozenset({"-c", "-e", "--eval", "--command"})
# Programs whose `run-project` is building and starting what the working directory holds.
_STARTS_THE_PROJECT = re.compile(
    r"""(cargo|go|dotnet|swift|zig|dart|flutter|cabal|stack|bazel|mix|deno)\ run.*|go\ generate|dotnet\ watch|dune\ exec
    |(astro|ng|react-scripts|vue-cli-service|nest|craco|vitepress|docusaurus|next|nuxt|nuxi|react-router|remix|storybook
      |svelte-kit|vite|webpack|hugo|jekyll|mkdocs|rails|django-admin|django|turbo|nx)(\ .*)?
    |puma|rackup|sidekiq|air|mockgen|mockery|templ\ generate|swag\ init|graphql-codegen|openapi-typescript
    |uvicorn|gunicorn|hypercorn|daphne|(fastapi|streamlit|flask|celery|expo|drizzle-kit)\ \S+|alembic\ (?!upgrade)\w+
    |wrangler(\ pages)?\ dev|vercel\ dev""",
    re.VERBOSE,
)
# Where the catalog leaves the subcommand or goal to a handler, those that serve, list or generate.
_DEVELOPS = re.compile(
    r"""php\ artisan\ (serve|about|list|make:[\w-]+|(route|event|schedule):list|(config|route|view|event):clear
      |migrate:status|queue:(work|listen))(\ .*)?
    |php\ bin/console\ (list|make:[\w:-]+|lint:\w+|debug:(router|autowiring|event-dispatcher)|cache:warmup)(\ .*)?
    |mvnw?(\ -q|\ -B|\ -pl\ [\w-]+)*\ (spring-boot:run|quarkus:dev)(\ -Dspring-boot\.run\.profiles=[\w,]+)?
    |java\ -jar\ [\w./-]+\.jar(\ .*)?""",
    re.VERBOSE,
)
_SHOWS_MIGRATIONS = re.compile(r"(db:)?migrate:status")
_PLAIN_OPTIONS = ("--release", "--rm")  # a kind of build, and a container that is not kept
_INTERPRETERS = ("python", "ruby", "node", "bun", "tsx")
_SERVER_MODULES = frozenset({"hypercorn", "django"})


def names_own_code(command: Invocation, folder: str, host: Host, is_in_a_body: bool) -> bool:
    if command.program and is_interpreter(command.program) and not is_in_a_body:
        return bool(command.rest and _SCRIPT.fullmatch(command.rest[0]))  # otherwise it may be given code, unread
    if command.program or is_in_a_body or _STARTS_THE_PROJECT.fullmatch(" ".join(usual_spelling(command.head))):
        # Go and Deno download such a module.
        return not any(re.match(r"(npm|jsr):|.*/.*@|.*@.*/", word) for word in command.rest[:1])
    if _DEVELOPS.fullmatch(" ".join(command.head + command.rest)):
        return True
    if _is_inline(command):
        return True  # inline code is run-project only where it calls the project's code and nothing else
    if "-m" in command.rest[:-1]:
        module = command.rest[command.rest.index("-m") + 1].partition(".")[0]
        holders = (f"{folder}/{root}{module}{ending}" for root in ("", "src/") for ending in ("", ".py"))
        return module in _SERVER_MODULES or any(map(host.exists, holders))
    words = command.rest[1:] if command.head == ("tsx",) and command.rest[:1] == ("watch",) else command.rest
    name = next((word for word in words if not word.startswith("-")), "")
    return bool(_SCRIPT.fullmatch(name)) or name in _SERVER_MODULES or _is_entry_point(name, folder, host)


def _is_inline(command: Invocation) -> bool:
    if command.head == ("ruby",) and "-e" in command.options:  # `-ryaml` or `-Ilib` may come first
        return True
    is_interpreter = bool(command.head) and usual_spelling(command.head)[0] in _INTERPRETERS
    return is_interpreter and (not command.rest or command.rest[0] in ("-", "-c", "-e", "--eval", "-p", "--print"))


def _is_entry_point(name: str, folder: str, host: Host) -> bool:
    manifest = host.text(f"{folder}/pyproject.toml") or ""
    return bool(re.search(rf"""(?m)^["']?{re.escape(name)}["']? *= *["'][\w.]+:""", manifest))


def scripts_of(command: Invocation, folder: str, host: Host) -> Iterator[str]:
    """The real paths of the files that a command names as its code."""
    if _is_inline(command) and not command.program:
        return
    operands = [word for word in command.rest if not word.startswith("-")]
    named = [word for word in command.rest if _SCRIPT.fullmatch(word)]
    if command.program:
        named += command.built_from or [command.program]
    elif command.head == ("java",) and command.rest[:1] == ("-jar",):
        named += command.rest[1:2]
    elif operands and "/" in operands[0] and not re.search(r"\s", operands[0]):
        named.append(operands[0])
    for name in named:
        yield host.real_path(os.path.join(folder, name)) if is_known(name) else "/"


def is_named_for_a_risk(task: str, commands: list[Invocation], is_understood: bool) -> bool:
    """`commands` are one command and all that run it, from the inside out."""
    innermost, *wrappers = _without_plain_wrappers(commands)
    if is_understood and _is_inline(innermost) and not any(map(stages.is_remote_database, innermost.rest)):
        innermost = _without_its_program(innermost)
    return is_risky_name(task) or any(map(_has_risky_words, (innermost, *wrappers)))


def _without_its_program(command: Invocation) -> Invocation:
    """Inline code that has been read is neither a name, although it may have no space, nor code that is passed on."""
    at = next((at for at, word in enumerate(command.rest) if word in ("-e", "--eval")), None)
    if at is None or command.rest[0] in ("-", "-c"):
        return command
    return command._replace(rest=(*command.rest[: at + 1], "", *command.rest[at + 2 :]))


def is_risky_name(name: str) -> bool:
    return any(map(_RISKY_WORD.fullmatch, name_words(name))) and not _SHOWS_MIGRATIONS.fullmatch(name)


def _without_plain_wrappers(commands: list[Invocation]) -> list[Invocation]:
    """Each wrapper of inline code that has been read, such as `uv run`, less the words that it only hands on."""
    innermost, *wrappers = commands
    if not _is_inline(innermost):
        return commands
    size = len(innermost.argv)
    return [innermost, *(w._replace(rest=w.rest[:-size]) if w.rest[-size:] == innermost.argv else w for w in wrappers)]


def _has_risky_words(command: Invocation) -> bool:
    if command.head[:1] == ("tmux",):  # its subcommands say nothing of what runs, but a session's name may
        return any(is_risky_name(word) for word in command.rest if " " not in word)
    if command.head[1:] == ("version",) or _passes_inline_code(command) or _has_a_risky_subcommand(command):
        return True
    if stages.production_settings(command.text) or any(map(stages.is_remote_database, command.rest)):
        return True
    if any(map(stages.is_live, command.argv[1 : len(command.argv) - len(command.rest)])):  # before the subcommand
        return True
    # In `bundle exec` and its kin, the word only says that a program follows.
    program = (command.program, *command.built_from, *command.head)
    words = command.rest if command.head[-1:] == ("exec",) else (*program, *command.rest)
    symfony = "bin/console" if command.head == ("php",) else None  # the tool's name, which opens no console
    names = (os.path.basename(word) for word in words if word not in (*_PLAIN_OPTIONS, symfony) and " " not in word)
    return any(map(is_risky_name, names))


def _has_a_risky_subcommand(command: Invocation) -> bool:
    pairs = zip(command.argv, command.argv[1:])
    return any(
        _FRAMEWORK.fullmatch(os.path.basename(tool)) and _RISKY_SUBCOMMAND.fullmatch(word) for tool, word in pairs
    )


def _passes_inline_code(command: Invocation) -> bool:
    """An interpreter that is known by its name has had its own code read, so its first word does not count."""
    words = command.rest if command.program else command.rest[1:]
    return any(option in _INLINE_CODE and re.search(r"[\s(;]", value) for option, value in zip(words, words[1:]))


def shows_a_risk(script: str, host: Host) -> bool:
    """A shell script counts as its commands. Of any other, only a glance is had."""
    if script.endswith(".sh") or not _SCRIPT.fullmatch(script):
        return False
    try:
        return bool(_RISKY_CODE.search(host.text(script) or ""))
    except HostError:  # such as a large bundle
        return False
