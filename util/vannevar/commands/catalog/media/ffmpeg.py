"""FFmpeg. Its filters, formats and protocols can open any file, device or address, so only listed ones pass."""

from __future__ import annotations

import re

from vannevar.commands.catalog.media.files import PICTURES, RECORDINGS, check_name, has_ending, write_result
from vannevar.commands.catalog.shared.gists import beyond_gist, record_gist
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.shell.values import example, is_known

_FORMATS = re.compile(rf"{PICTURES}|{RECORDINGS}|matroska|image2(pipe)?|rawvideo|[sf](16|32)le|adts|null|lavfi")
_FILTERS = frozenset(
    """scale crop pad fps format setsar setdar setpts trim select thumbnail tile transpose rotate hflip vflip overlay
    hstack vstack concat split fade xfade reverse loop tpad zoompan eq hue negate boxblur gblur unsharp drawbox yadif
    colorkey chromakey mpdecimate palettegen paletteuse cropdetect blackdetect showinfo null
    volume volumedetect loudnorm atempo atrim asetpts afade acrossfade adelay apad amix amerge asplit aresample aformat
    pan highpass lowpass silencedetect silenceremove astats showwavespic showspectrumpic anull
    color testsrc testsrc2 smptebars nullsrc sine anullsrc anoisesrc""".split()
)
_LABELS = r"\s*(?:\[[\w:]+\]\s*)*"
_FILTER = re.compile(rf"{_LABELS}(\w+)(=[^\[\]]*)?{_LABELS}")
_QUOTED = re.compile(r"\\.|'[^']*'", re.DOTALL)
# A slash before a setting's name loads its value from a file.
_SETTING_WITH_A_FILE = re.compile(r"[=:]\s*/|file|kdtree")
_STREAMS = re.compile(r"-|pipe:[012]?")
_GRAPH_OPTIONS = ("-vf", "-af", "-filter:v", "-filter:a", "-filter_complex", "-lavfi")
_PER_STREAM = "c codec b q qscale r s profile level tag pix_fmt frames ar ac crf preset maxrate bufsize disposition"
_SPECIFIERS = ("", ":v", ":a", ":s", ":v:0", ":v:1", ":a:0", ":a:1")


def _check_graph(call: Call, graph: str) -> None:
    text = example(graph)
    filters = [_FILTER.fullmatch(piece) for piece in re.split("[,;]", _QUOTED.sub("?", text))]
    are_listed = all(found and found[1] in _FILTERS for found in filters)
    if not is_known(text) or not are_listed or _SETTING_WITH_A_FILE.search(re.sub(r"['\\]", "", text)):
        beyond_gist(call, graph, "may open files or addresses")


def _inputs(call: Call) -> list[str]:
    """The files among them. After `-f lavfi`, the next input is a graph of filters."""
    files, is_graph = [], False
    for option, values in call.match.given:
        if option.names == ("-f",):
            is_graph = values == ("lavfi",)
        elif option.names == ("-i",) and values:
            if is_graph:
                _check_graph(call, values[0])
            elif not _STREAMS.fullmatch(values[0]):
                files.append(values[0])
            is_graph = False
    return files


def _ffmpeg(call: Call) -> None:
    record_gist(call, "ffmpeg", "converts sound or video")
    if call.match.dashes is not None:
        beyond_gist(call, "--", "hides the options after it")
    for name in call.values("-f"):
        if not _FORMATS.fullmatch(name):
            beyond_gist(call, name, "may be a device or a list of files")
    for graph in call.values(*_GRAPH_OPTIONS):
        _check_graph(call, graph)
    inputs = _inputs(call)
    outputs = [name for name in call.operands if not _STREAMS.fullmatch(name)]
    for name in (*inputs, *outputs):
        check_name(call, name)
        if name != "/dev/null" and not has_ending(name, f"{PICTURES}|{RECORDINGS}"):
            beyond_gist(call, name, "may be a list of files or a script")
    call.read(*inputs)
    for name in outputs:
        write_result(call, name, inputs)


command(
    "ffmpeg",
    flags="-y -n -hide_banner -nostdin -stats -nostats -v|-loglevel= -ss= -sseof= -t= -to= -itsoffset= -an -vn -sn -dn "
    "-map= -map_metadata= -map_chapters= -metadata= -metadata:s:v= -metadata:s:a= -vcodec= -acodec= -vframes= -ab= "
    "-aspect= -framerate= -video_size= -pixel_format= -sample_fmt= -start_number= -loop= -stream_loop= -shortest "
    "-movflags= -tune= -g= -bf= -qp= -minrate= -quality= -lossless= -compression_level= -deadline= -cpu-used= -row-mt= "
    "-threads= -vsync= -fps_mode= -update= -strict= -re -copyts -avoid_negative_ts= -fflags= -hwaccel= -sws_flags= "
    "-color_range= -colorspace= -color_primaries= -color_trc= -encoders -decoders -codecs -formats -filters "
    + " ".join(f"-{name}{specifier}=" for name in _PER_STREAM.split() for specifier in _SPECIFIERS),
    options={
        "-i": "own",
        "-f": "own",
        **dict.fromkeys(_GRAPH_OPTIONS, "own"),
    },
    operands="own*",
    syntax="long",
    help="-version --version -h --help",
    then=_ffmpeg,
    examples={
        "ffmpeg -y -i a.mov -vf scale=640:-1 -c:v libx264 b.mp4": "unknown, read a.mov, write b.mp4",
        "ffmpeg -f lavfi -i sine=440 -t 1 -f null -": "unknown",
    },
)
