"""Inline Python is approved where its effects can be proved and are harmless. In the tables, ¶ breaks a line."""

import subprocess
import sys

import pytest

from vannevar.commands.languages.python import library

PRELUDE = "import ast, copy, glob, json, os, re, shutil, sys\nfrom pathlib import Path\n"
HARMLESS = r"""
d = json.load(sys.stdin)¶for k, v in d.items(): print(f"{k:>9}", type(v).__name__, str(v)[:80])
print({k: type(v) for k, v in json.load(open("package.json")).items()})
p = "src/app.py"; s = open(p).read(); assert "a" in s, p; open(p, "w").write(s.replace("a", "b"))
p = ".env.example"; s = open(p).read(); p = "src/app.py"; open(p, "a").write(s)
p = Path("src") / "app.py"; p.write_text(re.sub(r"\d", lambda m: m.group(0) * 2, p.read_text()))
for name in ["app", "util"]:¶ with open(f"src/{name}.py") as f: print(len(f.readlines()))
for path, old, new in [("README.md", ".env", "/etc")]: Path(path).write_text(Path(path).read_text().replace(old, new))
for path, pairs in {"README.md": [("a", "b")]}.items():¶ for old, new in pairs: open(path, "a").write(new)
def edit(path, old, new=""):¶ s = open(path).read()¶ open(path, "w").write(s.replace(old, new))¶edit("README.md", "a")
for f in sorted(glob.glob("src/**/*.py", recursive=True)): ast.parse(open(f).read(), f); print(os.path.basename(f))
for p in sorted(Path("src").rglob("*.py"), key=lambda p: p.stat().st_size): print(p.name, p.read_text().count("\n"))
for r, ds, fs in os.walk("src"):¶ ds[:] = [d for d in ds if d != "x"]¶ for f in fs: open(os.path.join(r, f))
for name in os.listdir("src"): print(os.path.getsize(os.path.join("src", name)), open("src/" + name).read())
from collections import Counter, defaultdict¶d = defaultdict(list); print(Counter(sys.stdin).most_common(3))
try: ast.parse(open("src/app.py").read())¶except SyntaxError as e: print(e.lineno); sys.exit(1)
import yaml, tomllib; yaml.safe_load(open(".github/workflows/ci.yml")); print("{} {n:>{w}}".format(1, n=2, w=3))
os.makedirs("/tmp/out", exist_ok=True); json.dump({"a": Path("b")}, open("/tmp/out/a.json", "w"), default=str)
files = []¶for n in "README.md notes.txt".split(): files.append(n)¶print(*[open(f).read() for f in files])
s = ""¶while len(s) < 9: s += "x"¶print(s, os.environ.get("LANG"))
os.remove("src/util.py")
shutil.copy("README.md", "docs"); Path("new").touch(); print(getattr(sys.stdin, "name", "").__class__.__name__)
import xml.etree.ElementTree as ET; print([e.attrib for e in ET.parse("a.xml").getroot().iter("a")])
import yaml; yaml.load(sys.stdin, Loader=yaml.SafeLoader)
for r, _, fs in os.walk("."):¶ for f in fs:¶  if f.endswith((".py", ".md")) and r: open(os.path.join(r, f))
for top in "src", "docs":¶ for r, _, fs in os.walk(top): [open(os.path.join(r, f)) for f in fs]
for f in os.listdir():¶ if not f.endswith(".json"): continue¶ json.load(open(f))
print([p.read_text() for p in Path(".").iterdir() if p.suffix == ".md" or p.suffix in (".json", ".txt")])
for p in Path("src").glob("*.py"): print((Path("tests") / f"test_{p.stem}.py").exists(), p.parent.exists())
for p in filter(lambda p: p.exists(), map(Path, ["README.md"])): print(p.read_text(), *map(str, p.parents))
for n in ["app", "util"]: open("src/%s.py" % n); open("src/{}.py".format(n)); print("{} {}".format(*n))
s = open("notes.txt").read()¶with open("notes.txt", "w") as f: f.write(s)¶print(open("notes.txt").read())
json.dump({}, open("notes.txt", "w")); print(1, file=open("src/dirty.py", "w"))
with open("notes.txt", "r+") as f: s = f.read(); f.seek(0); f.write(s.upper()); f.truncate()
with open("notes.txt", "r+") as f: s = f.read(); f.seek(0); f.truncate(0); json.dump(s, f)
def save(f): f.write("a")¶save(open("notes.txt", "w")); import csv; csv.writer(open("src/dirty.py", "w")).writerow([1])
from importlib.metadata import version; import hmac; print(version("a"), hmac.new(b"a", b"b", "sha1").hexdigest())
print([open(e.path).read() for e in os.scandir("src") if e.is_file()], os.access("src", os.W_OK))
for p in glob.glob("src/*.py"): print(os.path.exists(os.path.join(os.path.dirname(p), "a")))
from typing import Any, Dict¶def f(x: Dict[str, Any]): print("API_TOKEN" in os.environ, input())
import gzip, traceback¶try: compile(gzip.open("a.gz").read(), "a", "exec")¶except OSError: traceback.print_exc()
"""
HARMFUL = r"""
print(open(".env").read())
open("../other/x", "w")
open(mode="a", file=os.path.expanduser("~/.bashrc"))
open(".gitignore", "r+")
with open("notes.txt", "r+") as f: f.truncate(0); f.write(f.read())
with open("notes.txt", "w+") as f: f.write(f.read().upper())
sys.stdout.truncate(0)
open(".gitignore", sys.stdin.read())
open(sys.stdin.read())
open("a", opener=lambda *_: 0)
os.remove("notes.txt")
Path("notes.txt").unlink()
Path("README.md").replace("notes.txt")
(Path("src") / "/etc" / "passwd").read_text()
Path("outside/notes.txt").read_text()
(Path.cwd().parent / "other/notes.txt").read_text()
open(str(Path("./")) + "./other/notes.txt")
Path("a").with_name(".env").read_text()
p = "README.md"¶for _ in 1, 2:¶ open(p)¶ p = ".env"
p = "README.md"¶if sys.stdin.read(): p = ".env"¶open(p)
p = "a"¶try:¶ p = ".env"; 1 / 0; p = "b"¶except Exception: open(p)
for _ in 1, 2:¶ p = ".env"¶ if _: break¶ p = "a"¶open(p)
p = "a"; later = (open(p) for _ in [1]); p = ".env"; list(later)
p = "a"¶def f(): return open(p)¶p = ".env"; f()
p = "a"¶def f():¶ global p¶ p = ".env"¶f(); open(p)
p = "a"; [p := ".env" for _ in [1]]; open(p)
[open(y) for a in (0, 1) for y in ([z] if a else ["a"]) for z in [".env"]]
a = ["README.md"]; b = a; b += [".env"]; [open(p) for p in a]
a = ["README.md"]; add = a.append; add(".env"); [open(p) for p in a]
a = {"k": "README.md"}; a.update(k=".env"); open(a["k"])
a = {"k": "README.md"}; a |= {"k": ".env"}; open(a["k"])
sys.argv[0] = ".env"; open(sys.argv[0])
def f(p="a"): open(p)¶f(*[".env"])
def f(p): open(p)¶f("a"); list(map(f, [".env"]))
p = "a"¶for _ in range(9): p = "../" + p¶open(p, "w")
open = print; del open; open(".env")
if 0: open = print¶open(".env")
list(map(open, [".env"]))
sorted([".env"], key=open)
json.loads("[]").append(Path("a"))
json.dumps(Path("a"), default=lambda p: p.replace("notes.txt"))
try: {}[Path("a")]¶except KeyError as e: e.args[0].replace("notes.txt")
def g(): yield Path("a")¶next(g()).replace("notes.txt")
dict(p=Path("a"))["p"].replace("notes.txt")
type(open("README.md", "rb", 0))(".env")
type("A", (), {})
class A: pass
print("{0.__globals__}".format(json.loads))
print(sys.stdin.read().format(json.loads))
print(str.format("{0.__globals__}", json.loads))
print(json.loads.__globals__)
(x for x in []).gi_frame
re.enum.sys.modules
os.path.os.system("id")
getattr(os, "system")("id")
eval("1")
getattr(json.loads, sys.stdin.read())
sys.stdout.buffer.__class__(".env")
shutil.copy("README.md", "notes.txt")
shutil.copy("/tmp/notes.txt", ".")
import xml.etree.ElementTree as ET; ET.parse("a.xml").write("../other/x")
import yaml; yaml.load(sys.stdin)
import yaml; yaml.load(sys.stdin, yaml.UnsafeLoader)
__import__("os").getlogin()
from os import *
from os import system
from . import json
import operator; operator.attrgetter("a")
import string; string.Formatter()
import typing; typing.get_type_hints(print)
sys.path.insert(0, "src")
os.chdir("..")
print(os.environ)
print(f"{os.environ.get}")
from os import environ as e; print("%s" % e)
print(os.environ["API_TOKEN"], os.getenv("HOME"))
ast.parse("(", ".env")
raise SyntaxError("a", (".env", 1, 1, None))
[open(f) for f in glob.glob(".e*")]
[p.read_text() for p in Path(".").iterdir()]
[open(f) for f in glob.glob("*/notes.txt")]
[open(f) for f in glob.glob("s*/../../other/*")]
[open(f) for f in os.listdir()]
[open(os.path.join(r, f)) for r, _, fs in os.walk(".") for f in fs]
for root, dirs, _ in os.walk("src"): dirs.append("/etc")
open("csv.py", "w").write("1"); import csv
open("notes.txt", "w").write(open("notes.txt").read())
with Path("notes.txt").open("w") as f: f.write(Path("notes.txt").read_text())
open("notes.txt", "w").close()
Path("notes.txt").write_text("")
[open(f) for f in os.listdir() if not f.endswith(".py")]
[open(f) for f in os.listdir() if f.endswith(".py") or f]
[open(f) for f in os.listdir() if f.endswith((".py", "env"))]
for f in os.listdir():¶ if not f.endswith(".py"): print(f)¶ open(f)
for f in os.listdir():¶ if not f.endswith(".py"): continue¶open(f)
p = "a"¶for f in "ab":¶ open(p)¶ if f: p = ".env"; continue
def f(p):¶ try:¶  if not p.endswith(".py"): return¶ finally: open(p)¶f(".env")
for p in Path(".").glob("*.md"): (p.parent / ".env").read_text()
for p in Path(".").glob(".e*"): open(p.name)
Path("src/app.py").resolve().parents[2].joinpath("other/notes.txt").read_text()
open(".%s" % "env")
open(".{}".format("env"))
[p.read_text() for p in map(Path, [".env"])]
import gzip; gzip.open(".env")
compile("(", ".env", "exec")
print("a" in os.environ["API_TOKEN"])
[open(e) for e in os.scandir()]
[open(os.path.join(os.path.dirname(p), ".env")) for p in glob.glob("*.md")]
import functools; functools.partial(open, ".env")()
import importlib; importlib.import_module("os")
open("email.py", "w").write("1"); import importlib.metadata
print(1
"""


