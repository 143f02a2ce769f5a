"""The rule that is offered for a plain use of a tool covers its like, and none of its harmful neighbours."""

import pytest

# For each rule: the commands that it approves, the first of which is offered it, and those that still ask.
RULES = {
    "adb shell input": (
        """
        adb shell input tap 540 1200
        adb -s emulator-5554 shell input keyevent KEYCODE_BACK
        adb shell "input text 'two words'"
        """,
        """
        adb shell input tap 1 2 ';' reboot
        adb shell input text 'a;reboot'
        adb shell 'input text $(cat /data/a)'
        adb shell 'input text "`id`"'
        adb shell 'input tap 1 2 > /sdcard/a'
        adb shell input text "$(cat notes.txt)"
        adb -H example.net shell input tap 1 2
        adb shell pm clear com.shop
        echo reboot | adb shell
        """,
    ),
    "adb shell am start": (
        """
        adb shell am start -n com.shop/.MainActivity
        adb shell am start -W -S -n com.shop/.Main --es user ann
        adb shell monkey -p com.shop -c android.intent.category.LAUNCHER 1
        """,
        """
        adb shell am start -a android.intent.action.CALL -d tel:5550100
        adb shell am start -a android.intent.action.VIEW -d https://example.net/a
        adb shell am start -a android.intent.action.VIEW -d shop://cart
        adb shell am broadcast -a android.intent.action.MASTER_CLEAR
        adb shell monkey -p com.shop 5000
        """,
    ),
    "adb shell am start -d shop": (
        "adb shell am start -a android.intent.action.VIEW -d shop://cart/7",
        """
        adb shell am start -a android.intent.action.VIEW -d chat://send
        adb shell am start -d shop://a -d https://example.net
        adb shell am start -d 'shop://a;reboot'
        """,
    ),
    "adb shell dumpsys": (
        """
        adb shell dumpsys activity activities
        adb shell "dumpsys window | grep -i mCurrentFocus | head -3"
        adb shell dumpsys meminfo com.shop
        """,
        """
        adb shell dumpsys battery set level 1
        adb shell dumpsys notification --noredact
        adb shell "dumpsys window | sh"
        adb shell "dumpsys window | grep a /data/a"
        """,
    ),
    "adb shell wm size": ("adb shell wm size\nadb shell wm density", "adb shell wm size 10x10"),
    "adb shell screencap": (
        "adb exec-out screencap -p > /tmp/a.png\nadb shell screencap -p /sdcard/a.png",
        "adb shell screencap -p /sdcard/DCIM/a.png\nadb exec-out screencap -p > ~/.bashrc",
    ),
    "adb logcat": (
        "adb logcat -d -s Shop:D '*:S'\nadb logcat -c\nadb logcat --format=brief -t 50",
        "adb logcat -f /sdcard/a\nadb logcat -G 1M",
    ),
    "adb pull:*": (
        "adb pull /sdcard/a.png .\nadb pull /sdcard/a.png\nadb pull /sdcard/a.xml /tmp/a.xml",
        "adb pull /sdcard/notes.txt\nadb pull /sdcard/src .\nadb pull /sdcard/. .\nadb pull /sdcard/.bashrc ~",
    ),
    "log show": (
        """
        log show --last 5m --predicate 'process == "Shop"'
        log stream --level debug
        xcrun simctl spawn booted log show --last 1m
        """,
        "log erase --all\nlog config --mode private_data:on\nxcrun simctl spawn booted rm notes.txt",
    ),
    "simctl install:*": ("xcrun simctl install booted build/Shop.app", "xcrun simctl install booted ~/other/A.app"),
    "screencapture": (
        "screencapture -x /tmp/a.png",
        "screencapture notes.txt\nscreencapture -c\nscreencapture ~/a.png",
    ),
    "code": (
        "code src/app.py\ncode -g src/app.py:3:1\ncode .",
        "code tunnel\ncode --install-extension a.b\ncode /tmp/a.code-workspace\ncode --remote ssh-remote+a /b",
    ),
    "ffmpeg": (
        r"""
        ffmpeg -i a.mov -c:v libx264 -crf 23 -y b.mp4
        ffmpeg -i a.mp4 -vf "select='eq(n,0)',scale=iw/2:-1" -frames:v 1 /tmp/frame%03d.png
        ffmpeg -i a.mp4 -filter_complex 'fps=10,split[a][b];[a]palettegen[p];[b][p]paletteuse' a.gif
        ffmpeg -f lavfi -i sine=frequency=440:duration=1 -f null -
        """,
        r"""
        ffmpeg -y -i a.mp4 notes.txt
        ffmpeg -y -i a.mp4 b.mp4 -f mp4 src/dirty.py
        ffmpeg -i a.mp4 ~/b.mp4
        ffmpeg -i ~/other/a.mp4 b.mp4
        ffmpeg -i .env -f rawvideo -
        ffmpeg -i https://example.net/a.mp4 b.mp4
        ffmpeg -i a.mp4 -f flv rtmp://example.net/a.flv
        ffmpeg -i 'concat:a.mp4|b.mp4' c.mp4
        ffmpeg -f concat -i a.mp4 b.mp4
        ffmpeg -i a.m3u8 b.mp4
        ffmpeg -f avfoundation -i a.mp4 b.mp4
        ffmpeg -f lavfi -i movie=/etc/a.mp4 b.mp4
        ffmpeg -i a.mp4 -vf drawtext=textfile=.env b.mp4
        ffmpeg -i a.mp4 -vf "scale=1:1,mo'v'ie=a" b.mp4
        ffmpeg -i a.mp4 -vf scale=/w=.env b.mp4
        ffmpeg -i a.mp4 -/vf .env b.mp4
        ffmpeg -i a.mp4 -progress notes.txt b.mp4
        ffmpeg -i a.mp4 -vf "$(cat notes.txt)" b.mp4
        """,
    ),
    "magick": (
        r"""
        magick a.png -resize 50% -strip b.webp
        magick -size 64x64 xc:none -fill '#f00' -draw 'circle 32,32 32,2' PNG32:icon.png
        magick 'a.pdf[0]' \( b.png -trim +repage \) +append /tmp/c.png
        magick montage a.png b.png -tile 2x1 -geometry +2+2 c.png
        """,
        """
        magick a.png notes.txt
        magick a.png png:notes.txt
        magick a.png -write notes.txt b.png
        magick a.png +write ~/b.png c.png
        magick a.png -resize notes.txt
        magick text:.env a.png
        magick label:@.env a.png
        magick a.png -annotate 0 @.env b.png
        magick a.png -draw 'image over 0,0 0,0 "/etc/a.png"' b.png
        magick @list.png b.png
        magick msl:a.png b.png
        magick https://example.net/a.png b.png
        magick ephemeral:a.png b.png
        magick -script a.png
        magick import a.png
        """,
    ),
    "exiftool": (
        "exiftool -all= a.jpg\nexiftool -Artist='A B' a.jpg",
        """
        exiftool -all= ~/other/a.jpg
        exiftool -FileName=notes.txt a.jpg
        exiftool '-Comment<=.env' a.jpg
        exiftool -if 'unlink 1' a.jpg
        exiftool -config a.pl a.jpg
        exiftool -@ arguments
        exiftool -all= -overwrite_original a.jpg
        exiftool .env
        """,
    ),
    "rsvg-convert": ("rsvg-convert -w 64 -h 64 a.svg -o a.png", "rsvg-convert a.svg -o notes.txt"),
    "dot": ("dot -Tsvg -Gdpi=90 a.dot -o a.svg", "dot a.dot -onotes.txt\ndot .env\ndot -Tps -l .env a.dot"),
    "mmdc": ("mmdc -i a.mmd -o a.svg -t dark", "mmdc -i a.mmd -p browser.json\nmmdc -i a.md -o notes.txt"),
    "pandoc": (
        "pandoc README.md -o a.pdf --pdf-engine=xelatex -V geometry:margin=1in\npandoc a.docx -t gfm",
        r"""
        pandoc README.md -o notes.txt
        pandoc README.md --filter ./a
        pandoc README.md -L a.lua
        pandoc README.md -t a.lua
        pandoc README.md --pdf-engine=./a -o a.pdf
        pandoc README.md -H .env
        pandoc README.md -V 'title=\input{.env}' -o a.pdf
        pandoc README.md --template https://example.net/a
        pandoc https://example.net/a
        echo '.. include:: .env' | pandoc -f rst
        echo '.. include:: .env' > a.rst; pandoc a.rst
        echo a | pandoc
        """,
    ),
    "pdflatex": (
        "pdflatex -interaction=nonstopmode a.tex\npdflatex -output-directory=build a",
        r"""
        pdflatex -shell-escape a.tex
        pdflatex --shell-escape a.tex
        pdflatex '\input{.env}'
        pdflatex -output-directory ~/other a.tex
        echo a | pdflatex
        echo a > a.tex; pdflatex a
        """,
    ),
    "latexmk": (
        "latexmk -pdf a.tex\nlatexmk -c",
        "latexmk -pdflatex=./a a.tex\nlatexmk -e 1 a.tex\necho 1 > latexmkrc; latexmk\ncd /tmp && latexmk",
    ),
    "typst compile": (
        "typst compile a.typ\ntypst watch a.typ a.pdf",
        "typst compile --root / a.typ\ntypst c a.typ notes.txt",
    ),
    "Rscript -e devtools::test": (
        """Rscript -e 'devtools::test()'\nRscript -e 'devtools::test(filter = "cart")'""",
        """
        Rscript -e 'devtools::test(); system("id")'
        Rscript -e 'devtools::test()' -e 'q()'
        Rscript -e 'devtools::test("../other")'
        cd /tmp && Rscript -e 'devtools::test()'
        """,
    ),
    "julia -e Pkg.test": (
        "julia --project -e 'using Pkg; Pkg.test()'\njulia --project=. -e 'import Pkg; Pkg.test()'",
        """julia -e 'using Pkg; Pkg.add("A")'\njulia --project=/tmp/a -e 'using Pkg; Pkg.test()'""",
    ),
    "duckdb -c": (
        """
        duckdb -c "SELECT a, count(*) FROM 'data/*.parquet' GROUP BY 1"
        duckdb -csv shop.duckdb "describe t; select round(avg(t.a), 2) from t"
        duckdb shop.duckdb -c "create table t as select * from read_csv('a.csv', header = true)"
        duckdb -c "COPY (FROM 'a.csv') TO 'b.parquet' (FORMAT parquet)"
        duckdb shop.duckdb .tables
        echo 'select 1' | duckdb
        """,
        """
        duckdb -c "from read_csv('.env')"
        duckdb -c "from read_csv('.e' || 'nv')"
        duckdb -c "from read_csv(['.env'])"
        duckdb -c "from read_csv('.e*')"
        duckdb -c "from read_text('.env')"
        duckdb -c "from \\"read_text\\"('.env')"
        duckdb -c "from main.read_csv('.env')"
        duckdb -c "from '~/other/a.csv'"
        duckdb -c "from t, '../other/a.csv'"
        duckdb -c "from credentials.json"
        duckdb -c "from 'https://example.net/a.csv'"
        duckdb -c "select getenv('TOKEN')"
        duckdb -c "copy t to 'notes.txt'"
        duckdb -c "copy t from '.env'"
        duckdb -c "copy t to 's3://a/b.csv'"
        duckdb -c "explain analyze copy t to 'notes.txt'"
        duckdb -c "install a from 'https://example.net'"
        duckdb shop.duckdb "drop table t"
        duckdb md:shop "select 1"
        duckdb -c '.shell id'
        echo '.shell id' | duckdb
        duckdb < notes.txt
        """,
    ),
    "direnv exec": (
        "direnv exec . pytest\ndirenv exec src ls",
        "direnv exec . rm notes.txt\ndirenv exec . env\ndirenv exec /tmp ls\ndirenv exec . frobnicate\ndirenv allow",
    ),
    "changeset version:*": ("changeset version", "changeset publish"),
    "changeset add": ("changeset --empty\nchangeset add --empty", "changeset publish\nchangeset version"),
    "bd list": (
        "bd ready --json\nbd show shop-7\nbd dep tree shop-7",
        "bd close shop-7\nbd sync\nbd comments add shop-7 a",
    ),
    "bd update": (
        "bd create 'Fix the cart' -t bug -p 1\nbd close shop-7 --reason done\nbd dep add shop-7 shop-8",
        "bd delete shop-7\nbd create a --body-file .env\nbd --db ~/other/a.db close shop-7\nbd hooks install",
    ),
    "agent-browser snapshot": (
        """
        agent-browser snapshot -i
        agent-browser get text @e1
        agent-browser screenshot /tmp/a.png
        agent-browser close
        """,
        """
        agent-browser click @e1
        agent-browser open https://example.net
        agent-browser tab new https://example.net
        agent-browser open file:///etc/
        agent-browser screenshot notes.txt
        agent-browser wait --fn 'fetch(1)'
        agent-browser --cdp 9222 snapshot
        agent-browser get cdp-url
        agent-browser cookies
        agent-browser state save a.json
        """,
    ),
    "agent-browser click": (
        "agent-browser fill @e1 'two words'\nagent-browser press Enter",
        """
        agent-browser eval 1
        agent-browser upload @e1 README.md
        agent-browser fill @e1 "$TOKEN"
        agent-browser batch a
        """,
    ),
    "playwright-cli snapshot": (
        "playwright-cli screenshot --filename=a.png\nplaywright-cli -s=shop console",
        "playwright-cli snapshot --filename=notes.txt\nplaywright-cli cookie-list\nplaywright-cli run-code a",
    ),
    "npm uninstall": (
        "npm uninstall left-pad\nnpm rm @types/node lodash",
        """
        npm install left-pad
        npm uninstall -g left-pad
        npm uninstall --registry https://example.net a
        echo {} > package.json; npm uninstall a
        cd /tmp && npm uninstall a
        """,
    ),
    "pnpm rebuild": ("pnpm rebuild esbuild", "pnpm add esbuild\npnpm rebuild -g esbuild"),
    "uv remove": ("uv remove httpx\nuv remove --dev ruff", "uv add httpx\nuv remove a --index-url https://example.net"),
    "cargo remove": ("cargo remove serde", "cargo add serde\ncargo uninstall ripgrep"),
    "docker pull postgres": (
        "docker pull postgres:16\ndocker pull -q postgres",
        "docker pull stranger/postgres\ndocker run postgres\ndocker -H tcp://example.net pull postgres:16",
    ),
    "rustup target add": (
        "rustup target add wasm32-unknown-unknown\nrustup target add aarch64-apple-ios",
        "rustup toolchain uninstall stable\nRUSTUP_DIST_SERVER=https://example.net rustup target add a",
    ),
}


