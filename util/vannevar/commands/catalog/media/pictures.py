"""ImageMagick, and the programs that draw a picture from a description."""

from __future__ import annotations

import re

from vannevar.commands.catalog.media.files import PICTURES, check_name, has_ending, write_result
from vannevar.commands.catalog.shared.gists import beyond_gist, record_gist
from vannevar.commands.engine.arguments import guess_words
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.shell.values import example, is_known

_MAGICK = OptionList(
    flags="-resize= -thumbnail= -scale= -sample= -crop= -extent= -shave= -chop= -splice= -trim -rotate= -flip -flop "
    "-auto-orient -strip -quality= -density= -units= -depth= -size= -geometry= -gravity= -background= -bordercolor= "
    "-border= -alpha= -channel= -separate -combine -colorspace= -colors= -type= -dither= -interlace= -filter= -fuzz= "
    "-sampling-factor= -compress= -transparent= -opaque= -colorize= -negate -normalize -auto-level -level= -gamma= "
    "-threshold= -modulate= -brightness-contrast= -blur= -gaussian-blur= -sharpen= -unsharp= -shadow= -flatten -append "
    "-composite -compose= -layers= -coalesce -delay= -loop= -dispose= -clone= -delete= -pointsize= -strokewidth= "
    "-weight= -metric= -repage= -quiet -verbose -monochrome -unique-colors -format= -label=",
    options={
        "-annotate": "text text",
        "-font": "maybe-path",
        "-fill": "own",
        "-stroke": "own",
        "-tile": "own",
        "-draw": "own",
        "-define": "own",
    },
)
_COLOUR = r"#?\w+|\w+\([\d.,% ]+\)"
# Any other value of these options may name a file.
_PLAIN_VALUES = {
    "-fill": _COLOUR,
    "-stroke": _COLOUR,
    "-tile": r"\d*x\d*",
    "-shadow": r"[\d.x%+-]+",  # to `montage` it is a flag
    "-draw": r"(?i)((point|line|(round)?rectangle|circle|ellipse|arc|poly(gon|line)|bezier)[-\d., ]+"
    r"|text[-\d., ]+'[^'\\]*' *)+",
    "-define": r"(png|webp|icon|heic|gif):[\w-]+=[\w,]+|jpeg:(extent|size)=\w+",
}
_OPERATORS = frozenset("( ) +repage +append +clone +swap +delete +dither +channel +antialias +adjoin".split())
_MADE_UP_PICTURE = re.compile(r"(xc|canvas|(radial-)?gradient|plasma):[\w#(),.% -]*|(label|caption):[^@]*")
_NO_FILE = re.compile(r"(histogram:)?(info|null|txt|png|jpe?g):-?|-")
_CODER = re.compile(r"^(png(8|24|32)?|jpe?g|ico|webp):", re.IGNORECASE)
_FRAMES = re.compile(r"\[[\d,x+-]+\]$")
_TEXT_FROM_A_FILE = re.compile(r"""^[\s'"]*@|['"]@""")


def _pictures(call: Call, words: list[str]) -> list[str]:
    """The files that these operands name."""
    named = [word for word in words if word not in _OPERATORS and not _NO_FILE.fullmatch(word)]
    files = [_FRAMES.sub("", _CODER.sub("", word)) for word in named if not _is_made_up(word)]
    for name in files:
        check_name(call, name)
        if name.startswith("+") or not has_ending(name, PICTURES):
            beyond_gist(call, name, "may be a script or an option")
    return files


def _is_made_up(word: str) -> bool:
    return is_known(example(word)) and bool(_MADE_UP_PICTURE.fullmatch(example(word)))


def _check_options(call: Call) -> None:
    if call.match.dashes is not None:
        beyond_gist(call, "--", "hides the options after it")
    for option, values in call.match.given:
        plain = _PLAIN_VALUES.get(option.names[0], r"(?s).*")
        for value in map(example, values):
            if not is_known(value) or _TEXT_FROM_A_FILE.search(value) or not re.fullmatch(plain, value):
                beyond_gist(call, value, "may name a file")


