"""Feeds the scanner arbitrary text under atheris (`pip install atheris`). It is not part of the test suite.

    PYTHONPATH=util:tests python -m oracles.fuzz_scanner -max_total_time=1200

Only ShellSyntaxError and LimitExceeded may come out, and no input may take long. Other arguments go to libFuzzer.
"""

import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["vannevar.shell"]):
    from vannevar.shell.scanner import parse

import bashlex  # noqa: F401  (so that no input is charged for its slow import)

from oracles.parser_oracle import generated
from vannevar.model.limits import LimitExceeded
from vannevar.shell.tree import ShellSyntaxError

_PROCESSOR_SECONDS = 1.0
_STRETCHED_CHARACTERS = 20_000


def one_input(data):
    text = data.decode(errors="replace")
    if data and data[0] % 64 == 0:
        # A short input cannot show quadratic time, so now and then a stretch of it is repeated.
        start = data[-1] * len(text) // 256
        stretch = text[start : start + 1 + data[0] // 64 * 2] or " "
        text = text[1:start] + stretch * (_STRETCHED_CHARACTERS // len(stretch)) + text[start:]
    started = time.process_time()
    with suppress(ShellSyntaxError, LimitExceeded):
        parse(text)
    if time.process_time() - started > _PROCESSOR_SECONDS:
        raise TimeoutError(f"slow on {len(text)} characters: {text[:300]!r}")


def main():
    corpus = Path(tempfile.mkdtemp(prefix="scanner-corpus-"))
    for number, script in enumerate(generated(500, 1)):
        (corpus / str(number)).write_text(script, encoding="utf-8")
    options = ["-max_len=1024", "-print_final_stats=1", f"-artifact_prefix={corpus}/"]
    atheris.Setup([sys.argv[0], *options, *sys.argv[1:], str(corpus)], one_input)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
