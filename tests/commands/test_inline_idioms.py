"""Ordinary ways to compute, read and load the project's code inline, each beside the uses that go further."""

import pytest

from support.outcomes import outcome
from support.programs import programs
from support.sandbox import Sandbox

RELAXED = {"profile": "relaxed"}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    box = Sandbox.create(tmp_path_factory.mktemp("project"))
    box.write("tools/sum.py", "import os\ndef total(): return 1\n")
    box.write("shop/__init__.py", "def total(): return 1\n")
    box.write("shop/boot.rb", "")
    return box


@programs(r"""
py import os; os.environ["MODE"] = "a"; os.environ.setdefault("APP_PASSWORD", "b"); print(os.environ["TZ"])
py import os; os.environ.update({"MODE": "a"}, LEVEL="b")
py print(__import__("json").dumps(__import__("os").path.exists("README.md")))
py import ipaddress, site, sysconfig; print(ipaddress.ip_address(1), sysconfig.get_paths(), site.getsitepackages())
py import logging, zoneinfo; logging.basicConfig(level=logging.INFO); print(zoneinfo.ZoneInfo("UTC"))
py import importlib.util; print(importlib.util.find_spec("numpy") is None)
""")
def test_python_that_only_reads(project, command):
    assert outcome(project, command) == "allow"


@programs(r"""
py import importlib; print(importlib.import_module("shop").total())
py import importlib.util as u¶s = u.spec_from_file_location("r", "tools/sum.py")¶s.loader.exec_module(s)
py import importlib.util as u; print(u.module_from_spec(u.spec_from_file_location("r", "tools/sum.py")).total())
py import importlib.util as u; print(u.module_from_spec(u.spec_from_file_location("r", "tools/absent.py")).total())
py import inspect, shop; print(inspect.getsource(shop.total).splitlines()[0], inspect.isfunction(shop.total))
py import asyncio¶async def f(n): return n¶async def g(): return await asyncio.gather(f(1), f(2))¶asyncio.run(g())
js console.log(crypto.randomUUID())
js const { createHash } = require("node:crypto"); console.log(createHash("md5").update(Buffer.from("a")).digest("hex"))
js import util from "util"; console.log(util.inspect(new URL("https://example.com/a")), require("path").basename("a/b"))
js const sql = []; for (const start of [1, 2]) sql.push(start); console.log(sql)
js import { readFileSync } from "node:fs"; const file = "README.md"; console.log(readFileSync(file, "utf8"))
js const fs = require("fs"); console.log(fs.existsSync("a"), fs.readdirSync("src"))
js console.log(/a(b)/.exec("ab")[1])
js import { Database } from "bun:sqlite"; new Database(":memory:").run("create table a (b)")
js const Database = require("better-sqlite3"); new Database(":memory:").prepare("insert into a values (?)").run(1)
js const p = require("./package.json"); for (const k of Object.keys(p)) console.log(k, p[k], k + p[k].a, `${p?.[k]}`)
js const rows = [1, 2], n = 2; console.log(String(rows[rows.length - 1]), n / 4, 9 / 3, rows.map((_, i) => i))
js const fs = require("fs"), f = 1; console.log(fs.existsSync("a"), f, process.versions.node, require.resolve("x"))
js let s = ""; process.stdin.on("data", (d) => s += d).on("end", () => { process.stdout.write(s); process.exit(1) })
js const fs = require("fs"); const f = "src/dirty.py"; fs.writeFileSync(f, fs.readFileSync(f, "utf8").replace(/x/, "y"))
rb File.write("src/dirty.py", File.read("src/dirty.py").gsub(/x/, "y"))
rb h = { "a" => [] }; h["a"] << 1; puts "a: #{h["a"].join(", ")}"
rb puts [1, 2].map { |n| n * 2 }.sum, RUBY_VERSION
rb require "yaml"; puts YAML.safe_load(File.read("package.json")).keys, YAML.load_file(".github/workflows/ci.yml")
rb require "json"; puts JSON.parse(STDIN.read).size if File.exist?("a")
rb queue = Thread::Queue.new; Integer("a") rescue puts $!.class
rb require_relative "shop/boot"; p Shop.is_a?(Module), Shop.ancestors, Shop.method(:a).arity, Shop.new.published?
""")
def test_code_that_counts_as_running_the_project(project, command):
    assert outcome(project, command) == "run-project"
    assert outcome(project, command, settings=RELAXED) == "allow"


