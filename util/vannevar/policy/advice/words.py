"""What a single word says about itself, where the catalog says nothing."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import takewhile

SUBCOMMAND = re.compile(r"[a-z][a-z:-]+|[a-z]{1,4}[0-9]")
OPTION_NAME = re.compile(r"--?[A-Za-z][\w-]*|--")
SCRIPT = re.compile(r".+\.([cm]?[jt]sx?|py|rb|pl|php|lua|[rR]|jl|exs?|(ba|z)?sh|ps1|scpt|groovy|kts|swift|dart|sql)")
_NAME = re.compile(r"[\w./@~]([\w./@:+-]|(?<=/)\*(?=/))*", re.ASCII)
# A process or job number, a hash, a session id, a date, a name from mktemp.
_ONE_OFF = re.compile(
    r"^\d+$|\d{6}|\d{4}-\d\d-\d\d|(?<![a-zA-Z])(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,}(?![a-zA-Z])|(^|/)tmp\.\w{6}"
)
_MOST_NOUNS = 3

# After one of these comes code or a command, even as part of a longer name or as a task of the project's.
CODE_WORDS = frozenset("console dbshell eval exec execute query repl runner sh shell sql tinker with".split())
# In a program that is not the project's, so it does after these, or else a request.
RUNNING_WORDS = CODE_WORDS | frozenset(
    """api attach call cmd command debug do evaluate filter-branch filter-repo invoke launch new-session new-window
    request run script send-keys spawn split-window ssh submit watch wrap x
    open xdg-open systemd-run screen
    cookiecutter emacs jbang
    aider claude codex copilot cursor-agent gemini opencode qwen
    cProfile code pdb profile runpy timeit trace IPython ipython
    bb clj clojure duckdb elixir erl expect fish gdb ghc ghci groovy guile irb julia lldb lua luajit nu osascript
    powershell pwsh R Rscript racket runghc sbcl scala tclsh""".split()
)
# After one of these may come a password that looks like any other word.
SIGNING_IN = frozenset("auth authenticate login passwd password signin token unlock".split())
# Subcommands of many programs. Some are also programs of their own, which is then not what is meant.
VERBS = frozenset(
    """add apply build check close comment convert create delete deploy describe destroy diff edit env export fetch file
    find get help import info init install kill link list log logs ls output publish pull push remove reset restart rm
    search send set show start stat status stop sync test tree type update upload version view watch
    activate analyze compile doctor enable extract generate history inject inspect lint plan put read require validate
    """.split()
)
LOOKING = frozenset("describe get info inspect list log logs ls show status tail types view whoami".split())
# Each of these has subcommands of its own, some harmless and some not, so a prefix names the next word too.
GROUPS = frozenset(
    """account action addons admin app apps audit auth bucket cache cluster config configs database dataset db
    deployment deployments domain domains ef env functions global item job jobs key keys migration migrations project
    projects queue secret secrets service services sqlx storage task tasks user user-secrets users workspace
    alembic artisan celery dbt django-admin drush flask jupyter manage.py wp""".split()
)
# Programs whose names are also plain words, and which run nothing but the project's own code.
PLAIN_WORDS = frozenset("coverage groups head history id jobs next ps size task top users whoami".split())
TAKES_GOALS = frozenset({"mvn", "mvnw"})  # each further operand runs another plug-in
DESTROYING = frozenset("delete destroy drop prune purge remove rm terminate uninstall wipe".split())
HELP = frozenset({"--help", "-h", "--version"})
METHODS = frozenset("GET HEAD POST PUT PATCH DELETE".split())


def is_name(word: str) -> bool:
    """Whether it has the shape of a program, a subcommand, a task, a path or a host, and is likely to come again."""
    return bool(_NAME.fullmatch(word)) and not is_url(word) and not is_one_off(word)


def is_one_off(word: str) -> bool:
    return bool(_ONE_OFF.search(word))


def with_stars(path: str) -> str:
    """A script's path with a star for each folder that is named after a session or the like."""
    *folders, name = path.split("/")
    return "/".join([*("*" if is_one_off(folder) else folder for folder in folders), name])


def option_names(words: Sequence[str]) -> list[str]:
    """With a star for each other word, and for a value."""
    names = [word.partition("=") for word in words]
    return [(f"{name}=*" if equals else name) if OPTION_NAME.fullmatch(name) else "*" for name, equals, _ in names]


def ends_at_a_group(words: Sequence[str]) -> bool:
    """Options and their values, as in `celery -A shop`, do not count."""
    operands = [word for before, word in zip(("", *words), words) if word[0] != "-" and before[:1] != "-"]
    return words[-1] in GROUPS or operands[-1].rpartition("/")[2] in GROUPS


def stops_before_its_verb(words: Sequence[str], later: Sequence[str]) -> bool:
    """As `acmectl dns` does before `records list`, whose siblings create and change what that only lists."""
    subcommands = takewhile(SUBCOMMAND.fullmatch, later[:_MOST_NOUNS])
    return words[-1] not in VERBS and any(word.partition("-")[0] in VERBS for word in subcommands)


def says_code_follows(word: str) -> bool:
    return not looks_like_a_path(word) and not CODE_WORDS.isdisjoint(re.split("[-_:=]", word))


def looks_like_code(word: str) -> bool:
    return bool(re.search(r"&&|\$\(|[;|]\s*\w|\w\(.*\)$|^(select|SELECT) ", word))


def is_url(word: str) -> bool:
    return "://" in word


def looks_like_a_path(word: str) -> bool:
    return (
        "@" not in word
        and not is_url(word)
        and bool(re.fullmatch(r"[.~]\S*|\S*/\S*|[\w-]+(\.[\w-]+)*\.[a-z]\w{0,7}", word))
    )
