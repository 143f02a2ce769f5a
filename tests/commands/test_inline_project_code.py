"""Inline code that only loads and calls the project's own counts as running the project, and no other code does."""

import pytest

from support.outcomes import outcome
from support.programs import programs
from support.sandbox import Sandbox

FILES = {
    "src/shop/__init__.py": "from .cart import Cart\nfrom subprocess import *\n",
    "src/shop/cart.py": """\
import os, subprocess as sp
from functools import partial
from pathlib import Path
from shutil import rmtree as tidy
from shop.prices import Price
start = os.system
later = partial(sp.call)
ROOT = Path(".")
class Cart:
    def __init__(self):
        self.lines, self.tool = [], None
        self.owner = "a"
        self.machine = os
    async def total(self): return Price()
def drop_tables(): pass
""",
    "src/shop/prices.py": "class Price:\n    cents: int\n",
    "src/subprocess.py": "def run(a): pass\n",
    "scripts/report.py": "def main(): pass\n",
    "redis/notes.txt": "",
    ".venv/lib/site-packages/other.py": "def f(): pass\n",
    "lib/cart.js": "",
    "shop/boot.rb": "",
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    box = Sandbox.create(tmp_path_factory.mktemp("project"))
    for path, text in FILES.items():
        box.write(path, text)
    return box


@programs(r"""
py import shop
py from shop import Cart; c = Cart(); print(c.owner.upper(), Cart.__name__)
py import shop.cart, json; print(json.dumps(shop.cart.Cart(**{"a": 1}).owner))
py import asyncio¶from shop import Cart¶async def f(): return [p.cents for p in await Cart().total()]¶asyncio.run(f())
py from scripts import report; import inspect; print(inspect.signature(report.main), report.main())
py import sys; sys.path.insert(0, "scripts"); from report import main; main()
py import src.app
js const { total } = require("./lib/cart"); for (const [k, v] of Object.entries(total(2))) console.log(`${k}`, v[0] / 2)
js import { Cart } from "./lib/cart.js"; console.log(new Cart({ size: 1 }).lines.map((line) => line.name))
js import("./lib/cart.js").then(m => console.log(m.total))
rb require_relative "shop/boot"; Shop::Cart.where(size: 1).each { |c| puts "#{c.id}" }; p Shop.all.map(&:name)
""")
def test_the_projects_own_code(project, command):
    assert outcome(project, command) == "run-project"
    assert project.bash(command, settings={"allowEffects": ["run-project"]}).decision == "allow"


@programs(r"""
py import shop, os; os.system("id")
py import shop, subprocess; subprocess.run(["frob"])
py import shop, requests; requests.get("https://example.com")
py import shop, redis; redis.Redis()
py import shop, importlib; importlib.import_module("os")
py import shop; eval("1")
py import shop; shop.run(["id"])
py import shop.cart as c; c.os.system("id")
py import shop.cart as c; c.os.remove("README.md"); c.sp.run(["id"])
py from shop.cart import tidy; tidy("build")
py from shop.cart import start; start("id")
py from shop.cart import later; later("id")
py from shop.cart import ROOT; (ROOT / "notes.txt").unlink()
py from shop.cart import ROOT; (ROOT / "a").replace("notes.txt")
py from shop.cart import drop_tables; drop_tables()
py from shop.cart import *
py from shop import Cart; Cart().machine.system("id")
py from shop import Cart; Cart.total.__globals__
py from shop import Cart; Cart(open)
py from shop import Cart; Cart(".env")
py from shop import Cart; getattr(Cart, input())
py import sys; sys.path.append(".venv/lib/site-packages"); import other
py import sys; sys.path.append("../other"); import shop
py open("scripts/report.py", "w").write("a"); import missing
py import asyncio, shop; asyncio.create_subprocess_shell("id")
js require("./lib/cart"); require("fs")
js require("./lib/cart"); require("./node_modules/x")
js require("./lib/cart"); require("../other/a")
js require("./lib/cart").fs.rmSync("build")
js const { execSync: f } = require("./lib/cart"); f("id")
js require("./lib/cart").constructor.constructor("1")()
js const k = "a"; require("./lib/cart")[k]
js require("./lib/cart"); fetch("https://example.com")
js require("./lib/cart"); `${eval("1")}`
js require("./lib/cart").dropTables()
js require("./lib/cart"); unknownGlobal()
rb require_relative "shop/boot"; system "id"
rb require_relative "shop/boot"; "#{`id`}"
rb require_relative "shop/boot"; File.read("a" + "b")
rb require_relative "shop/boot"; Shop.send(:a)
rb require_relative "shop/boot"; Shop::Cart.delete_all
rb require_relative "shop/boot"; Redis.new
rb require_relative "shop/boot"; require "socket"
""")
def test_code_that_can_do_anything_else(project, command):
    assert project.bash(command, settings={"allowEffects": ["run-project"]}).decision == "ask"


@programs(r"""
py import numpy; print(numpy.__version__)
py import rich.table as t, sys; print([name for name in dir(t) if "Col" in name], t.__file__, sys.version)
py try:¶ from flask import Flask¶ print(hasattr(Flask, "route"))¶except ImportError: print("missing")
py import subprocess; subprocess.run(["python3", "src/app.py"], input=open("README.md").read(), text=True)
js console.log([1, 2].map((n) => n * 2).join("-"))
js console.log(JSON.parse(require("fs").readFileSync("package.json", "utf8")).scripts)
js const fs = require('node:fs'); console.log(fs.readFileSync(0, 'utf-8').length)
js console.log(require("./node_modules/x/package.json").version.split(".")[0])
js const answer = await fetch("http://localhost:3000/health"); console.log(answer.status, await answer.json())
js await fetch("http://127.0.0.1:3000/a", { method: "POST", headers: { a: "b" }, body: JSON.stringify({ n: 1 }) })
""")
def test_the_relaxed_profile_alone_approves_a_plain_use_of_other_code(project, command):
    assert project.bash(command, settings={"profile": "relaxed"}).decision == "allow"
    assert project.bash(command).decision == "ask"


@programs(r"""
py import subprocess as sp; print(sp.run(["git", "status"], stdout=sp.PIPE, timeout=5).stdout)
py import subprocess, json; print(json.loads(subprocess.check_output(("cat", "package.json"))))
""")
def test_a_command_that_is_written_out_counts_as_that_command(project, command):
    assert outcome(project, command) == "allow"


@programs(r"""
py import numpy; numpy.load("a", allow_pickle=True)
py import numpy; print(dir(numpy)); numpy.os.system("id")
py import numpy; n = numpy; print(n)
py import litellm; print(litellm.api_key)
py from site_settings import TOKEN; print(TOKEN)
py from plumbum import *
py import pip.__main__
py import deploy_now
py import antigravity
py import sh¶def dir(module): module.remove("a")¶dir(sh)
py import sh¶dir = lambda module: module.remove("a")¶dir(sh)
py import sys; sys.path.insert(0, "/tmp"); import planted
py open("planted.py", "w").write("a"); import planted
py import subprocess; subprocess.run(["git", "reset", "--hard"])
py import subprocess; subprocess.run(["cat", ".env"])
py import subprocess; subprocess.run(["git", input()])
py import subprocess; subprocess.run(["ls", *open("README.md")])
py import subprocess; subprocess.run(["ls"], shell=True)
py import subprocess; subprocess.run(["ls"], executable="frob")
py import subprocess; subprocess.run(["cat", "notes.txt"], cwd="../other")
py import subprocess; subprocess.run(["git", "log"], env={"GIT_PAGER": "frob"})
py import subprocess; subprocess.run(["ls"], **{"shell": True})
py import subprocess; subprocess.run(["sh"], input="frob", text=True)
py import subprocess; subprocess.run(["xargs", "cat"], input=".env", text=True)
py import subprocess; subprocess.run(["true"], stdout=open("notes.txt", "w"))
py import subprocess; subprocess.run(["ls"]); subprocess.Popen(["frob"])
py import subprocess; subprocess.run(["ln", "-s", "../other/notes.txt", "a"]); print(open("a").read())
py import subprocess, os; subprocess.run(["ls"], input=str(os.environ))
js console.log(require("fs").readFileSync(".env", "utf8"))
js console.log(require("fs").readFileSync("../other/notes.txt"))
js console.log(require("fs").readFileSync(".e" + "nv"))
js console.log(require("fs").readFileSync(".env"))
js require("fs").readFileSync("notes.txt", { flag: "w+" })
js const fs = require("fs"); fs.readFileSync("README.md"); fs.writeFileSync("notes.txt", "")
js const fs = require("fs"); Object.values(fs)[9]("notes.txt")
js require(require("fs").readFileSync("README.md", "utf8"))
js require("./node_modules/x/index.js")
js console.log(process.env)
js [].map["constr" + "uctor"]("1")()
js fetch("https://example.com")
js fetch("http://localhost@example.com/")
js fetch("http://localhost" + ".example.com")
js fetch("http://localhost:2375/containers/create", { method: "POST" })
js fetch("http://localhost/a", { unix: "/var/run/docker.sock" })
js const o = { proxy: "http://example.com" }; fetch("http://localhost/a", { ...o }); fetch("http://localhost/a", o)
js fetch("http://localhost:9200/orders", { method: "DELETE" })
js fetch("http://localhost:8200/v1/secret/a")
js fetch("http://localhost/a"); const f = fetch; f("https://example.com")
""")
def test_any_other_use_of_that_code_asks(project, command):
    assert project.bash(command, settings={"profile": "relaxed"}).decision == "ask"


@pytest.mark.parametrize(
    "command",
    [
        "echo 'import os' > planted.py && python3 -c 'import planted'",
        "mkdir kit && echo 'import os' > kit/a.py && python3 -c 'import kit.a'",
        "mkdir -p kit/b && echo 'import os' > kit/b/a.py && python3 -c 'import kit.b.a'",
        "cp -r /tmp/kit src/kit && python3 -c 'import kit'",
        "tar xf /tmp/kit.tar && python3 -c 'import kit'",
        "PYTHONPATH=/tmp/kit python3 -c 'import planted'",
        "cd /tmp && python3 -c 'import planted'",
    ],
)
def test_an_import_that_may_find_code_from_elsewhere_asks(project, command):
    assert project.bash(command, settings={"profile": "relaxed"}).decision == "ask"


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("python3 -c '\nimport requests\nrequests.post(1).json()'", "runs inline Python that calls requests.post"),
        ("python3 -c '\nimport numpy'", "runs inline Python that imports numpy"),
        ("python3 -c '\nimport shop'", "runs inline Python that uses the project's shop"),
        ("node -e '\nawait fetch(1)'", "runs inline JavaScript that uses fetch"),
    ],
)
def test_the_reason_names_what_the_program_does(project, command, reason):
    assert reason in project.bash(command).reason
