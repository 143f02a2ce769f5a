"""The manual stays true to the code."""

import re

import pytest

from support.sandbox import CHECKOUT
from vannevar.commands.reference import reference
from vannevar.model import limits
from vannevar.settings.document import EFFECT_NAMES, KEYS

PAGES = sorted([*CHECKOUT.glob("*.md"), *CHECKOUT.glob("docs/*.md"), *CHECKOUT.glob("[uv]*/README.md")])


def page(name):
    return (CHECKOUT / "docs" / name).read_text()


def test_the_command_reference_is_current():
    is_current = page("commands.md") == reference()
    assert is_current, "run: python -m vannevar.commands.reference > docs/commands.md"


def test_every_setting_effect_and_limit_is_documented():
    assert [key for key in KEYS if f"`{key}`" not in page("settings.md")] == ["$schema"]
    assert [name for name in EFFECT_NAMES if f"`{name}`" not in page("policy.md")] == []
    bounds = {name: value for name, value in vars(limits).items() if name.isupper()}
    assert [name for name, value in bounds.items() if f"| {value:,.0f}" not in page("security.md")] == []


@pytest.mark.parametrize("file", PAGES, ids=lambda file: str(file.relative_to(CHECKOUT)))
def test_links_lead_somewhere(file):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", file.read_text(), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = file.parent / path if path else file
        assert target.exists(), path
        headings = re.findall(r"(?m)^#+ (.*)", target.read_text()) if anchor else []
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
