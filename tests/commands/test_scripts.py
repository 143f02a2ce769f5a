"""A project's shell script counts as its commands, as they will be when it runs."""

import pytest

HARMLESS = '#!/usr/bin/env bash\nset -euo pipefail\ncd "$(dirname "${BASH_SOURCE[0]}")/.."\nwc -l "${1:-README.md}"\n'


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("./scripts/count.sh", "allow"),
        ("bash scripts/count.sh src/app.py", "allow"),
        ("chmod +x scripts/count.sh && scripts/count.sh", "allow"),
        ("cd docs && ../scripts/count.sh", "allow"),
        ("./scripts/count.sh .env", "ask"),
        ("echo 'rm notes.txt' >> scripts/count.sh; ./scripts/count.sh", "ask"),
        ("cp README.md scripts/count.sh && sh scripts/count.sh", "ask"),
        ("rm -r scripts && mv docs scripts && sh scripts/count.sh", "ask"),
        ("find . -name '*.sh' -exec cp README.md {} \\; ; ./scripts/count.sh", "ask"),
        ("find . -name '*.sh' -exec sed -i s/a/b/ {} + && ./scripts/count.sh", "ask"),
        ("find . -name '*.py' -exec sed -i s/a/b/ {} + && ./scripts/count.sh", "allow"),
        ("git checkout topic && ./scripts/count.sh", "ask"),
        ("for i in $(seq 2); do ./scripts/count.sh; echo x >> scripts/count.sh; done", "ask"),
    ],
)
def test_a_harmless_script(box, command, expected):
    box.write("scripts/count.sh", HARMLESS, mode=0o755)
    box.commit("scripts")
    assert box.bash(command).decision == expected


@pytest.mark.parametrize(
    "text",
    [
        "#!/bin/sh\ngit push\n",
        "#!/bin/sh\n. ./.env\n",
        "#!/bin/sh\necho 'rm notes.txt' >> \"$0\"\n",
        "#!/bin/sh\n./run\n",
        "#!/bin/sh -i\nls\n",
        "#!/usr/bin/env python3\n# ls\n",
        "\x7fELF\0",
    ],
)
def test_other_programs_ask(box, text):
    box.write("run", text, mode=0o755)
    assert box.bash("./run").decision == "ask"


def test_a_secret_is_not_looked_into(pristine):
    assert "planted" not in repr(pristine.bash("source .env; bash .env"))


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("mytool --config .mytoolrc /api", "allow"),
        ("echo $npm_package_version && mytool $FLAGS", "allow"),
        ("dotenv -e .env -- jest", "allow"),
        ("rm -rf .next && mkdir -p .cache && touch dist/.nojekyll", "allow"),
        ("mytool --out ~/.bashrc", "ask"),
        ("echo $API_TOKEN", "ask"),
        ("cat .env", "ask"),
        ("env", "ask"),
    ],
)
def test_what_a_checks_name_excuses(box, body, expected):
    box.write("package.json", {"scripts": {"build": body}})
    assert box.bash("npm run build").decision == expected


def test_a_recipes_unknown_prefix_hides_nothing(box):
    box.write("Makefile", "ifdef V\nQ=\nelse\nQ=@\nendif\ntest:\n\t$(Q)rm -rf src\n")
    assert box.bash("make test").hazard
