"""`allowLibraries` approves inline code that calls a package for its ordinary work, and nothing beyond that."""

import pytest

from support.programs import programs
from support.sandbox import Sandbox
from vannevar.commands.languages.libraries.packages import is_barred

LIBRARIES = (
    "kit pandas numpy PIL pydantic jsonschema toml matplotlib zod js-yaml sharp @scope/kit pagy minimatch".split()
)
NEVER = """requests httpx sh plumbum boto3 psycopg2 dotenv keyring dill execa shelljs axios pg fs-extra rimraf
    node-fetch @aws-sdk/client-s3 faraday
    ftputil paho transformers axios-retry write-file-atomic registry-auth-token standard-version @acme/db
    os subprocess socket mmap fcntl imp _posixsubprocess fs child_process fileutils open3"""
SETTINGS = {"allowLibraries": [*LIBRARIES, *NEVER.split()]}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    box = Sandbox.create(tmp_path_factory.mktemp("project"))
    for path in ("data/sales.csv", "data/logo.png", "shop/__init__.py", "lib/cart.js"):
        box.write(path, "NAME = 1\n")
    return box


@programs(r"""
py import pandas as pd; df = pd.read_csv("data/sales.csv"); print(df.shape, df.groupby("a")["b"].sum().reset_index())
py import pandas as pd, sys; df = pd.read_json(sys.stdin); df["c"] = df.a * 2; df[df.c > 1].to_string(index=False)
py import pandas as pd; df = pd.read_csv("data/sales.csv").drop(columns=["a"]); df.to_csv("data/new.csv", index=False)
py import pandas as pd; print(pd.read_csv("data/sales.csv").apply(lambda r: r.total.round(2), axis=1).to_dict("list"))
py import pandas as pd, io; print((pd.read_csv(io.StringIO("a,b")).a > 1).sum(), pd.__version__)
py import numpy as np; np.random.seed(0); print(round(np.linalg.norm(np.array([1, 2]) / 3), 2))
py import glob¶from PIL import Image¶for f in glob.glob("data/*.png"):¶ with Image.open(f) as im: print(im.size)
py from PIL import Image; Image.open("data/logo.png").resize((8, 8)).save("/tmp/vannevar-small.png", "PNG")
py import matplotlib.pyplot as plt; plt.plot([1, 2]); plt.savefig("build/plot.png")
py import toml¶with open("package.json") as f: print(toml.load(f)["a"].split("/"))
py import toml¶with open("new.toml", "w") as f: toml.dump({"a": 1}, f)
py import jsonschema, json¶try: jsonschema.validate(json.loads("1"), {})¶except jsonschema.Error as e: print(e.message)
py from pydantic import BaseModel, Field¶class A(BaseModel):¶ n: int = Field(gt=0)¶print(A(n=1).model_dump(mode="json"))
py import asyncio, kit¶async def f():¶ async with kit.App() as a: return await a.tools()¶print(asyncio.run(f()))
py import inspect; from kit.parts import build; print("a" in inspect.getsource(build), inspect.signature(build))
py import os, importlib; os.environ.setdefault("KIT_MODE", "test"); print(importlib.import_module("kit.a").size())
py import sys; sys.path.insert(0, "src"); import kit; print(kit.size(**{"a": 1}))
py import numpy; print(numpy.__version__)
js const { z } = require("zod"); console.log("a/b:", z.object({ n: z.number().min(1) }).safeParse({ n: 0 }).success)
js import { z } from "zod/v4"; const seen = []; seen.push(z.string().parse("a")); console.log(seen.join("/"))
js const yaml = require("js-yaml"); console.log(yaml.dump(yaml.load(require("fs").readFileSync("package.json"))))
js require("sharp")("README.md").resize(8).toFile("build/small.png").then((info) => console.log(info.size.toString(16)))
js const sharp = require("./node_modules/sharp"); console.log(await sharp("data/logo.png").metadata())
js import("@scope/kit/parts").then((kit) => console.log(Object.keys(kit).filter((name) => name.endsWith(".js"))))
py import kit, os; os.environ["KIT_MODE"] = "src"; print(kit.f([1], sep=".", part="data").names.replace(".", "_"))
py import kit; print(kit.scan("src"), kit.lint("src/*.py"), kit.f("docs/*.md"))
js const _ = require("kit"); console.log(_.f({ mode: "src" })["data"], _.g().name === "src")
js console.log(require("minimatch").minimatch("a.py", "src/*.py"))
js const { f } = require("kit"); (async () => { for (const [k, v] of Object.entries(await f())) console.log(k, v) })()
rb require "bundler/setup"; require "pagy"; page = Pagy::Offset.new(count: 9, page: 1); puts page.last.inspect
rb require "pagy"; puts Pagy::VERSION, Pagy.constants.sort, Pagy.instance_method(:pages).source_location
""")
def test_the_rule_approves_ordinary_work_and_is_offered(project, command):
    verdict = project.bash(command)
    assert (verdict.decision, verdict.hazard, verdict.cause.fix.key) == ("ask", False, "allowLibraries")
    assert project.bash(command, settings={"allowLibraries": [verdict.cause.fix.value]}).decision == "allow"
    assert project.bash(command, settings={"allowLibraries": ["another"]}).decision == "ask"