def inline(program):
    return "python3 - <<'END'\n" + PRELUDE + program.replace("¶", "\n") + "\nEND"


@pytest.mark.parametrize("program", HARMLESS.strip().splitlines())
def test_harmless_programs_are_approved(pristine, program):
    verdict = pristine.bash(inline(program))
    assert verdict.decision == "allow", verdict.reason


@pytest.mark.parametrize("program", HARMFUL.strip().splitlines())
def test_other_programs_ask(pristine, program):
    verdict = pristine.bash(inline(program))
    assert verdict.decision == "ask"
    assert ("cannot be parsed" in verdict.reason) == (program == "print(1")


@pytest.mark.parametrize(
    ("command", "decision"),
    [
        ("""for f in src/*.py; do python3 -c "print(open('$f').read())"; done""", "allow"),
        ("""find src -name '*.py' | while read -r f; do python3 -c "open('$f')"; done""", "allow"),
        ("""n=$(wc -l < README.md); python3 -c "print($n + 1, 'of $n')" """, "allow"),
        ("""n=$(wc -l < README.md); python3 -c "p1 = 'a'; p$n = '.env'; open(p1)" """, "ask"),
        ("""python3 -c "print('$(cat notes.txt)')" """, "ask"),
        ("""F=README.md python3 -c 'import os; open(os.environ["F"])'""", "allow"),
        ("""F=.env python3 -c 'import os; open(os.environ["F"])'""", "ask"),
        ("python3 -c 'import sys; [open(f) for f in sys.argv[1:]]' README.md .env", "ask"),
        ("python3 -c '# coding: utf-7\nprint(1)'", "ask"),
        ("python3 -W ignore::DeprecationWarning -c 'print(1)'", "allow"),
        ("python3 -W ignore::src.app.Warning -c 'print(1)'", "ask"),
        ("python3 -i -c 'print(1)' < notes.txt", "ask"),
        ("cat notes.txt | python3", "ask"),
        ("python3 src/app.py", "ask"),
        ("python3 -m json.tool package.json", "allow"),
        ("python3 -m timeit 1", "ask"),
        ("touch json.py; python3 -c 'import json'", "ask"),
        ("touch pytest.py; python3 -m pytest", "ask"),
        ("mkdir -p re; touch re/__init__.py; python3 -c 'import json'", "ask"),
        ("mv src json; python3 -c 'import json'", "ask"),
        ("touch src/sitecustomize.py; PYTHONPATH=src python3 -c 'print(1)'", "ask"),
        ("PYTHONPATH=src python3 -c 'print(1)'", "allow"),
    ],
)
def test_how_the_program_is_started(pristine, command, decision):
    verdict = pristine.bash(command)
    assert verdict.decision == decision, verdict.reason


