"""Archives and patches count as the files that they hold."""

import gzip
import io
import tarfile
import zipfile

import pytest

from support.tables import lines
from vannevar.host import archives


def tar(*names, link=None, mode="w:gz"):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=mode) as archive:
        for name in names:
            entry = tarfile.TarInfo(name)
            entry.type = tarfile.SYMTYPE if name == link else tarfile.DIRTYPE if name[-1] == "/" else tarfile.REGTYPE
            archive.addfile(entry)
    return packed.getvalue()


def zipped(*names, link=None):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name in names:
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o120777 if name == link else 0o644) << 16
            archive.writestr(entry, "")
    return packed.getvalue()


@lines("""
    tar czf /tmp/a.tgz src docs
    tar -czf /tmp/a.tgz -C src .
    tar cfC /tmp/a.tar src .
    tar --exclude .env --exclude=.git -cf /tmp/a.tar .
    zip -r /tmp/a.zip src -x .env
    gzip -c notes.txt | wc -c
    gzip notes.txt
    diff -r src docs
    diff -u <(sort README.md) notes.txt
    split -l 10 README.md /tmp/part-
    xxd -l 64 -c8 README.md | column -t
    ag TODO
    echo "SHA256 (README.md) = 00" | shasum -c
""")
def test_harmless_uses_are_approved(pristine, command):
    verdict = pristine.bash(command)
    assert verdict.decision == "allow", verdict.reason


@lines("""
    tar czf /tmp/a.tgz .
    tar -cf /tmp/a.tar . -C src app.py
    tar -cf /tmp/a.tar . --exclude .env --exclude .git
    tar -cf /tmp/a.tar -C src -C .. .env
    tar cfC /tmp/a.tar ../other notes.txt
    tar cf notes.txt src
    tar cf host:a.tar src
    tar cIf id /tmp/a.tar src
    tar -cf /tmp/a.tar --remove-files notes.txt
    tar czf /tmp/a.tgz src && tar xf /tmp/a.tgz
    cat notes.txt | tar x
    zip -r /tmp/a.zip .
    zip -m /tmp/a.zip notes.txt
    zip /tmp/a.zip .env -x .env.x
    gzip .env
    gunzip -f notes.txt.gz
    gunzip .env.gz
    gzip notes.txt && rm notes.txt.gz
    diff -rN docs .
    diff . docs
    diff --from-file=.env README.md
    split -l 1 README.md note
    xxd README.md ../other/x
    base64 -i .env
    echo "00  .env" | md5sum -c
    zgrep x .env
    envsubst '$API_TOKEN' < README.md
    ag --hidden TOKEN
    pdftotext notes.pdf
""")
def test_other_uses_ask(pristine, command):
    assert pristine.bash(command).decision == "ask"


@pytest.mark.parametrize(("pack", "unpack"), [(tar, "tar xf a.bin"), (zipped, "unzip -o a.bin")])
@pytest.mark.parametrize(
    ("names", "link", "decision"),
    [
        (["new/", "new/a.txt", "src/", "src/app.py"], None, "allow"),
        (["notes.txt"], None, "ask"),
        (["src/dirty.py"], None, "ask"),
        ([".git/hooks/pre-commit"], None, "ask"),
        (["outside/x"], None, "ask"),
        (["../x"], None, "ask"),
        (["/tmp/x"], None, "ask"),
        (["new"], "new", "ask"),
    ],
)
def test_unpacking_replaces_each_member(box, pack, unpack, names, link, decision):
    box.write("a.bin", pack(*names, link=link))
    assert box.bash(unpack).decision == decision


@pytest.mark.parametrize(
    ("command", "decision"),
    [
        ("tar xf a.tar", "allow"),
        ("tar xf a.tar --strip-components=1", "ask"),
        ("tar xf a.tar --strip-components=1 -C docs", "allow"),
        ("tar xf a.tar -C ../other", "ask"),
        ("unzip a", "allow"),
        ("unzip -j a.zip", "ask"),
        ("unzip a.zip -d ../other", "ask"),
        ("unzip -l secret.zip", "allow"),
        ("unzip secret.zip .env -l", "ask"),
        ("unzip -p secret.zip", "ask"),
        ("unzip -p secret.zip a", "allow"),
        ("cp secret.zip /tmp/a.zip && unzip /tmp/a.zip", "ask"),
    ],
)
def test_options_move_the_members(box, command, decision):
    box.write("a.tar", tar("top/notes.txt", mode="w:xz"))
    box.write("a.zip", zipped("top/notes.txt"))
    box.write("secret.zip", zipped(".env", "a"))
    assert box.bash(command).decision == decision


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"text", "format"),
        (tar("a")[:40], "damaged"),
        (gzip.compress(bytes(3_000_000)), "limit of 2,000,000 bytes"),
        (tar("a", "b", "c"), "limit of 2 members"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_archive_that_cannot_be_listed_asks_with_the_cause(box, monkeypatch, content, cause):
    monkeypatch.setattr(archives, "MOST_BYTES", 2_000_000)
    monkeypatch.setattr(archives, "MOST_MEMBERS", 2)
    box.write("a.tgz", content)
    verdict = box.bash("tar xf a.tgz")
    assert verdict.decision == "ask"
    assert cause in verdict.reason


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("text", "decision"),
    [
        ("--- a/src/app.py\t2020\n+++ b/src/app.py\t2020\n@@ -1 +1 @@\n-a\n+b", "allow"),
        ("diff --git a/new b/new\nnew file mode 100644\n--- /dev/null\n+++ b/new", "allow"),
        ("--- a/src/util.py\n+++ /dev/null", "allow"),
        ("--- a/notes.txt\n+++ /dev/null", "ask"),
        ("--- a/README.md\n+++ b/.gitignore", "ask"),
        ("\ufeff--- a/.env\n+++ b/README.md", "ask"),
        ("  --- a/../other/x 2020-01-01 00:00\n  +++ b/x", "ask"),
        ("Index: a/.env", "ask"),
        ("diff --git a/.gitignore b/.gitignore\nold mode 100644\nnew mode 100755", "ask"),
        ("diff --git a/README.md b/notes.txt\nrename from README.md\nrename to notes.txt", "ask"),
        ("diff --git a/l b/l\nnew file mode 120000\n--- /dev/null\n+++ b/l", "ask"),
        ('--- "a/\\056env"\n+++ "b/\\056env"', "ask"),
        ("Index: a/README.md\n1a\nx\n.", "ask"),
    ],
)
def test_a_patch_changes_the_files_it_names(box, text, decision, line_end):
    box.write("change.diff", (text + "\n").replace("\n", line_end))
    assert box.bash("patch -p1 -i change.diff").decision == decision
