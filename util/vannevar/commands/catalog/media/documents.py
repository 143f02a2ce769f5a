"""Pandoc, TeX and Typst. A document can pull in other files, so the same call must not have written it."""

from __future__ import annotations

import os
import re

from vannevar.commands.catalog.media.files import check_name, write_result
from vannevar.commands.catalog.shared.gists import beyond_gist, record_gist, takes_a_program_from_its_input
from vannevar.commands.catalog.shared.toolchains import allow_only
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.commands.languages import source
from vannevar.model.effects import Effect, Kind
from vannevar.shell.values import example

_FORMAT = r"\w+([+-]\w+)*"  # anything else is a reader or writer in Lua
_PANDOC_FILES = (
    "--template --reference-doc --metadata-file --bibliography --csl --css --include-in-header --include-before-body "
    "--include-after-body --epub-cover-image"
).split()
_TEX = OptionList(
    flags="-interaction= -halt-on-error -file-line-error -synctex= -no-shell-escape -draftmode -recorder",
    options={
        "-output-directory|-outdir": "write",
        "-shell-escape|-enable-write18": "adds unknown",
    },
)


def _read_documents(call: Call, names: list[str]) -> None:
    if not names or any(source(call, name) is not None for name in names):
        takes_a_program_from_its_input(call)
    call.use("code", *names)


def _pandoc(call: Call) -> None:
    record_gist(call, "pandoc", "converts a document")
    allow_only(call, "--from", _FORMAT)
    allow_only(call, "--to", _FORMAT)
    allow_only(call, "--pdf-engine", "pdflatex|xelatex|lualatex|tectonic|typst|weasyprint|wkhtmltopdf")
    inputs = [*call.operands, *call.values(*_PANDOC_FILES)]
    for name in inputs:
        check_name(call, name)
    for setting in call.values("--variable", "--metadata"):
        if not re.fullmatch(r"[\w ,.:=&'-]*", example(setting)):
            beyond_gist(call, setting, "may name a file or hold code")
        call.guess_paths(re.split("[:=]", setting)[1:], [Kind.READ])  # as `css` and `bibliography` take
    _read_documents(call, call.operands)
    for path in call.values("--output"):
        write_result(call, path, inputs)


def _tex(call: Call) -> None:
    record_gist(call, call.name, "typesets a document")
    for name in call.operands:
        if not re.fullmatch(r"[\w./-]+", example(name)):
            beyond_gist(call, name, "may be code")
        stem = os.path.splitext(os.path.basename(name))[0]
        call.use("write", os.path.join(call.value("-outdir") or "", f"{stem}.pdf"))
    if call.operands or call.name != "latexmk":
        _read_documents(call, [*call.operands, *(f"{name}.tex" for name in call.operands if not name.endswith(".tex"))])


def _latexmk(call: Call) -> None:
    """It runs the Perl in the working directory's `latexmkrc`."""
    _tex(call)
    if not call.is_in_project("."):
        call.record(Effect(Kind.UNKNOWN, call.origin, "runs settings from outside the project", beyond_patterns=True))
    call.use("code", *filter(call.was_changed, ("latexmkrc", ".latexmkrc")))


def _typst(call: Call) -> None:
    record_gist(call, "typst compile", "typesets a document")
    inputs = call.operands[:1]
    _read_documents(call, inputs)
    beside_it = [f"{os.path.splitext(name)[0]}.{call.value('--format') or 'pdf'}" for name in inputs]
    for path in call.operands[1:] or beside_it:
        write_result(call, path, inputs)


command(
    "pandoc",
    flags="-s|--standalone --toc|--table-of-contents --toc-depth= -N|--number-sections --wrap= --columns= --dpi= "
    "--shift-heading-level-by= --top-level-division= --slide-level= --markdown-headings= --track-changes= --mathml "
    "--mathjax --katex -C|--citeproc --listings --no-highlight --reference-links --strip-comments --quiet --verbose",
    options={
        "-o|--output": "own",
        "-f|-r|--from|--read": "own",
        "-t|-w|--to|--write": "own",
        "-V|--variable": "own",
        "-M|--metadata": "own",
        "--pdf-engine": "own",
        "--highlight-style": "maybe-path",
        "--template": "code",
        "--metadata-file": "code",
        "-H|--include-in-header": "code",
        "-B|--include-before-body": "code",
        "-A|--include-after-body": "code",
        "--reference-doc": "read",
        "--bibliography": "read",
        "--csl": "read",
        "-c|--css": "read",
        "--epub-cover-image": "read",
        "--resource-path": "maybe-path",
        "--extract-media": "output",
        "-F|--filter": "program",
        "-L|--lua-filter": "program",
        "-d|--defaults": "program",
        "--pdf-engine-opt": "program",
    },
    operands="own*",
    help="--help --version -h -v",
    then=_pandoc,
    examples={"pandoc -s a.md -o a.pdf": "unknown, read a.md, write a.pdf"},
)
command(
    "pdflatex|xelatex|lualatex",
    include=[_TEX],
    operands="own*",
    syntax="long",
    help="--help --version -help -version",
    then=_tex,
    examples={"pdflatex -interaction=nonstopmode docs/a.tex": "unknown, read docs/a.tex, write a.pdf"},
)
command(
    "latexmk",
    include=[_TEX],
    flags="-pdf -pdfxe -pdflua -xelatex -lualatex -bibtex -quiet -silent -f -g -c",
    options={
        "-e": "program",
        "-r": "program",
    },
    operands="own*",
    syntax="long",
    help="--help --version -help -version",
    then=_latexmk,
    examples={"latexmk -pdf a.tex": "unknown, read a.tex, write a.pdf"},
)
command("typst", help="--help --version -h -V", subcommand_help="--help")
command(
    "typst compile|c|watch|w",
    flags="-f|--format= --ppi= --pages= --input= --diagnostic-format= --ignore-system-fonts --pdf-standard=",
    options={
        "--root": "read",
        "--font-path": "list",
        "--open": "adds unknown",  # the next word may name the viewer
    },
    operands="own*",
    then=_typst,
    examples={"typst compile a.typ": "unknown, read a.typ, write a.pdf"},
)