@programs(r"""
js const port = 3000; const base = `http://localhost:${port}`; const headers = {}; await fetch(`${base}/a`, { headers })
""")
def test_an_address_may_be_made_of_constants(project, command):
    assert outcome(project, command) == "remote-write"
    assert outcome(project, command, settings=RELAXED) == "allow"


@pytest.mark.parametrize(
    "writes", ["""node -e 'require("fs").writeFileSync("a.sh", "b")'""", """ruby -e 'File.write("a.sh", "b")'"""]
)
def test_a_later_command_sees_that_a_file_was_written(project, writes):
    project.write("a.sh", "echo a\n")
    assert outcome(project, writes, settings=RELAXED) == outcome(project, "sh a.sh", settings=RELAXED) == "allow"
    assert project.bash(f"{writes} && sh a.sh", settings=RELAXED).decision == "ask"


def test_an_option_may_come_before_rubys_program(project):
    assert outcome(project, "ruby -ryaml -e 'puts YAML.dump([1])'", settings=RELAXED) == "allow"


@programs(r"""
py import os; os.environ["PATH"] = "/tmp"
py import os; os.environ.update(LD_PRELOAD="a.so")
py import os; os.environ.update({input(): "a"})
py import os; os.environ.update([("PYTHONPATH", "a")])
py import os; os.environ.update(**{"PATH": "a"})
py import os, shop; os.environ["APP_ENV"] = "production"; shop.total()
py import os, shop; os.environ.setdefault("DATABASE_URL", "postgres://db.example.com/a"); shop.total()
py import os, shop; os.environ["LOG"] = "../other/notes.txt"; shop.total()
py import os; print(os.environ.setdefault("API_TOKEN", "a"))
py import os; os.environ["TZ"] = "../a b"; open(os.environ["TZ"], "w").write("a")
py import os, subprocess; os.environ["A"] = "b"; subprocess.run(["ls"])
py __import__("os").system("id")
py __import__("os.path").remove("notes.txt")
py __import__(input())
py f = [__import__]; sorted(["os"], key=f.pop).a
py import importlib; importlib.import_module(input())
py import importlib; importlib.import_module("subprocess").run(["frob"])
py import importlib.util; importlib.util.find_spec("antigravity.a")
py import importlib.util as u; u.spec_from_file_location("r", "../other/a.py")
py import importlib.util as u; u.spec_from_file_location("r", "/tmp/vannevar-absent.py")
py import importlib.util as u; u.spec_from_file_location("r", "tools/deploy.py")
py import importlib.util as u; u.spec_from_file_location("__main__", "tools/sum.py")
py import importlib.util as u; u.module_from_spec(u.spec_from_file_location("r", "tools/sum.py")).os.system("id")
py import importlib.util as u; u.module_from_spec(u.spec_from_file_location("r", "tools/absent.py")).os.system("id")
py import importlib.util as u; u.spec_from_file_location("r", "tools/sum.py").loader.get_data(".env")
py import importlib.util as u; open("a.py", "w").write("b"); u.spec_from_file_location("r", "a.py")
py import asyncio; asyncio.run(asyncio.open_connection("example.com", 80))
py import inspect; inspect.currentframe()
js require("crypto").setEngine("./a.so")
js require("node:os").userInfo()
js require("util").promisify(require("child_process").exec)("id")
js const fs = require("fs"); fs.readdirSync("../.ssh/id_rsa/.."); fs.rmSync("notes.txt")
js const { readFileSync } = require("fs"); const file = ".env"; readFileSync(file)
js const { readFileSync } = require("fs"); const file = "a"; [".env"].map((file) => readFileSync(file))
js const { readFileSync } = require("fs"); [".env"].map(readFileSync)
js const base = "http://localhost"; fetch(`${base}.example.com/a`)
js const base = "http://localhost"¶+ ".example.com"; fetch(base)
js const base = "http://localhost"; ["https://example.com"].map((base) => fetch(`${base}/a`))
js const base = "http://localhost"; `${["https://example.com"].map((base) => fetch(base))}`
js { const base = "http://localhost"; }; `${base = "https://example.com"}`; fetch(base)
js const method = "DELETE"; fetch("http://localhost/a", { method })
js import { Database } from "bun:sqlite"; new Database("app.db").run("drop table a")
js import { Database } from "bun:sqlite"; new Database(":memory:"); new Database("app.db")
js import { Database } from "bun:sqlite"; new Database(":memory:").run("attach 'app.db' as a")
js import { Database } from "bun:sqlite"; const q = "vacuum into 'a'"; new Database(":memory:").run(q)
js import { Database } from "bun:sqlite"; new Database(":memory:").loadExtension("a")
js const Database = require("better-sqlite3"); new Database(":memory:").backup("notes.txt")
js const Database = require("better-sqlite3"); new Database(":memory:"); require("./shop/a.js").run("all")
py import logging; logging.basicConfig(filename="notes.txt", filemode="w")
py import site; site.addsitedir("/tmp")
js let i = 1; i++ / 2; require("child_process").execSync("frob"); i / 2
js const a = 1¶/ 2; require("child_process").execSync("frob"); a / 2
js if (1) /'/.test(""); require("child_process").execSync("frob"); /'/.test("")
js `${1 // }¶+ require("child_process").execSync("frob")}`
js const { "\x63onstructor": F } = () => 1; F("1")()
js const k = "a"; const f = [][k]; console.log(f)
js const k = "a"; console.log([][k]("b"), Object[k]("b"))
js const k = "a"; console.log(Object[k]?.("b"))
js const k = "a"; console.log([1].map(Object[k]))
js const k = "a"; console.log = (f) => f("b"); console.log(Object[k])
js const k = "a"; const tag = (_, f) => f("b"); tag`${Object[k]}`
js const k = "a"; Object[k] += "b"
js const k = "a"; Object[k || 1 - 1]("b")
js Object.values(require("./shop/a.js")).forEach((f) => f())
js process.stdin.on("data", () => 1).connect(80, "example.com")
js process.kill(1)
js require(require.resolve("child_process"))
js require("fs").writeFileSync("notes.txt", "\n")
js require("fs").writeFileSync("../other/notes.txt", "a")
js require("fs").writeFileSync(".git/config", "a")
js require("fs").writeFileSync("a" + "/../../b", "a")
js require("fs").writeFileSync("a", "b", { mode: 511 })
js require("fs").writeFileSync("a", require("fs").readFileSync(".env"))
js require("fs").writeFileSync("a", process.env.API_TOKEN)
js require("fs").writeFileSync("shop/a.js", "b"); require("./shop/a.js")
rb File.write("notes.txt", nil)
rb File.write("../other/notes.txt", "a")
rb File.write("a#{1}", "a")
rb File.write("a", "b", perm: 511)
rb File.write("a", `frob`)
rb File.write("a.yml", "b"); YAML.load_file("a.yml")
rb File.write("shop/boot.rb", "a"); require_relative "shop/boot"
rb require "json"; puts JSON.load_file!(".env")
rb puts [1].sum { |a| a } / 2; system("frob"); puts 4 / 2
rb p :/; system("frob"); p :/
rb w = [1]; p 1 %w[system("frob")]
rb puts "#{1.then { "a" }; system("frob")}"
rb puts "#{"}"; system("frob"); "{"}"
rb puts "#{1 # }¶system('frob')}"
rb puts <<~A¶'¶A¶system("frob")¶#'
rb puts File.read(".env")
rb puts File.read("../other/notes.txt")
rb puts File.read("#{1}")
rb File.read("README.md", mode: "w+")
rb require "yaml"; YAML.load(STDIN.read)
rb require "yaml"; YAML.load_file("/tmp/a.yml")
rb require "yaml"; YAML.safe_load("a", permitted_classes: [Object])
rb 1.method(:system).call("id")
rb 1.class.ancestors[3].subclasses
rb 1.to_enum("system", "id").first
rb p ?'; system("frob"); p ?'
rb =begin¶'¶=end¶system("frob")¶#'
rb [1.class.ancestors[-2]].product(["id"]).each(&:"system")
rb [1.class.ancestors[-2]].each_with_object("id").map(&"metsys".reverse.to_sym)
rb JSON.deep_const_get("File").new("notes.txt", "w")
rb Thread.new { }
rb puts $:
rb require "socket"
""")
def test_the_uses_that_go_further_ask(project, command):
    assert project.bash(command, settings=RELAXED).decision == "ask"
