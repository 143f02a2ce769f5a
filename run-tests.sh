#!/bin/sh
# Installs the development tools into .venv-test, then runs the linters, the type checker and the tests.
# Arguments go to pytest, and then the rest is skipped.
set -eu
cd "$(dirname "$0")"
venv=.venv-test
if ! cmp -s pyproject.toml "$venv/installed.toml"; then
  "${PYTHON:-python3}" -m venv "$venv"
  "$venv/bin/python" -m pip install --quiet --upgrade pip
  "$venv/bin/python" -m pip install --quiet --editable '.[dev]'
  cp pyproject.toml "$venv/installed.toml"
fi
if [ $# -eq 0 ]; then
  "$venv/bin/ruff" check .
  "$venv/bin/ruff" format --check .
  "$venv/bin/mypy"
  "$venv/bin/lint-imports" --no-cache
fi
exec "$venv/bin/python" -m pytest -q -ra -n auto "$@"
