"""What the name of a library's function, attribute or option says about it."""

from __future__ import annotations

import re

from vannevar.commands.engine.task_names import name_words
from vannevar.commands.languages import names_a_secret
from vannevar.commands.languages.guesses import names_a_hazard

_ACTS = frozenset(
    """run runstring runcode call invoke launch main cli fork terminate evaluate import globals locals breakpoint edit
    send sendmail post put patch request requests fetch urlopen urlretrieve download connect listen socket http client
    session submit notify mail completion completions hub clipboard grab screenshot pull clone
    pretrained gbq bigquery database trash rimraf
    clean cleanup clear rmtree removedirs move mv rename renames cp copyfile copytree extractall unpack touch mkdir
    makedirs chmod chown chdir symlink hardlink overwrite
    env environ environb getenv putenv dotenv secret secrets credential credentials keyring keychain password passwd
    pickle unpickle unpickler unsafe""".split()
)
_TELLING_PHRASES = r"\w+ token$|empty (dir|directory|folder)"
# These hold one of the words above, and only compute.
_COMPUTES = frozenset("reset_index drop_duplicates drop_nulls drop_nans startsWith start_with? starts_with".split())
_FORMATS = "csv|json|excel|parquet|feather|hdf|html|latex|markdown|xml|stata|orc|netcdf|zarr|string|yaml|toml"
# The words that may stand anywhere in a name.
_WRITES = rf"(im)?save\w*|(im)?write|writer|dump|export|persist|store|sink|(to|output) ?(file|disk)|to ({_FORMATS})"
_READS_A_FILE = r"open|(im)?read|reader|readlines|load(txt|mat)?|genfromtxt|(from|excel) ?file|scan|glob|listdir"
_TAKES_A_FILE = r"file|memmap"
_READS_A_FILE_OR_TEXT = r"parse|validate|lint|analy[sz]e|walk"
_NAMED_AFTER_WHAT_THEY_READ = ("Image", "Document", "Presentation", "sharp")
_ADDRESS_OPTION = r"url|uri|endpoint|dsn"
_PATH_OPTION = r"path|file|filename|filepath|fname|fp|buf|dir|directory|folder"
_FOLDER_OPTION = r"\w*dirs?|paths|files|root|cwd|base|src|source|target|in|input|out|output|to|into|project|repo"
_OUTPUT_OPTION = r"(out|output|dest|destination|dst|save|export|write) ?(file|filename|path|dir|folder|to)?"
_RISKY_OPTIONS = frozenset(
    "shell cmd command exec executable eval pickle unsafe trust loader host hostname proxy overwrite".split()
)


def is_refused(name: str) -> bool:
    """Whether it leads to a secret, or says that it runs, sends, moves or destroys something."""
    if name in _COMPUTES:
        return False
    acts = names_a_hazard(name) or not _ACTS.isdisjoint(name_words(name))
    return acts or name.startswith("__") or names_a_secret(name) or _has(_TELLING_PHRASES, name)


def writes(function: str) -> bool:
    return _has(_WRITES, function)


def may_return_its_output(function: str) -> bool:
    """Such a function writes only if it is given a place, as `to_csv` does."""
    return _has(rf"dump|to ({_FORMATS})", function)


def opens(function: str) -> bool:
    return _has(_READS_A_FILE, function) or _has(_TAKES_A_FILE, function)


def only_reads(function: str) -> bool:
    reads = _has(_READS_A_FILE, function) or _has(_READS_A_FILE_OR_TEXT, function)
    return (reads and not writes(function)) or function in _NAMED_AFTER_WHAT_THEY_READ


def is_risky_option(keyword: str) -> bool:
    return not _RISKY_OPTIONS.isdisjoint(name_words(keyword))


def is_path_option(keyword: str) -> bool:
    return _has(_PATH_OPTION, keyword)


def may_take_a_folder(keyword: str) -> bool:
    return is_path_option(keyword) or is_output_option(keyword) or _has(_FOLDER_OPTION, keyword)


def is_address_option(keyword: str) -> bool:
    return _has(_ADDRESS_OPTION, keyword)


def is_output_option(keyword: str) -> bool:
    return re.fullmatch(_OUTPUT_OPTION, " ".join(name_words(keyword))) is not None


def _has(words: str, name: str) -> bool:
    return re.search(rf"\b({words})\b", " ".join(name_words(name))) is not None