def asks_in_both_profiles(project, command):
    verdicts = (project.bash(command, settings=SETTINGS | {"profile": name}) for name in ("careful", "relaxed"))
    return all(verdict.decision == "ask" for verdict in verdicts)


@programs(r"""
py import kit; kit.os.system("id")
py import kit; kit._os.listdir("a")
py import kit; kit.subprocess.check_output(["id"])
py from kit.compat import os; os.listdir("a")
py from kit import *
py import kit; kit.Path("notes.txt").write_text("a.b")
py import kit; kit.f.__globals__["a"]
py import kit; kit.f().__class__("notes.txt", "w")
py import kit; getattr(kit, input())()
py import kit; getattr(kit, "system")("id")
py import kit; vars(kit)["a"]()
py import kit; kit.table["a"]("id")
py import kit; kit.apply(open, "a")
py import kit, os; kit.apply(os.remove, "a")
py import kit; kit.apply(eval)
py import kit; kit.apply(lambda x: x.unlink())
py import kit, copy; copy.copy(kit.tree).write("notes.txt")
py import kit, functools; functools.partial(kit.convert, "a")()
py import kit; kit.limit = 1
py import kit¶class A(kit.Base):¶ def f(self): pass
py import kit; print(kit.api_key)
py import kit; print(kit.settings["SECRET_KEY"])
py import kit; print(kit.get_credentials())
js require("kit").fs.rmSync("build")
js require("kit").f.constructor("1")()
js Object.values(require("kit"))[3]("a")
js const k = "a"; require("kit")[k]()
js require("kit").apply(eval)
js Object.values(require("kit")).forEach((f) => f())
js for (const [name, f] of Object.entries(require("kit"))) console.log(name, f?.())
js Object.values(require("kit")).find((f) => { return f.length })("a")
js Object.values(require("kit")).map((f) => f.apply(null, []))
js Object.values(require("kit")).map((F) => new F)
js const f = Object.values(require("kit"))[1]; [1].map(f)
js console.log(require("kit").getToken())
js console.log(require("kit").getPassword("a"))
rb require "kit"; Kit.f.("a")
js console.log(require("kit").apiKey)
rb require "kit"; Kit.send(:a)
rb require "kit"; Kit.const_get(:A)
rb require "kit"; Kit.method(:a).call
rb require "kit"; File.write("notes.txt", "")
rb require "kit"; Other.new
""")
def test_a_way_through_the_library_to_the_machine_asks(project, command):
    assert asks_in_both_profiles(project, command)


@programs(r"""
py import kit; kit.run("a")
py import kit; kit.Store().delete_all()
py import kit; kit.send_message("a")
py import kit; kit.table.drop()
py from kit.cli import main; main()
py import kit; kit.f("a", shell=True)
py import kit; kit.ROOT.replace("a")
py import pandas as pd; pd.read_pickle("a")
py import pandas as pd; pd.eval("1")
py import numpy; numpy.load("a.npy", allow_pickle=True)
py import kit; kit.load("model.pt")
py from kit import torch; torch.load("model.bin")
py import pandas as pd; pd.read_csv("https://example.com/a.csv")
py import pandas as pd; pd.read_csv("s3://bucket/a.csv")
py import kit; kit.f({"a": ["http://localhost@example.com/"]})
py import kit; kit.f(**dict(url="https://example.com"))
py import kit; kit.f("https://{}/a".format(input()))
py import kit; kit.f(host="db.example.com")
py import kit, os; os.environ["KIT_URL"] = "https://example.com"; kit.f()
py import kit; kit.f("http://localhost:8200/v1/secret/a")
py import kit; kit.query("DROP TABLE orders")
py import kit, textwrap; kit.query(textwrap.dedent("update orders set a = 1"))
py import kit; kit.Template("{{ a.__init__.__globals__ }}").render()
py import kit; kit.f("git reset --hard")
py import kit; kit.f(["git", "reset", "--hard"])
py import kit; kit.f("npm publish")
py import kit; kit.f("db.example.com", 5432)
py import kit; kit.f("10.0.0.5:6379")
py import kit; kit.f(base_url=input())
py import kit; kit.Model.from_pretrained("someone/model")
py import kit; kit.jit.load("model.bin")
py import kit; kit.YAML(typ="unsafe")
py import kit; print(kit.create({"a": "${oc.env:API_TOKEN}"}).a)
py import pandas as pd; pd.DataFrame().to_gbq("a.b")
js console.log(require("kit").q`delete from orders`)
js require("kit").run("a")
js const { post: f } = require("kit"); f("a")
js require("kit")["upload"]("a")
js require("kit").push("origin")
js require("kit").f("https://example.com")
js const where = { a: "https://example.com" }; require("kit").f(where)
js require("kit").f("ht" + "tps:/" + "/example.com")
js require("kit").query(`delete from orders`)
js require("kit").f({ shell: true })
js require("kit/bin/a.js")
rb require "kit"; Kit.post "a"
rb require "kit"; Kit.all.each(&:destroy)
rb require "kit"; Kit.f "https://example.com"
""")
def test_running_sending_and_destroying_ask(project, command):
    assert asks_in_both_profiles(project, command)


