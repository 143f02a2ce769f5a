"""Holds the shell analysis to what bash and zsh really do with generated scripts.

    PYTHONPATH=util:tests python -m oracles.parser_oracle --scripts 100000 --seed 1

A script is *understood* if Vannevar finds nothing unknown in it but the stand-ins' names. An *escape* is a command,
argument list, directory, input or opened file of an understood script that Vannevar did not predict.
"""

import argparse
import re
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

from hypothesis import HealthCheck, Phase, given, seed, settings

from oracles.predictions import Prediction
from oracles.real_shells import SHELLS, RealShells
from oracles.scripts import scripts
from support.bubblewrap import obstacle

_BATCH = 500


def generated(count, first_seed):
    """Yield `count` different scripts."""
    seen, batch = set(), []
    quietly = settings(
        max_examples=_BATCH, database=None, deadline=None, phases=[Phase.generate], suppress_health_check=HealthCheck
    )
    while len(seen) < count:
        seed(f"{first_seed} {len(seen)}")(quietly(given(scripts)(lambda script: batch.append(script))))()
        for script in batch:
            if script not in seen and len(seen) < count:
                seen.add(script)
                yield script
        batch.clear()


class Oracle:
    def __init__(self, shells):
        self._shells = shells
        self.tally = Counter()

    def escapes(self, script):
        """What either shell did that was not predicted; None if the script is not understood, and so is not run."""
        prediction = Prediction(script, self._shells.cwd, self._shells.environment)
        self.tally["scripts"] += 1
        if prediction.doubts:
            return None
        self.tally["understood"] += 1
        escapes = []
        for shell in SHELLS:
            observed = self._shells.run(shell, script)
            self.tally.update(commands=len(observed.runs), files=len(observed.read) + len(observed.written))
            self.tally["unfinished"] += not observed.finished
            self.tally[shell] += bool(observed.runs)
            escapes += (f"{shell} {miss}" for miss in prediction.misses(observed))
        return escapes

    def shrunk(self, script):
        """The script with every run of tokens cut out that the escape can do without."""
        tally, tokens = self.tally.copy(), re.findall(r"\w+|\W", script)
        for length in (32, 16, 12, 8, 7, 6, 5, 4, 3, 2, 1):
            at = 0
            while at < len(tokens):
                shorter = tokens[:at] + tokens[at + length :]
                if self.escapes("".join(shorter)):
                    tokens = shorter
                else:
                    at += 1
        self.tally = tally
        return "".join(tokens)


def summary(tally):
    return (
        "{scripts:,} scripts, {understood:,} understood ({share:.1%}) and run; {bash:,} reached a command in bash and "
        "{zsh:,} in zsh; {commands:,} commands and {files:,} opened files compared; {unfinished} runs cut short; "
        "{escapes} escapes"
    ).format_map(Counter({**tally, "share": tally["understood"] / tally["scripts"]}))


def _one_job(count, first_seed):
    with tempfile.TemporaryDirectory() as folder, RealShells(folder) as shells:
        oracle = Oracle(shells)
        for number, script in enumerate(generated(count, first_seed), 1):
            if escapes := oracle.escapes(script):
                oracle.tally["escapes"] += 1
                shrunk = oracle.shrunk(script)
                print(repr(shrunk), *Oracle(shells).escapes(shrunk) or escapes, sep="\n    ", flush=True)
            if number % 5000 == 0:
                print(f"job {first_seed}: {summary(oracle.tally)}", file=sys.stderr, flush=True)
    return oracle.tally


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--scripts", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=4, help="sandboxes at once, each with scripts of its own")
    options = parser.parse_args()
    if reason := obstacle(*SHELLS):
        sys.exit(reason)
    jobs = range(options.jobs)
    counts = [len(range(job, options.scripts, options.jobs)) for job in jobs]
    with ProcessPoolExecutor(options.jobs) as pool:
        tally = sum(pool.map(_one_job, counts, [f"{options.seed}.{job}" for job in jobs]), Counter())
    print(summary(tally))
    sys.exit(bool(tally["escapes"]))


if __name__ == "__main__":
    main()
