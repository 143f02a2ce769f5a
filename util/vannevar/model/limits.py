"""Bounds on the work that one decision may take. Past any of them the answer is a prompt that names it."""

COMMAND_CHARACTERS = 4_000_000
SCRIPT_BYTES = 1_000_000
NESTING = 40
COMMANDS = 25_000
DOUBTFUL_COMMANDS = 5_000  # those that are searched for hazards
GIT_QUESTIONS = 300
DEEP_LOOPS = 4  # from this many loops inside one another, the next limit holds
WORDS_IN_DEEP_LOOPS = 1_200
WORDS = 200_000  # in all commands together
PATHS = 25_000  # that all commands together touch
PIECES = 100_000  # words, and the quotes and expansions in them
COMPOUND_TOKENS = 4_000  # commands, keywords and operators in one pipeline, loop, function or the like
ARGUMENTS = 20_000
PATH_CHARACTERS = 4_096
BRACE_WORDS = 4_096
GLOB_MATCHES = 10_000
VALUES_PER_VARIABLE = 64
VALUE_CHARACTERS = 4_000_000
READINGS_PER_COMMAND = 512
TREE_ENTRIES = 500_000
SECONDS = 3.0
REASON_CHARACTERS = 400


def check(count: int, bound: int, unit: str) -> None:
    if count > bound:
        raise LimitExceeded(bound, unit)


class LimitExceeded(Exception):
    def __init__(self, bound: float, unit: str) -> None:
        super().__init__(f"past the limit of {bound:,} {unit}")