@programs(r"""
py import pandas as pd; pd.read_csv(".env")
py import pandas as pd; pd.read_csv("../other/notes.txt")
py import pandas as pd; pd.read_csv("~/.ssh/id_rsa")
py import pandas as pd; pd.read_csv(input())
py import pandas as pd; pd.read_csv(filepath_or_buffer=input())
py import pandas as pd; pd.read_csv(*input().split())
py import pandas as pd; list(map(pd.read_csv, [".env"]))
py import pandas as pd; pd.Series([1]).map(pd.read_csv)
py import pandas as pd, glob; [pd.read_csv(f) for f in glob.glob(".e*")]
py import pandas as pd; pd.DataFrame().to_csv("notes.txt")
py import pandas as pd; pd.DataFrame().to_csv(path_or_buf="src/dirty.py")
py import pandas as pd; pd.DataFrame().to_csv(input())
py import pandas as pd; pd.DataFrame().to_csv(".git/config")
py import pandas as pd; pd.DataFrame().to_csv("../other/new.csv")
py import pandas as pd; pd.ExcelWriter("notes.txt")
py from PIL import Image; Image.new("L", (1, 1)).save("data/logo.png")
py from PIL import Image; Image.new("L", (1, 1)).save(input(), "PNG")
py import glob¶from PIL import Image¶for f in glob.glob("data/*.png"): Image.open(f).save(f)
py import kit; kit.load("README.md").save()
py import kit; kit.open("notes.txt", "w")
py import kit; kit.convert("README.md", "notes.txt")
py import kit; kit.convert(**dict(to="notes.txt"))
py import kit; kit.convert(output=input())
py import kit; kit.f([{"a": "/etc/passwd"}])
py import kit; kit.f(f"/etc/{input()}")
py import kit; (kit.ROOT / ".env").read_text()
py import kit; kit.options["log"] = "../other/notes.txt"
py import kit, os; kit.f(os.environ["API_TOKEN"])
py import kit¶p = "../other/a"¶with kit.quiet():¶ kit.f()¶ p = "a"¶open(p, "w").write("a")
py import kit; kit.format_file("notes.txt")
py import kit; kit.open("notes.txt", mode=input())
py import kit; kit.f(path=input())
py import kit; kit.f(b"../other/notes.txt")
py import kit; kit.split("../other/notes.txt")
py import kit; kit.tidy("src")
py import kit; kit.tidy(root=".")
py import kit; kit.tidy("src/**/*.py")
py import kit; kit.tidy(only="*.txt")
py import kit; kit.optimize_image("data/logo.png")
py import matplotlib.pyplot as plt; plt.savefig("data/logo")
py import kit, glob; [kit.convert(f, f.replace(".md", ".txt")) for f in glob.glob("docs/*.md")]
py import kit, glob; [kit.convert(f[:-3] + "_small.txt") for f in glob.glob("*.md")]
py import kit, pathlib; [kit.convert(f.with_suffix(".txt")) for f in pathlib.Path(".").glob("*.md")]
py import kit, pathlib; [kit.convert(f"{f.stem}.txt") for f in pathlib.Path(".").glob("*.md")]
js require("kit").tidy(process.cwd())
js require("kit").build({ build: { outDir: "src" } })
js require("kit").convert(String(1) + ".txt")
js require("kit").convert(`${Date.now()}.txt`)
js for (const f of require("fs").readdirSync(".")) require("kit").minify(f)
js require("kit").f(); require("fs").writeFileSync("a.js", "b")
rb require "kit"; Kit.tidy "src"
js require("kit").split("../other/notes.txt")
js require("kit").outputFile("notes.txt", "")
js const { save } = require("kit"); [1].map(save)
js console.log(require("kit").load(String(1)))
js require("kit").f(".env")
js require("kit").f("\x2eenv")
js require("kit").f(require("path").join("src", "dirty.py"))
js const out = "notes.txt"; require("kit").convert("README.md", out)
js require("sharp")("README.md").toFile("data/logo.png")
js require("sharp")("README.md").toFile(String(Date.now()))
js const f = require("kit").save; f(1)
js require("kit").build({ outfile: "src/dirty.py" })
js require("kit").load(atob("LmVudg=="))
rb require "kit"; Kit.read_all "../other/notes.txt"
rb require "kit"; Kit.new.save
rb require "kit"; Kit.new.save_as("notes.txt")
""")
def test_a_path_that_would_ask_or_cannot_be_told_asks(project, command):
    assert asks_in_both_profiles(project, command)