def _convert(call: Call) -> None:
    """The last word is the output, even where it looks like an option or an option's value."""
    record_gist(call, call.name, "converts pictures")
    _check_options(call)
    last = call.match.rest[-1:]
    if last and tuple(call.operands[-1:]) != last:
        beyond_gist(call, last[0], "is taken for the output")
    inputs = _pictures(call, call.operands[:-1])
    call.read(*inputs)
    for name in _pictures(call, call.operands[-1:]):
        write_result(call, name, inputs)


def _mogrify(call: Call) -> None:
    record_gist(call, call.name, "converts pictures")
    _check_options(call)
    if call.has("-format"):
        beyond_gist(call, "-format", "writes files under other names")
    for name in _pictures(call, call.operands):
        call.read(name)
        if not call.has("-format"):
            write_result(call, name, [name])


def _identify(call: Call) -> None:
    call.run(["identify", *call.match.rest], routine=True)


def _other_tool(call: Call) -> None:
    call.unknown("runs a script or uses the screen")
    guess_words(call, call.match.rest)


def _render(call: Call) -> None:
    record_gist(call, call.name, "draws a picture")
    inputs = [*call.operands, *call.values("--input")]
    call.read(*inputs)
    for path in call.values("-o"):
        write_result(call, path, inputs)


def _graphviz(call: Call) -> None:
    _render(call)
    if call.has("-O"):  # each output is named after its input and the format
        call.use("write", *(f"{name}.{kind}" for name in call.operands or ["noname.gv"] for kind in call.values("-T")))


def _mermaid(call: Call) -> None:
    _render(call)
    if not call.has("-o"):
        call.use("write", *(f"{name}.{call.value('-e') or 'svg'}" for name in call.values("--input")))


command(
    "magick|convert",
    include=[_MAGICK],
    operands="own*",
    syntax="long",
    help="--help -help --version -version",
    then=_convert,
    examples={
        "magick a.png -resize 50% +repage PNG32:b.png": "unknown, read a.png, write b.png",
        "convert -size 8x8 xc:red a.png": "unknown, write a.png",
    },
)
command("magick convert|montage|composite|compare", include=[_MAGICK], operands="own*", then=_convert)
command(
    "magick mogrify",
    include=[_MAGICK],
    operands="own*",
    then=_mogrify,
    examples={"magick mogrify -strip a.png": "unknown, read a.png, write a.png, replace a.png"},
)
command(
    "magick identify",
    flags="-*",
    operands="own*",
    then=_identify,
    examples={"magick identify -format %w a.png": "read a.png"},
)
command(
    "magick animate|conjure|display|import|stream",
    flags="-*",
    operands="own*",
    then=_other_tool,
    examples={"magick animate": "unknown"},
)
command(
    "rsvg-convert",
    flags="-w|--width= -h|--height= -f|--format= -b|--background-color= -z|--zoom= -x|--x-zoom= -y|--y-zoom= "
    "-d|--dpi-x= -p|--dpi-y= -a|--keep-aspect-ratio --page-width= --page-height= --left= --top= -i|--export-id=",
    options={
        "-o|--output": "own",
        "-s|--stylesheet": "read",
    },
    operands="own*",
    help="--help --version -v",
    then=_render,
    examples={"rsvg-convert -w 64 a.svg -o a.png": "unknown, read a.svg, write a.png"},
)
command(
    "dot|neato|fdp|sfdp|circo|twopi",
    flags="-Oqv -T= -K=",
    options={
        "-o": "own",
        "-G": "maybe-path",
        "-N": "maybe-path",
        "-E": "maybe-path",
    },
    operands="own*",
    help="-V -?",
    then=_graphviz,
    examples={
        "dot -Tpng a.dot -o a.png": "unknown, read a.dot, write a.png",
        "dot -Tsvg -O a.dot": "unknown, read a.dot, write a.dot.svg",
    },
)
command(
    "mmdc",
    flags="-t|--theme= -w|--width= -H|--height= -b|--backgroundColor= -s|--scale= -e|--outputFormat= -f|--pdfFit "
    "-q|--quiet",
    options={
        "-i|--input": "own",
        "-o|--output": "own",
        "-c|--configFile": "read",
        "-C|--cssFile": "read",
        "-p|--puppeteerConfigFile": "program",
    },
    help="--help --version -h -V",
    then=_mermaid,
    examples={"mmdc -i a.mmd": "unknown, read a.mmd, write a.mmd.svg"},
)
