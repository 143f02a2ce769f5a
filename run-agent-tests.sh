#!/bin/sh
# Runs the real Codex, Gemini CLI, Copilot CLI and OpenCode against a scripted model. Needs Linux, npm and about 1.5 GB.
# The pinned clients are installed once, into $VANNEVAR_AGENTS. Arguments go to pytest.
set -eu
cd "$(dirname "$0")"
export VANNEVAR_AGENTS="${VANNEVAR_AGENTS:-${XDG_CACHE_HOME:-$HOME/.cache}/vannevar-agents}"
pins=tests/agents/package.json

# The binaries are optional packages, and npm says nothing when one of those fails to arrive.
install_clients() {
  modules=$VANNEVAR_AGENTS/node_modules
  rm -rf "$modules" "$VANNEVAR_AGENTS/installed.json"
  mkdir -p "$VANNEVAR_AGENTS"
  cp "$pins" "$VANNEVAR_AGENTS/package.json"
  timeout 900 npm install --prefix "$VANNEVAR_AGENTS" --ignore-scripts --no-package-lock --no-audit --no-fund \
    --loglevel=error &&
    ls -d "$modules"/.bin/node "$modules"/@openai/codex-linux-* "$modules"/@github/copilot-linux-* \
      "$modules"/opencode-linux-* >/dev/null &&
    cp "$pins" "$VANNEVAR_AGENTS/installed.json"
}

cmp -s "$pins" "$VANNEVAR_AGENTS/installed.json" || install_clients || install_clients
[ -x .venv-test/bin/python ] || ./run-tests.sh --version

# Loopback is the only network, and whatever a client leaves running ends with the namespace.
as_root=$([ "$(id -u)" = 0 ] || echo --map-root-user)
exec unshare $as_root --net --pid --fork --kill-child --mount-proc \
  sh -c '.venv-test/bin/python -m pytest -q -ra tests/agents/real_clients.py "$@"; exit' sh "$@"
