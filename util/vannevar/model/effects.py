"""What a call would do: the only thing that command knowledge tells policy."""

from __future__ import annotations

from enum import Enum
from typing import Literal, NamedTuple


class Kind(str, Enum):
    READ = "read"
    LIST = "list"  # names and metadata, no content
    WRITE = "write"
    REPLACE = "replace"  # a write that drops the old content unseen, as `cp` over a file does
    MODE = "mode"  # a write that leaves the content as it is
    MOVE = "move"  # takes an entry away from this path, losing nothing
    DELETE = "delete"
    STAGE = "stage"
    MACHINE_READ = "machine-read"
    GIT_READ = "git-read"
    GIT_LOCAL = "git-local"
    RUN_CHECKS = "run-checks"
    DISCARD = "discard"
    GIT_REWRITE = "git-rewrite"
    RUN_PROJECT = "run-project"
    REMOTE_READ = "remote-read"
    REMOTE_WRITE = "remote-write"
    INSTALL = "install"
    PROCESS = "process"
    SECRET_READ = "secret-read"
    PRIVILEGE = "privilege"
    CATASTROPHE = "catastrophe"
    GUARD = "guard"  # changes Vannevar's own rules or the client's
    TOOL = "tool"  # calls a tool whose work Vannevar cannot see, such as an MCP server's
    UNKNOWN = "unknown"


# The finer kinds go by a broader name in settings and reports.
_BROADER = {
    Kind.LIST: Kind.READ,
    Kind.REPLACE: Kind.WRITE,
    Kind.MODE: Kind.WRITE,
    Kind.MOVE: Kind.WRITE,
    Kind.STAGE: Kind.GIT_LOCAL,
    Kind.GIT_READ: Kind.GIT_LOCAL,
}
PUBLIC_NAME: dict[Kind, str] = {kind: _BROADER.get(kind, kind).value for kind in Kind}
FILE_KINDS = frozenset({Kind.READ, Kind.LIST, Kind.WRITE, Kind.REPLACE, Kind.MODE, Kind.MOVE, Kind.DELETE, Kind.STAGE})
WRITING_KINDS = frozenset({Kind.WRITE, Kind.REPLACE})
CHANGING_KINDS = WRITING_KINDS | {Kind.DELETE, Kind.MOVE}  # these change what stands at a path
READING_KINDS = frozenset({Kind.READ, Kind.LIST, Kind.MACHINE_READ, Kind.GIT_READ, Kind.REMOTE_READ})

# Whose a real path is: the project's, free for any use (such as /tmp), or neither.
Area = Literal["project", "scratch", "other"]
Links = Literal["skip", "open", "descend"]


class Search(NamedTuple):
    """What a line must match for a search to print it."""

    patterns: tuple[str, ...]
    dialect: Literal["fixed", "basic", "extended"]
    ignore_case: bool = False


NO_LINES = Search((), "fixed")  # for a search that prints only names or counts


class Selection(NamedTuple):
    """The entries below a folder that an effect reaches. Each field may only err towards more entries."""

    names: tuple[str, ...] = ()  # globs, one of which the entry's name matches; none means any name
    excluded_names: tuple[str, ...] = ()
    excluded_folders: tuple[str, ...] = ()  # globs for the names of folders that are not entered
    only: Literal["files", "folders", "any"] = "any"
    among: Literal["all", "unignored", "tracked"] = "all"
    hidden: bool = True
    links: Links = "skip"
    max_depth: int | None = None  # with 0, only the path itself
    containing: Search | None = None
    results: bool = False  # each entry becomes an argument of its own, as with `find -exec`
    suffix: str = ""  # text that the command appends to each entry's path
    reparsed: bool = False  # the names pass through word splitting or option parsing on their way


class Invocation(NamedTuple):
    """One simple command, as the user's patterns see it."""

    argv: tuple[str, ...]
    text: str  # as written
    span: tuple[int, int]  # where the user's own command holds it, or what led to it
    head: tuple[str, ...] = ()  # the program's bare name and its subcommands
    rest: tuple[str, ...] = ()  # the words after the last of those
    options: frozenset[str] = frozenset()  # every spelling of each option given
    program: str = ""  # its absolute path, where it is a file that is not judged by its bare name
    built_from: tuple[str, ...] = ()  # the project's sources, where the same call has compiled `program` from them
    parent: Invocation | None = None  # the wrapper, script or task that runs it
    routine: bool = False  # running it is what the parent ordinarily does
    secrets: tuple[str, ...] = ()  # the passwords, tokens and keys in its words; each is a word or a part of one


