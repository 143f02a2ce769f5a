"""What calls and attributes yield: the tracked parts of the library, and the methods of tracked values."""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from vannevar.commands.engine.call import Call
from vannevar.commands.languages.python import library
from vannevar.commands.languages.python.files import Files, renamed
from vannevar.commands.languages.python.texts import as_paths, combined, formatted, is_plain_template, text_of
from vannevar.commands.languages.python.values import (
    CLASS,
    DATA,
    NOTHING,
    Atom,
    Container,
    Function,
    Heap,
    PathObject,
    Ref,
    Value,
    one,
    parameters,
    union,
)
from vannevar.model.effects import Kind
from vannevar.shell.state import inherited
from vannevar.shell.values import SECRET, WORDS, is_found, is_known

_XML_TREE = "xml.etree.ElementTree.ElementTree()"
_HERE = one(".")
_STRING_METHODS = frozenset("strip lstrip rstrip lower upper replace removeprefix removesuffix".split())
# Keywords that make a call open, run or follow something more.
_REFUSED_KEYWORDS = frozenset(
    "opener dir_fd root_dir followlinks follow_symlinks recurse_symlinks include_hidden case_sensitive cfile dfile "
    "onerror onexc".split()
)


class Arguments(NamedTuple):
    site: Hashable
    positional: Sequence[Value]
    named: dict[str, Value]

    def get(self, position: int, name: str = "", default: Value = DATA) -> Value:
        return self.positional[position] if position < len(self.positional) else self.named.get(name, default)

    @property
    def all(self) -> list[Value]:
        return [*self.positional, *self.named.values()]


