"""What each tracked function of Python's library does and yields."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING

from vannevar.commands.languages.python import library, loading
from vannevar.commands.languages.python.texts import as_paths, combined, text_of
from vannevar.commands.languages.python.values import (
    CLASS,
    DATA,
    NOTHING,
    STREAM,
    Arguments,
    Foreign,
    Lent,
    Own,
    OwnModule,
    Ref,
    Value,
    has_lent,
    one,
    union,
)
from vannevar.model.effects import Kind
from vannevar.shell.values import is_found

if TYPE_CHECKING:
    from vannevar.commands.languages.python.calls import Calls

_XML_TREE = "xml.etree.ElementTree.ElementTree()"
_HERE = one(".")
_INSPECTIONS = """getdoc getsource getsourcelines getfile getsourcefile isclass isfunction ismethod ismodule
    iscoroutinefunction""".split()

Model = Callable[["Calls", Arguments], Value]


def _touches(kind: Kind, keyword: str) -> Model:
    return lambda calls, a: calls.files.touch(kind, a.get(0, keyword))


def _on_text(function: Callable[[str], str]) -> Model:
    return lambda calls, a: combined(function, a.get(0))


def _base_name(calls: Calls, arguments: Arguments) -> Value:
    paths = arguments.get(0)
    is_result = all(is_found(text_of(path)) for path in paths)
    return calls.files.part("name", paths) if is_result else combined(os.path.basename, paths)


def _folder_name(calls: Calls, arguments: Arguments) -> Value:
    paths = arguments.get(0)
    is_result = all(is_found(text_of(path)) for path in paths)
    return (
        combined(str, calls.files.part("parent", paths), holes=True) if is_result else combined(os.path.dirname, paths)
    )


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
    return calls.files.open(arguments.site, arguments.get(0, "file"), arguments.get(1, "mode", one("r")))


def _text(calls: Calls, arguments: Arguments) -> Value:
    if not arguments.all:
        return one("")
    return combined(str, arguments.get(0), holes=True) if len(arguments.all) == 1 else DATA


def _prints(calls: Calls, arguments: Arguments) -> Value:
    content = frozenset(map(text_of, union(arguments.positional)))
    calls.files.handles.wrote(arguments.named.get("file", NOTHING), content)
    return DATA


def _splits_words(calls: Calls, arguments: Arguments) -> Value:
    """The words are plain data, but are kept in order for guessing at a command line."""
    texts = [atom for atom in arguments.get(0, "s") if isinstance(atom, str)]
    pieces = re.findall(r"""(?:"[^"]*"|'[^']*'|\S)+""", min(texts, default=""))
    words = [DATA | one(piece.strip("'\"")) for piece in pieces]
    return calls.heap.sequence(arguments.site, words) | calls.heap.release(*arguments.all)


def _dumps(calls: Calls, arguments: Arguments) -> Value:
    calls.files.handles.wrote(arguments.get(1, "fp"), DATA)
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
    if has_lent(arguments.get(0)) and not all(text_of(name).isidentifier() for name in arguments.get(1)):
        calls.heap.refuse("takes an attribute whose name is known only at run time")
    found = (calls.attribute(owner, text_of(name)) for owner in arguments.get(0) for name in arguments.get(1))
    value = union(found)
    calls.heap.release(value, arguments.get(2))
    return DATA | frozenset(atom for atom in value if isinstance(atom, (Foreign, Own, OwnModule, Lent)))


def _set_default(calls: Calls, arguments: Arguments) -> Value:
    names = arguments.get(0, "key")
    calls.environment.set(names, arguments.get(1, "value"))
    return DATA if arguments.site is calls.unused else calls.environment.get(names)


def _in_memory(calls: Calls, arguments: Arguments) -> Value:
    calls.heap.release(*arguments.all)
    return one(STREAM)


def _partial(calls: Calls, arguments: Arguments) -> Value:
    if has_lent(arguments.get(0)):
        calls.heap.refuse("calls a library's function where its arguments cannot be followed")
    return calls.heap.release(*arguments.all)


def _sets_up_logging(calls: Calls, arguments: Arguments) -> Value:
    if not set(arguments.named) <= {"level", "stream"}:  # a format's fields may follow attributes
        calls.heap.refuse("sets up logging in a way that cannot be followed")
    return calls.heap.release(*arguments.all)


def _only(count: int, model: Model) -> Model:
    """A model that holds for this many positional arguments at most."""
    return lambda calls, a: (
        model(calls, a) if len(a.positional) <= count else calls.heap.refuse("passes too many arguments")
    )