class Check(NamedTuple):
    """A task whose name says that it tests, lints, formats or builds."""

    name: str
    arguments: tuple[str, ...] = ()  # those that the command hands to it


class Destination(NamedTuple):
    """Where a remote effect goes. What the call does not say is empty."""

    host: str = ""  # in lower case, without a port
    url: str = ""
    query: str = ""  # of a web search
    remote: str = ""  # a git remote's name, or "*" for all
    branches: tuple[str, ...] = ()  # those that a push changes, with "HEAD" for the current one
    repository: str = ""  # on a forge, as "owner/name"
    checkout: str = ""  # the real folder whose repository supplies what is not said
    on_forge: bool = False  # through a forge's own client


class Purpose(Enum):
    """What an effect is for, where that is narrower than its kind."""

    FORGE = "reads from a forge"
    REGISTRY = "asks a package registry"
    DATABASE = "queries a database"
    CLUSTER = "looks at a Kubernetes cluster"
    CLOUD = "lists what a cloud or hosting account holds, or reads its logs"
    PULL_REQUEST = "opens or updates a pull request"
    REVIEW_REPLY = "answers a comment in a review"
    ISSUE = "opens, updates or sorts an issue"
    REDO_BRANCH = "amends or rebases the current branch, whose old commits stay in the reflog"
    DECLARED = "installs what the project's manifests name"
    BACKGROUND = "leaves running a command that is judged on its own"
    CONTAINERS = "builds, starts or stops local containers, or looks around in one"
    KEYS = "presses keys in a terminal that enter no command"
    TYPING = "types into a terminal a command that is judged on its own"
    UNCHANGED = "restores files that have no changes to lose"
    APPEND = "adds to the end of a file"
    NEW_FOLDER = "makes a folder, or removes one that holds nothing unsaved"
    WORKTREE = "makes the folder of a git worktree"


FOLDER_PURPOSES = (Purpose.NEW_FOLDER, Purpose.WORKTREE)


class GitLoss(Enum):
    """What a git command takes away without naming the files."""

    STASHED = "uncommitted changes, into a stash"
    RESOLUTIONS = "the conflicts that were resolved so far"
    WORK_TREE = "uncommitted changes"
    IGNORED_TOO = "uncommitted changes, and files that git ignores"
    OTHER = "what no copy of the work tree holds, such as a branch or a stash"


class Effect(NamedTuple):
    kind: Kind
    origin: Invocation
    detail: str = ""  # a verb phrase, where the kind alone would not explain it
    path: str | None = None  # where it really leads; for a kind that is not about files, the folder it works in
    named: str | None = None  # the same before links are followed
    selection: Selection | None = None
    wildcard: bool = False  # the path came from a glob
    option: tuple[str, ...] = ()  # spellings of the option or word that causes it, if not the command as such
    guess: bool = False  # it counts only if the command would be approved without it
    beyond_patterns: bool = False  # no pattern approves it
    inexcusable: bool = False  # not even a check task's name excuses it
    must_be_spelled: bool = False  # it is no hazard, but a pattern must still spell `option` to approve it
    sweeps: bool = False  # a formatter may rewrite any file below this folder
    elsewhere: bool = False  # what it destroys is on another machine or in a server, where no copy of files reaches
    git_loss: GitLoss | None = None
    task: str = ""  # the name of the task that a run-project effect runs
    checks: tuple[Check, ...] = ()  # the check tasks that it came through, outermost first
    inherited_variable: bool = False  # it uses a variable that the command does not set
    destination: Destination | None = None
    purpose: Purpose | None = None
    container: str = ""  # the container or pod in which it works
    inside: tuple[Effect, ...] = ()  # what it does there or in a terminal, which is judged once a rule lets it in
    tool: str = ""  # the name of the client's web or other tool that has this effect
    library: str = ""  # the package that inline code uses, where a rule for that package may approve it
    gist: tuple[str, ...] = ()  # the command less the words that cannot matter; a pattern of these words approves it
    safer: str = ""  # another way to the same end that needs no prompt, as advice for the agent


class Analysis(NamedTuple):
    """All that a request would do, in order."""

    effects: tuple[Effect, ...] = ()
    invocations: tuple[Invocation, ...] = ()
    failure: Exception | None = None  # what ended the analysis early; the lists then hold what came before it