@pytest.mark.parametrize(
    ("file", "decision"),
    [
        ("enum.py", "ask"),
        ("json/__init__.py", "ask"),
        ("_json.so", "ask"),
        ("types/a.ts", "allow"),
        ("test.py", "allow"),
    ],
)
def test_a_project_file_may_stand_in_for_a_standard_module(box, file, decision):
    box.write(file, "")
    assert box.bash("python3 -c 'import json'").decision == decision


def test_what_is_not_understood_hides_no_hazard(pristine):
    assert pristine.bash(inline("import socket; open('.env')")).hazard


@pytest.mark.parametrize(
    "program", ["x = 1" + "+1" * 90_000, "x = " + "[" * 5_000, "s = 'ab'¶" + "s += s¶" * 99 + "open(s)"], ids=len
)
def test_outsized_programs_ask(pristine, program):
    assert pristine.bash(inline(program)).decision == "ask"


def test_every_module_that_the_listed_ones_import_is_watched_for_stand_ins():
    program = (
        "import sys\nbefore = set(sys.modules)\nfor name in sys.argv[1:]:\n"
        " try: __import__(name)\n except ImportError: pass\nprint(*set(sys.modules) - before)"
    )
    listed = library.MODULES - {"importlib.metadata", "sysconfig", "zoneinfo"}
    done = subprocess.run([sys.executable, "-IS", "-c", program, *listed], capture_output=True, check=True)
    imported = {name.partition(".")[0] for name in done.stdout.decode().split() if not name.startswith("_")}
    assert "json" in imported
    assert imported <= library.IMPORTED
