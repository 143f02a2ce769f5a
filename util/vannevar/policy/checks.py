"""What a check task, such as `npm test` or `make lint`, may do unasked.

A check may run the project's code, known or not, as a test could. What its body plainly shows still counts.
"""

from __future__ import annotations

import os

from vannevar.host import is_within
from vannevar.model.effects import Check, Effect, Kind
from vannevar.policy.places import Places


def is_excused(effect: Effect, places: Places) -> bool:
    if not effect.checks:
        return False
    if effect.guess:
        return not _is_elsewhere_in_home(effect, places)
    if effect.inherited_variable:
        return not effect.inexcusable
    if effect.kind is Kind.READ:
        return _loads_an_env_file(effect, places)
    if effect.kind in (Kind.UNKNOWN, Kind.RUN_PROJECT):
        return not effect.inexcusable and any(_is_the_checks_own_code(effect, check) for check in effect.checks)
    return False


def _is_elsewhere_in_home(effect: Effect, places: Places) -> bool:
    return effect.path is not None and is_within(effect.path, places.host.home) and places.area(effect.path) == "other"


def _loads_an_env_file(effect: Effect, places: Places) -> bool:
    """That shows no more of the project's file than the tests, which read it anyway, could."""
    by_program = effect.origin.argv[:1] in (("dotenv",), ("env-cmd",))
    by_option = any(name.startswith("--env-file") for name in effect.option)
    return (by_program or by_option) and effect.path is not None and places.area(effect.path) == "project"


def _is_the_checks_own_code(effect: Effect, check: Check) -> bool:
    """It does not come from an option that the agent added, and its first words name no deployment or the like."""
    from vannevar.commands.engine.task_names import names_a_risk  # only a call that runs a task needs it

    if any(word.startswith(spelling) for word in check.arguments for spelling in effect.option):
        return False
    own_words = [word for word in effect.origin.argv if not word.startswith("-") and word not in check.arguments]
    return not any(names_a_risk(os.path.basename(word)) for word in own_words[:3])
