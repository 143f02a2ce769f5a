# Sourced by both run.sh with $hook set to their folder: finds a Python that the project cannot choose, and runs run.py.
# The usual path uses builtins alone, because every process started here delays every tool call.

recall_python() {
  config=${CLAUDE_CONFIG_DIR:-.claude}
  case $config in /*) ;; *) config=$home/${config#"~/"} ;; esac
  is_trusted "$config/vannevar-state" && [ -f python ] && [ -r python ] && IFS= read -r python <python &&
    [ -f "$python" ] && [ -x "$python" ] && is_trusted "${python%/*}"
}

# Claude Code has its own prompts to fall back on. The others may have none, so for them any failure blocks.
block_unless_claude() {
  case $1 in '' | claude) return ;; esac
  echo "Vannevar could not start. Ask the user to run: vannevar doctor --agent $1" >&2
  exit 2
}

[ -r "$hook/../util/find_python.sh" ] || { block_unless_claude "${2-}"; exit 1; }
. "$hook/../util/find_python.sh"
case $hook in /*) ;; *) hook=$PWD/$hook ;; esac
locate_project
cd -P "$hook" && hook=$PWD
root=${hook%/*}
python=$root/.venv/bin/python
if [ ! -x "$python" ] && ! recall_python && ! find_python "$root/util/hook_utils.py"; then
  block_unless_claude "${2-}"
  printf '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "ask", %s}}\n' \
    '"permissionDecisionReason": "Vannevar: found no python3 of 3.9 or later outside the project. Run its install.sh"'
  exit 0
fi
cd "${started_in:-/}" 2>/dev/null || cd /
# Python exits with 2 when its script is missing, as it may be during an update, and that would block the call.
if [ "${2:-claude}" = claude ] && [ -r "$hook/run.py" ]; then
  exec "$python" -IS -Xutf8 "$hook/run.py" "$@"
fi
"$python" -IS -Xutf8 "$hook/run.py" "$@" || { block_unless_claude "${2-}"; exit 1; }