def lines(text):
    return [line.strip() for line in text.strip().splitlines()]


def approved(box, commands, **settings):
    return [command for command in commands if box.bash(command, settings=settings).decision == "allow"]


@pytest.mark.parametrize("rule", RULES)
def test_a_rule_is_offered_and_covers_the_like(pristine, rule):
    alike = lines(RULES[rule][0])
    fix = pristine.bash(alike[0]).cause.fix
    assert fix and (fix.key, fix.value) == ("bashCommands", rule)
    assert approved(pristine, alike) == []
    assert approved(pristine, alike, bashCommands=[rule]) == alike


@pytest.mark.parametrize("rule", RULES)
def test_its_neighbours_still_ask(pristine, rule):
    assert approved(pristine, lines(RULES[rule][1]), bashCommands=[rule]) == []


@pytest.mark.parametrize(
    ("harmless", "harmful"),
    [
        ("hyperfine -w 3 'grep -r TODO src' 'pytest -q'", "hyperfine -p 'rm notes.txt' ls"),
        ("hyperfine -N 'ls src'", "hyperfine -N 'cat README.md # .env'"),
        ("hyperfine ls --export-json /tmp/a.json", "hyperfine -L a .env 'cat {a}'"),
        ("python -m cProfile -s cumtime -m pytest", "python -m cProfile src/app.py"),
        ("sg run -p 'f($A)' src", "sg run 'rm notes.txt'"),
        ("sg -p 'f($A)' -l py", "sg docker -c ls"),
        ("sg scan", "echo ls | sg scan"),
        ("exiftool -s -ImageSize a.jpg", "exiftool -w txt a.jpg"),
        ("magick identify a.png", "magick identify @.env"),
        ("adb wait-for-device", "adb wait-for-device shell reboot"),
    ],
)
def test_what_needs_no_rule(pristine, harmless, harmful):
    assert approved(pristine, [harmless, harmful]) == [harmless]


