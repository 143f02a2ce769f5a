# The plugin's hooks: `start` finds or builds a Python, `call` judges a tool call, `command` serves /vannevar, and
# `end` withdraws what was allowed for the session.
# The path of a call uses builtins alone, because every process started here delays every tool call.
# For a call this file is sourced, which spares a second shell.
root=${CLAUDE_PLUGIN_ROOT:?}
data=${CLAUDE_PLUGIN_DATA:?}
. "$root/util/find_python.sh"
locate_project

recall() {
  [ -f "$data/python" ] && IFS= read -r python <"$data/python" && [ -x "$python" ] &&
    case $python in "$data"/*) ;; *) is_trusted "${python%/*}" ;; esac
}

# Prints a message for the user if it fails.
prepare() {
  if find_python "$root/plugin/main.py" offer; then
    "$python" -IS -Xutf8 "$root/plugin/main.py" prepare "$data" </dev/null
  else
    echo '{"systemMessage": "Vannevar found no python3 of 3.9 or later outside the project, so every call asks."}'
  fi
}

if [ "$1" = start ]; then
  recall && "$python" -IS -Xutf8 "$root/plugin/main.py" offer </dev/null >/dev/null 2>&1 || prepare
  exit 0
fi
[ "$1" != end ] || recall || exit 0

# A plugin that is installed in the middle of a session has had no start. After a failure, only a start tries again.
if ! recall && ! { [ ! -e "$data/failed" ] && prepare >/dev/null && recall; }; then
  reason='Vannevar has no Python with its dependencies, so it approves nothing. Restart Claude Code to try again and'
  reason="$reason see the cause, or turn it off: claude plugin disable vannevar"
  if [ "$1" = call ]; then
    printf '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "ask", %s}}\n' \
      "\"permissionDecisionReason\": \"$reason\""
  else
    printf '{"decision": "block", "reason": "%s"}\n' "$reason"
  fi
  exit 0
fi

cd "${started_in:-/}" 2>/dev/null || cd /
if [ "$1" != command ]; then
  exec "$python" -IS -Xutf8 "$root/util/vannevar/hook/entry.py" --client claude --plugin
fi
exec "$python" -IS -Xutf8 "$root/plugin/main.py" command