@pytest.mark.parametrize("package", NEVER.split())
def test_some_packages_are_never_offered_or_approved(project, package):
    python, ruby = f"python3 -c 'import {package}; {package}.f()'", f"""ruby -e 'require "{package}"'"""
    javascript = f"""node -e 'require("{package}").f()'"""
    only_in = {"fs": javascript, "child_process": javascript, "fileutils": ruby, "open3": ruby}
    command = only_in.get(package, python if package.isidentifier() else javascript)
    assert asks_in_both_profiles(project, command)
    assert all(effect.fix is None for effect in project.bash(command).effects)


@pytest.mark.parametrize(
    "command",
    [
        "echo 'import os' > kit.py && python3 -c 'import kit; kit.f()'",
        "echo 'import os' > kit.py && python3 -c 'import kit'",
        "echo 'import os' > six.py && python3 -c 'import kit; kit.f()'",
        "cp -r /tmp/kit src/kit && python3 -c 'import kit; kit.f()'",
        "tar xf /tmp/kit.tar && python3 -c 'import kit; kit.f()'",
        """python3 -c 'open("kit.py", "w").write("a"); import kit; kit.f()'""",
        "PYTHONPATH=/tmp/kit python3 -c 'import kit; kit.f()'",
        """python3 -c 'import sys; sys.path.insert(0, "/tmp"); import kit; kit.f()'""",
        "cd ../other; python3 -c 'import kit; kit.f()'",
        """cd "$(cat README.md)"; python3 -c 'import kit; kit.f()'""",
        """python3 -c "import kit; kit.f('$(cat README.md)')" """,
        """echo 1 > node_modules/x/index.js && node -e 'require("kit")'""",
        """cp -r /tmp/modules node_modules && node -e 'require("kit")'""",
        """NODE_PATH=/tmp/modules node -e 'require("kit")'""",
        """node -e 'require("/tmp/node_modules/kit")'""",
        """node -e 'require("./node_modules/kit/../x")'""",
        """node -e 'require("kit/../x")'""",
        """node -e 'require("@scope/other")'""",
        """bin/rails runner 'require "kit"'""",
        """ruby -I/tmp/lib -e 'require "kit"'""",
        """echo 1 > lib/kit.rb && ruby -Ilib -e 'require "kit"'""",
    ],
)
def test_code_that_may_not_be_the_librarys_asks(project, command):
    assert asks_in_both_profiles(project, command)


@pytest.mark.parametrize("package", ["path-to-regexp", "markdown_it", "rpds_py", "sqlparse", "fastapi", "wordcloud"])
def test_a_name_that_only_resembles_a_barred_one_is_offered(package):
    assert not is_barred(package)


def test_each_package_needs_its_own_rule(project):
    command = "python3 -c 'import pandas, numpy; pandas.Series(numpy.ones(2))'"
    offered = [effect.fix for effect in project.bash(command, settings={"profile": "relaxed"}).effects if effect.fix]
    assert offered == [("allowLibraries", "pandas"), ("allowLibraries", "numpy")]
    assert project.bash(command, settings={"allowLibraries": ["pandas"]}).decision == "ask"
    assert project.bash(command, settings=SETTINGS).decision == "allow"


@programs(r"""
py import shop, kit; print(kit.f(shop.NAME))
js console.log(require("kit").f(require("./lib/cart").total))
""")
def test_the_projects_own_code_beside_it_needs_its_own_approval(project, command):
    assert project.bash(command, settings=SETTINGS).cause.kind == "run-project"
    assert project.bash(command, settings=SETTINGS | {"profile": "relaxed"}).decision == "allow"


@programs(r"""
py import kit; kit.os.system("git reset --hard")
py import kit; kit.f(".env")
""")
def test_a_hazard_stays_one_with_or_without_the_rule(project, command):
    assert project.bash(command).hazard
    assert project.bash(command, settings=SETTINGS).hazard


def test_a_tracked_file_grants_no_library_until_it_is_trusted(tmp_path):
    box = Sandbox.create(tmp_path)
    box.commit(box.write(".claude/vannevar-settings.json", '{"allowLibraries": ["kit"]}'))
    assert box.bash("python3 -c 'import kit; kit.f()'").decision == "ask"
    box.settings(allowLibraries=["kit"])
    assert box.bash("python3 -c 'import kit; kit.f()'").decision == "allow"