MODELS: dict[str, Model] = {
    **{f"builtins.{name}": _looks for name in ("len", "repr", "isinstance", "hasattr", "bool", "any", "all")},
    **{f"builtins.{name}": _collects for name in ("list", "tuple", "set", "frozenset", "sorted", "reversed")},
    "builtins.print": _prints,
    "shlex.split": _splits_words,
    "sys.path.insert": lambda calls, a: calls.outside.search_in(a.get(1)),
    "sys.path.append": lambda calls, a: calls.outside.search_in(a.get(0)),
    "asyncio.run": _only(1, lambda calls, a: a.get(0)),
    "asyncio.wait_for": lambda calls, a: a.get(0, "fut"),
    "asyncio.gather": lambda calls, a: calls.heap.listing(a.site, union(a.all)),
    **{
        name: lambda calls, a: calls.heap.release(*a.all) | one(Own("object"))
        for name in ("asyncio.sleep", "dataclasses.asdict", "dataclasses.fields")
    },
    "inspect.signature": lambda calls, a: one(Own("object")),
    **{f"inspect.{name}": _looks for name in _INSPECTIONS},
    "builtins.__import__": loading.import_package,
    "importlib.import_module": loading.import_module,
    "importlib.util.find_spec": loading.find_spec,
    "importlib.util.spec_from_file_location": loading.spec_from_file,
    "importlib.util.module_from_spec": loading.module_from_spec,
    "functools.partial": _partial,
    "logging.basicConfig": _sets_up_logging,
    **dict.fromkeys(("io.StringIO", "io.BytesIO"), _in_memory),
    "builtins.map": _maps,
    "builtins.filter": _filters,
    "builtins.min": _picks,
    "builtins.max": _picks,
    "builtins.next": lambda calls, a: calls.heap.items(a.get(0)) | a.get(1, default=NOTHING),
    "builtins.enumerate": lambda calls, a: _zips(calls, a.site, DATA, a.get(0, "iterable")),
    "builtins.zip": lambda calls, a: _zips(calls, a.site, *a.positional),
    "builtins.str": _text,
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
    "os.scandir": lambda calls, a: calls.heap.listing(a.site, calls.files.children(a.get(0, "path", _HERE), one("*"))),
    "os.walk": _only(2, lambda calls, a: calls.files.walk(a.site, a.get(0, "top"))),
    "os.getcwd": lambda calls, a: calls.files.real(_HERE),
    "os.environ.setdefault": _set_default,
    "os.environ.update": lambda calls, a: calls.environment.update(a),
    "os.getenv": lambda calls, a: calls.environment.get(a.get(0, "key"), a.get(1, "default")),
    "os.environ.get": lambda calls, a: calls.environment.get(a.get(0, "key"), a.get(1, "default")),
    "os.makedirs": lambda calls, a: calls.make_folder(a.get(0, "name"), a, 1),
    "os.mkdir": lambda calls, a: calls.make_folder(a.get(0, "path"), a, 1),
    **dict.fromkeys(("os.stat", "os.lstat", "os.access", "os.readlink"), _touches(Kind.LIST, "path")),
    **dict.fromkeys(("os.remove", "os.unlink"), _only(2, _touches(Kind.DELETE, "path"))),
    "shutil.rmtree": _only(2, lambda calls, a: calls.files.delete(a.get(0, "path"), is_tree=True)),
    **{
        f"os.path.{name}": _touches(Kind.LIST, "path")
        for name in ("exists", "lexists", "isfile", "isdir", "islink", "getsize", "getmtime", "getctime")
    },
    "os.path.join": lambda calls, a: calls.files.join(*a.positional),
    "os.path.abspath": lambda calls, a: calls.files.absolute(a.get(0, "path")),
    "os.path.realpath": lambda calls, a: calls.files.real(a.get(0, "path")),
    "os.path.expanduser": lambda calls, a: calls.files.expanded(a.get(0, "path")),
    "os.path.basename": _base_name,
    "os.path.dirname": _folder_name,
    "os.path.normpath": _on_text(os.path.normpath),
    "os.path.split": _splits(os.path.split),
    "os.path.splitext": _splits(os.path.splitext),
    "pathlib.Path": lambda calls, a: as_paths(calls.files.join(*a.positional)),
    "pathlib.Path.cwd": lambda calls, a: as_paths(calls.files.real(_HERE)),
    "pathlib.Path.home": lambda calls, a: as_paths(one(calls.call.host.home)),
}
MODELS["glob.iglob"] = MODELS["glob.glob"]