class Calls:
    def __init__(self, call: Call, heap: Heap, argv: Sequence[str]) -> None:
        self.call = call
        self.heap = heap
        self.files = Files(call, heap)
        self.reads_secrets = False
        self._argv = argv

    def member(self, module: str, name: str) -> Value:
        dotted = f"{module}.{name}"
        if dotted == "sys.argv":
            is_counted = WORDS not in "".join(self._argv)
            return self.heap.row(dotted, *map(one, self._argv)) if is_counted else DATA
        if dotted in _MODELS or dotted in library.MODULES or dotted in library.INERT or dotted == "os.environ":
            return one(Ref(dotted))
        if dotted in library.PURE or (name == "__version__" and module in library.MODULES):
            return DATA
        if module in library.PURE and name in library.ATTRIBUTES:
            return DATA
        return self.heap.refuse(f"uses {dotted.removeprefix('builtins.')}")

    def attribute(self, owner: Atom, name: str) -> Value:
        if isinstance(owner, Ref):
            return self.member(owner.name, name)
        if isinstance(owner, PathObject) and name in ("parent", "name", "stem", "suffix"):
            return self.files.part(name, one(owner))
        if (isinstance(owner, PathObject) and name in ("parts", "suffixes")) or (owner, name) == (CLASS, "__name__"):
            return DATA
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
        if isinstance(callee, Ref) and callee.name in _MODELS:
            self._check_keywords(arguments)
            return _MODELS[callee.name](self, arguments)
        return self.heap.release(one(callee), *arguments.all)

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
        elif isinstance(owner, str):
            result = self._string_method(owner, name, arguments)
        elif isinstance(owner, Container) and owner.kind == "list":
            result = self._list_method(owner, name, arguments)
        elif isinstance(owner, Container) and owner.kind == "dict":
            result = self._dict_method(owner, name, arguments)
        return self.invoke(self.attribute(owner, name), arguments) if result is None else result

    def _path_method(self, path: Value, name: str, arguments: Arguments) -> Value:
        files, listing = self.files, self.heap.listing
        if name == "touch" and not arguments.get(0, "mode", NOTHING):
            return files.touch(Kind.WRITE, path)
        if name == "write_text" and arguments.get(0, "data") == one(""):
            return files.touch(Kind.REPLACE, path)
        if name in _PATH_EFFECTS:
            return files.touch(_PATH_EFFECTS[name], path)
        methods: dict[str, Callable[[], Value]] = {
            "open": lambda: files.open(path, arguments.get(0, "mode", one("r"))),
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
            return DATA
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
                return self.heap.listing(arguments.site, frozenset(pieces))
        return None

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

    def variable(self, names: Value, default: Value = NOTHING) -> Value:
        """Look up the environment."""
        values = [default]
        for name in map(text_of, names):
            is_set = name in self.call.context.state.exported and name in self.call.context.state.variables
            texts = self.call.variable(name) if is_set else [inherited(name)[0][0]]
            self.reads_secrets |= SECRET in "".join(texts)
            values.append(combined(str, frozenset(texts), holes=True))
        return union(values)


Model = Callable[[Calls, Arguments], Value]


def _touches(kind: Kind, keyword: str) -> Model:
    return lambda calls, a: calls.files.touch(kind, a.get(0, keyword))


def _on_text(function: Callable[[str], str]) -> Model:
    return lambda calls, a: combined(function, a.get(0))


def _base_name(calls: Calls, arguments: Arguments) -> Value:
    paths = arguments.get(0)
    is_result = all(is_found(text_of(path)) for path in paths)
    return calls.files.part("name", paths) if is_result else combined(os.path.basename, paths)


def _splits(function: Callable[[str], tuple[str, str]]) -> Model:
    return lambda calls, a: calls.heap.row(
        a.site, combined(lambda path: function(path)[0], a.get(0)), combined(lambda path: function(path)[1], a.get(0))
    )


def _looks(calls: Calls, arguments: Arguments) -> Value:
    """A function that keeps nothing of its arguments, and calls none of them."""
    return DATA


def _collects(calls: Calls, arguments: Arguments) -> Value:
    items = calls.heap.items(arguments.get(0, default=NOTHING))
    return calls.heap.listing(arguments.site, calls.rank(items, arguments))


def _picks(calls: Calls, arguments: Arguments) -> Value:
    given = union(arguments.positional)
    items = calls.heap.items(given) if len(arguments.positional) == 1 else given
    return calls.rank(items, arguments) | arguments.named.get("default", NOTHING)


def _zips(calls: Calls, site: Hashable, *iterables: Value) -> Value:
    return calls.heap.listing(site, calls.heap.row(site, *map(calls.heap.items, iterables)))


def _maps(calls: Calls, arguments: Arguments) -> Value:
    function, *iterables = arguments.positional or [NOTHING]
    items = [calls.heap.items(iterable) for iterable in iterables]
    return calls.heap.listing(arguments.site, calls.invoke(function, Arguments((arguments.site, "each"), items, {})))


def _filters(calls: Calls, arguments: Arguments) -> Value:
    _maps(calls, arguments._replace(site=(arguments.site, "test")))
    return calls.heap.listing(arguments.site, calls.heap.items(arguments.get(1)))


def _open(calls: Calls, arguments: Arguments) -> Value:
    if len(arguments.positional) > 6:
        calls.heap.refuse("passes opener")
    return calls.files.open(arguments.get(0, "file"), arguments.get(1, "mode", one("r")))


def _dumps(calls: Calls, arguments: Arguments) -> Value:
    only_looks = "cls" not in arguments.named and arguments.named.get("default", NOTHING) <= one(Ref("builtins.str"))
    return DATA if only_looks else calls.heap.release(*arguments.all)


def _parse(calls: Calls, arguments: Arguments) -> Value:
    if name := arguments.get(1, "filename", NOTHING):  # a syntax error shows a line of that file
        calls.files.touch(Kind.READ, name)
    return DATA


def _load_yaml(calls: Calls, arguments: Arguments) -> Value:
    if not all(isinstance(atom, Ref) and atom.name in library.SAFE_LOADERS for atom in arguments.get(1, "Loader")):
        calls.heap.refuse("loads YAML that may construct any object")
    return calls.heap.release(arguments.get(0, "stream"))


def _parse_xml(calls: Calls, arguments: Arguments) -> Value:
    """The tree is tracked because, unlike its elements, it can write a file."""
    calls.files.touch(Kind.READ, arguments.get(0, "source"))
    return one(Ref(_XML_TREE))


def _get_attribute(calls: Calls, arguments: Arguments) -> Value:
    found = (calls.attribute(owner, text_of(name)) for owner in arguments.get(0) for name in arguments.get(1))
    return calls.heap.release(union(found), arguments.get(2))


def _only(count: int, model: Model) -> Model:
    """A model that holds for this many positional arguments at most."""
    return lambda calls, a: (
        model(calls, a) if len(a.positional) <= count else calls.heap.refuse("passes too many arguments")
    )


_ARITIES = {"replace": (2,), "lower": (0,), "upper": (0,), "removeprefix": (1,), "removesuffix": (1,)}
_PATH_EFFECTS = {
    **dict.fromkeys(("read_text", "read_bytes"), Kind.READ),
    **dict.fromkeys(("write_text", "write_bytes"), Kind.WRITE),
    **dict.fromkeys(("exists", "is_file", "is_dir", "is_symlink", "stat", "lstat"), Kind.LIST),
    "unlink": Kind.DELETE,
}
_MODELS: dict[str, Model] = {
    **{f"builtins.{name}": _looks for name in ("print", "len", "repr", "isinstance", "hasattr", "bool", "any", "all")},
    **{f"builtins.{name}": _collects for name in ("list", "tuple", "set", "frozenset", "sorted", "reversed")},
    "builtins.map": _maps,
    "builtins.filter": _filters,
    "builtins.min": _picks,
    "builtins.max": _picks,
    "builtins.next": lambda calls, a: calls.heap.items(a.get(0)) | a.get(1, default=NOTHING),
    "builtins.enumerate": lambda calls, a: _zips(calls, a.site, DATA, a.get(0, "iterable")),
    "builtins.zip": lambda calls, a: _zips(calls, a.site, *a.positional),
    "builtins.str": lambda calls, a: combined(str, a.get(0), holes=True) if len(a.all) == 1 else DATA,
    "builtins.type": _only(1, lambda calls, a: one(CLASS)),
    "builtins.open": _open,
    **dict.fromkeys(("io.open", "codecs.open", "gzip.open"), _open),
    "json.dump": _dumps,
    "json.dumps": _dumps,
    "ast.parse": _parse,
    "builtins.compile": _parse,  # nothing that is listed can run its result
    "builtins.dir": _looks,
    "builtins.getattr": _get_attribute,
    "yaml.load": _load_yaml,
    "xml.etree.ElementTree.parse": _parse_xml,
    **{f"{_XML_TREE}.{name}": _looks for name in ("getroot", "find", "findall", "findtext", "iter")},
    **{
        f"shutil.{name}": lambda calls, a: calls.files.copy(a.get(0, "src"), a.get(1, "dst"))
        for name in ("copy", "copy2", "copyfile")
    },
    "py_compile.compile": _only(1, _touches(Kind.READ, "file")),
    "glob.glob": lambda calls, a: calls.heap.listing(a.site, calls.files.glob(a.get(0, "pathname"), hidden=False)),
    "os.listdir": lambda calls, a: calls.heap.listing(a.site, calls.files.names(a.get(0, "path", _HERE))),
    "os.walk": _only(2, lambda calls, a: calls.files.walk(a.site, a.get(0, "top"))),
    "os.getcwd": lambda calls, a: calls.files.real(_HERE),
    "os.getenv": lambda calls, a: calls.variable(a.get(0, "key"), a.get(1, "default")),
    "os.environ.get": lambda calls, a: calls.variable(a.get(0, "key"), a.get(1, "default")),
    "os.makedirs": lambda calls, a: calls.make_folder(a.get(0, "name"), a, 1),
    "os.mkdir": lambda calls, a: calls.make_folder(a.get(0, "path"), a, 1),
    "os.stat": _touches(Kind.LIST, "path"),
    **dict.fromkeys(("os.remove", "os.unlink", "shutil.rmtree"), _only(2, _touches(Kind.DELETE, "path"))),
    **{
        f"os.path.{name}": _touches(Kind.LIST, "path")
        for name in ("exists", "lexists", "isfile", "isdir", "islink", "getsize", "getmtime", "getctime")
    },
    "os.path.join": lambda calls, a: calls.files.join(*a.positional),
    "os.path.abspath": lambda calls, a: calls.files.absolute(a.get(0, "path")),
    "os.path.realpath": lambda calls, a: calls.files.real(a.get(0, "path")),
    "os.path.expanduser": lambda calls, a: calls.files.expanded(a.get(0, "path")),
    "os.path.basename": _base_name,
    "os.path.dirname": _on_text(os.path.dirname),
    "os.path.normpath": _on_text(os.path.normpath),
    "os.path.split": _splits(os.path.split),
    "os.path.splitext": _splits(os.path.splitext),
    "pathlib.Path": lambda calls, a: as_paths(calls.files.join(*a.positional)),
    "pathlib.Path.cwd": lambda calls, a: as_paths(calls.files.real(_HERE)),
    "pathlib.Path.home": lambda calls, a: as_paths(one(calls.call.host.home)),
}
_MODELS["glob.iglob"] = _MODELS["glob.glob"]