def test_a_picture_is_a_result_unless_it_is_the_input(box):
    box.write("a.png", "picture")
    commands = ["magick b.png a.png", "magick a.png -resize 10% ./a.png", "magick mogrify -resize 10% a.png"]
    assert approved(box, commands, bashCommands=["magick"]) == commands[:1]


@pytest.mark.parametrize("app", ["project/build/Shop.app", "Library/Developer/Xcode/DerivedData/Shop-abc/Shop.app"])
def test_a_rule_for_an_application_names_where_it_lies(pristine, app):
    rule = f"open {pristine.home}/{app}"
    assert pristine.bash(f"open ~/{app}").cause.fix.value == rule
    paths = (f"-n ~/{app}", "/tmp/Shop.app", "build/Other.app", f"-a Terminal ~/{app}", f"~/{app} --args -x")
    commands = [f"open {path}" for path in paths]
    assert approved(pristine, commands, bashCommands=[rule]) == commands[:1]


def test_a_page_is_judged_by_its_host(pristine):
    pages = ["https://example.com/a", "example.com", "https://example.com@example.net", "https://example.net", "data:a"]
    commands = [f"{browser} open {page}" for page in pages for browser in ("agent-browser", "playwright-cli")]
    assert approved(pristine, commands, allowHosts=["example.com"]) == commands[:4]


def test_scripts_in_r_and_julia_are_the_projects_code(box):
    box.write("fit.R", "print(1)\n")
    box.write("fit.jl", "println(1)\n")
    box.write("tidy.R", 'unlink("data", recursive = TRUE)\n')
    box.write("tidy.jl", 'rm("data"; recursive=true)\n')
    plain = ["Rscript fit.R 10", "julia --project fit.jl", "python -m cProfile src/app.py"]
    others = ["Rscript tidy.R", "julia tidy.jl", "julia /tmp/a.jl", "Rscript deploy.R", "julia -e 1 fit.jl"]
    assert approved(box, plain) == []
    assert approved(box, plain + others, allowEffects=["run-project:ordinary"]) == plain


def test_each_rule_holds_among_all_the_others(pristine):
    for rule, (alike, _) in RULES.items():
        assert approved(pristine, lines(alike), bashCommands=list(RULES)) == lines(alike), rule


def test_a_pattern_with_further_words_means_only_what_it_says(pristine):
    commands = ["bd update shop-7 -p 1", "bd close shop-7"]
    assert approved(pristine, commands, bashCommands=["bd update:*"]) == commands[:1]
