"""What calls and attributes yield: functions, members of modules, and the methods of tracked values."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from pathlib import PurePosixPath

from vannevar.commands.engine.call import Call
from vannevar.commands.languages.python import library
from vannevar.commands.languages.python.environment import Environment
from vannevar.commands.languages.python.files import Files, renamed
from vannevar.commands.languages.python.models import MODELS
from vannevar.commands.languages.python.outside import Outside
from vannevar.commands.languages.python.packages import Packages
from vannevar.commands.languages.python.texts import as_paths, combined, formatted, is_plain_template, text_of
from vannevar.commands.languages.python.values import (
    CLASS,
    DATA,
    LENT,
    NOTHING,
    STREAM,
    Arguments,
    Atom,
    Container,
    Foreign,
    Function,
    Handle,
    Heap,
    Lent,
    Own,
    OwnModule,
    PathObject,
    Ref,
    Spec,
    Value,
    has_lent,
    one,
    parameters,
    union,
)
from vannevar.model.effects import Kind
from vannevar.shell.values import WORDS, is_known

_ARITIES = {"replace": (2,), "lower": (0,), "upper": (0,), "removeprefix": (1,), "removesuffix": (1,)}
_PATH_EFFECTS = {
    **dict.fromkeys(("read_text", "read_bytes"), Kind.READ),
    **dict.fromkeys(("exists", "is_file", "is_dir", "is_symlink", "stat", "lstat"), Kind.LIST),
    "unlink": Kind.DELETE,
}
_TRACKED = ("os.environ", "sys.path")
_STRING_METHODS = frozenset("strip lstrip rstrip lower upper replace removeprefix removesuffix".split())
# Keywords that make a call open, run or follow something more.
_REFUSED_KEYWORDS = frozenset(
    "opener dir_fd root_dir followlinks follow_symlinks recurse_symlinks include_hidden case_sensitive cfile dfile "
    "onerror onexc".split()
)


class Calls:
    def __init__(self, call: Call, heap: Heap, argv: Sequence[str], follows_libraries: bool) -> None:
        self.call: Call = call
        self.heap: Heap = heap
        self.files: Files = Files(call, heap)
        self.outside: Outside = Outside(self, follows_libraries)
        self.packages: Packages = Packages(self)
        self.environment: Environment = Environment(call, heap)
        self.unused: ast.expr | None = None  # the expression that is being read as a statement
        self._argv = argv

    def member(self, module: str, name: str) -> Value:
        dotted = f"{module}.{name}"
        self.environment.shows_secrets |= dotted == "os.environb"
        if dotted == "sys.argv":
            is_counted = WORDS not in "".join(self._argv)
            return self.heap.row(dotted, *map(one, self._argv)) if is_counted else DATA
        if dotted in ("sys.stdin", "sys.stdout", "sys.stderr"):
            return one(STREAM)
        if dotted in MODELS or dotted in library.MODULES or dotted in library.INERT or dotted in _TRACKED:
            return one(Ref(dotted))
        if dotted in library.PURE or (name == "__version__" and module in library.MODULES):
            return DATA
        if module in library.PURE and name in library.ATTRIBUTES:
            return DATA
        return self.outside.foreign(dotted, f"uses {dotted.removeprefix('builtins.')}")

    def attribute(self, owner: Atom, name: str) -> Value:
        if isinstance(owner, Ref):
            return self.member(owner.name, name)
        if isinstance(owner, (Own, OwnModule, Foreign)):
            return self.outside.attribute(owner, name)
        if isinstance(owner, Lent):
            return self.packages.attribute(owner, name)
        if (isinstance(owner, Spec) and name == "loader") or (owner, name) == (STREAM, "buffer"):
            return one(owner)
        if isinstance(owner, Handle) and name in ("name", "closed", "encoding"):
            return DATA
        if name == "truncate":
            self.files.handles.truncated_any()
            self.heap.refuse("truncates a file that cannot be told")  # it may be one that the shell has opened
        if isinstance(owner, PathObject) and name in ("parent", "name", "stem", "suffix"):
            return self.files.part(name, one(owner))
        if (isinstance(owner, PathObject) and name in ("parts", "suffixes")) or (owner, name) == (CLASS, "__name__"):
            return DATA
        if isinstance(owner, PathObject) and name == "path":  # an entry of `os.scandir` is tracked as a Path
            return combined(str, one(owner), holes=True)
        if isinstance(owner, PathObject) and name == "parents" and is_known(owner.text):
            return self.heap.row(owner, *(one(PathObject(str(path))) for path in PurePosixPath(owner.text).parents))
        if name == "__class__":
            return one(CLASS)
        if name not in library.ATTRIBUTES:
            return self.heap.refuse(f"uses the attribute {name}")
        return self.heap.release(one(owner))

    def invoke(self, callees: Value, arguments: Arguments) -> Value:
        return union(self._invoke(callee, arguments) for callee in callees)

    def _invoke(self, callee: Atom, arguments: Arguments) -> Value:
        if isinstance(callee, Function):
            return self._enter(callee, arguments)
        if isinstance(callee, (Own, OwnModule, Foreign)):
            return self.outside.invoke(callee, arguments)
        if isinstance(callee, Lent):
            return self.packages.invoke(callee, arguments)
        if isinstance(callee, Ref) and callee.name in MODELS:
            self._check_keywords(arguments)
            return MODELS[callee.name](self, arguments)
        # A pure function may give back what it was given, and a library's value must not pass for plain data.
        lent = LENT if has_lent(self.heap.contents(union(arguments.all))) else NOTHING
        return self.heap.release(one(callee), *arguments.all) | lent

    def _check_keywords(self, arguments: Arguments) -> None:
        for keyword in _REFUSED_KEYWORDS.intersection(arguments.named):
            self.heap.refuse(f"passes {keyword}")

    def _enter(self, function: Function, arguments: Arguments) -> Value:
        signature = function.node.args
        by_position = [argument.arg for argument in (*signature.posonlyargs, *signature.args)]
        self.heap.release(*arguments.positional[len(by_position) :])
        for name, value in (*zip(by_position, arguments.positional), *arguments.named.items()):
            self.heap.grow(function, name, value)
        if signature.kwarg or not set(arguments.named) <= set(parameters(function.node)):
            self.heap.release(*arguments.named.values())
        return self.heap.get(function, "return")

    def method(self, owner: Atom, name: str, arguments: Arguments) -> Value:
        result = None
        if isinstance(owner, PathObject):
            self._check_keywords(arguments)
            result = self._path_method(one(owner), name, arguments)
        elif isinstance(owner, Lent):
            result = self.packages.method(owner, name, arguments)
        elif isinstance(owner, Spec) and name == "exec_module":
            result = DATA  # it counted when the file was named
        elif isinstance(owner, Handle):
            result = self._file_method(owner, name, arguments)
        elif isinstance(owner, str):
            result = self._string_method(owner, name, arguments)
        elif isinstance(owner, Container) and owner.kind == "list":
            result = self._list_method(owner, name, arguments)
        elif isinstance(owner, Container) and owner.kind == "dict":
            result = self._dict_method(owner, name, arguments)
        return self.invoke(self.attribute(owner, name), arguments) if result is None else result

    def _file_method(self, handle: Handle, name: str, arguments: Arguments) -> Value | None:
        handles = self.files.handles
        if name in ("write", "writelines"):
            if handles.is_blank(arguments.get(0)):
                return DATA
            handles.wrote(one(handle), arguments.get(0))
        elif name == "truncate":
            handles.truncated(handle, to_a_size=bool(arguments.all))
        elif name == "seek":
            handles.sought(handle)
        elif name in ("read", "readline", "readlines"):
            handles.read_from(handle)
        elif name not in ("close", "flush", "tell"):
            return None
        return self.heap.release(*arguments.all)

    def _path_method(self, path: Value, name: str, arguments: Arguments) -> Value:
        files, listing = self.files, self.heap.listing
        if name == "touch" and not arguments.get(0, "mode", NOTHING):
            return files.touch(Kind.WRITE, path)
        if name in ("write_text", "write_bytes"):
            return files.write(path, arguments.get(0, "data"))
        if name in ("rename", "replace"):
            files.move(path, arguments.get(0, "target"))
        if name in _PATH_EFFECTS:
            return files.touch(_PATH_EFFECTS[name], path)
        methods: dict[str, Callable[[], Value]] = {
            "open": lambda: files.open(arguments.site, path, arguments.get(0, "mode", one("r"))),
            "mkdir": lambda: self.make_folder(path, arguments, 0),
            "iterdir": lambda: listing(arguments.site, files.children(path, one("*"))),
            "glob": lambda: listing(arguments.site, files.children(path, arguments.get(0, "pattern"))),
            "rglob": lambda: listing(
                arguments.site, files.children(path, files.join(one("**"), arguments.get(0, "pattern")))
            ),
            "joinpath": lambda: as_paths(files.join(path, *arguments.positional)),
            "resolve": lambda: as_paths(files.real(path)),
            "absolute": lambda: as_paths(combined(self.call.absolute, path, holes=True)),
            "expanduser": lambda: as_paths(files.expanded(path)),
            "with_suffix": lambda: renamed(path, arguments.get(0, "suffix"), keeps_stem=True),
            "with_name": lambda: renamed(path, arguments.get(0, "name"), keeps_stem=False),
            "relative_to": lambda: as_paths(DATA),
            "as_posix": lambda: combined(str, path, holes=True),
            **dict.fromkeys(("match", "is_absolute", "is_relative_to"), lambda: DATA),
        }
        return methods[name]() if name in methods else self.heap.refuse(f"uses Path.{name}")

    def make_folder(self, paths: Value, arguments: Arguments, mode_position: int) -> Value:
        if arguments.get(mode_position, "mode", NOTHING):
            self.heap.refuse("sets a folder's mode")
        return self.files.make_folder(paths)

    def _string_method(self, text: str, name: str, arguments: Arguments) -> Value | None:
        if name == "join":
            return self._join(text, arguments.get(0))
        if name == "format" and is_plain_template(text):
            return formatted(text, "{}", arguments.positional)
        texts = all(isinstance(atom, str) for value in arguments.all for atom in value) and not arguments.named
        count = len(arguments.positional)
        if texts and name in _STRING_METHODS and count in _ARITIES.get(name, (0, 1)):
            return combined(getattr(str, name), one(text), *arguments.positional)
        if texts and is_known(text) and (name, count) in (("split", 0), ("split", 1), ("splitlines", 0)):
            separators = [[text_of(atom)] for atom in arguments.get(0)] if count else [[]]
            if all(is_known(separator) and separator for given in separators for separator in given):
                pieces = (piece for given in separators for piece in getattr(text, name)(*given))
                return self.heap.sequence(arguments.site, list(map(one, pieces)))
        return None

    def _join(self, separator: str, lists: Value) -> Value:
        """Plain data, unless there is nothing to join. The first order of a list adds a guess at a command line."""
        containers = [atom for atom in lists if isinstance(atom, Container)]
        if len(containers) != 1 or len(lists) != 1:
            return DATA
        if not self.heap.items(lists):
            return one("")
        words = self.heap.in_order(containers[0]) if separator == " " else []
        return DATA | combined(lambda *texts: " ".join(texts), *words, holes=True) if words else DATA

    def _list_method(self, owner: Container, name: str, arguments: Arguments) -> Value | None:
        """Lists, sets and iterators alike."""
        heap = self.heap
        if name in ("append", "add", "insert"):
            heap.grow(owner, "items", union(arguments.positional[-1:]))
        elif name in ("extend", "update"):
            heap.grow(owner, "items", heap.items(union(arguments.positional)))
        elif name == "pop":
            return heap.get(owner, "items")
        elif name == "sort":
            self.rank(heap.get(owner, "items"), arguments)
        elif name in ("remove", "discard"):
            heap.release(*arguments.all)  # a KeyError carries it off
        elif name not in ("index", "count", "reverse", "clear"):
            return None
        return DATA

    def _dict_method(self, owner: Container, name: str, arguments: Arguments) -> Value | None:
        heap, site = self.heap, arguments.site
        keys, values = heap.get(owner, "items"), heap.get(owner, "values")
        if name == "get":
            return values | arguments.get(1)
        if name in ("keys", "values", "items"):
            return heap.listing(
                site, keys if name == "keys" else values if name == "values" else heap.row(site, keys, values)
            )
        return None

    def rank(self, items: Value, arguments: Arguments) -> Value:
        """Call the `key` of a sort on these items, and return them."""
        self.invoke(arguments.named.get("key", NOTHING), Arguments((arguments.site, "key"), [items], {}))
        return items
