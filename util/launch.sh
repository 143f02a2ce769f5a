# Sourced by both run.sh with $hook set to their folder: finds a Python that the project cannot choose, and runs run.py.
# The usual path uses builtins alone, because every process started here delays every tool call.

# Succeeds if the real folder $1 lies in the project, in the working directory or in their git repositories.
in_project() {
  for folder in "$project" "$started_in"; do
    top=
    # Home and what holds it, shared folders such as /tmp, and this checkout are nobody's project.
    while [ -n "$folder" ] && [ ! -k "$folder" ]; do
      case $home/ in "${folder%/}"/*) break ;; esac
      if [ -z "$top" ] || [ -e "$folder/.git" ]; then top=$folder; fi
      folder=${folder%/*}
    done
    if [ -n "$top" ] && [ "$top" != "$root" ]; then
      case $1/ in "$top"/*) return 0 ;; esac
    fi
  done
  return 1
}

# Succeeds for an absolute folder outside the project, and leaves its real path in $PWD.
is_trusted() {
  case $1 in /*) ;; *) return 1 ;; esac
  cd / && cd -P "$1" 2>/dev/null && ! in_project "$PWD"
}

recall_python() {
  config=${CLAUDE_CONFIG_DIR:-.claude}
  case $config in /*) ;; *) config=$home/${config#"~/"} ;; esac
  is_trusted "$config/vannevar-state" && [ -f python ] && [ -r python ] && IFS= read -r python <python &&
    [ -f "$python" ] && [ -x "$python" ] && is_trusted "${python%/*}"
}

# The first python3 on the PATH that has bashlex; failing that, the first that can say so.
find_python() {
  python= trusted= rest=$PATH:/usr/local/bin:/usr/bin:
  while [ -n "$rest" ]; do
    if is_trusted "${rest%%:*}"; then trusted=$trusted$PWD:; fi
    rest=${rest#*:}
  done
  # From / and without the caller's variables, a version manager's shim sees none of the project's choices.
  cd / && rest=$trusted
  while [ -n "$rest" ]; do
    candidate=${rest%%:*}/python3 rest=${rest#*:}
    [ -x "$candidate" ] || continue
    if found=$(/usr/bin/env -i ${HOME:+"HOME=$HOME"} CLAUDE_CONFIG_DIR="${CLAUDE_CONFIG_DIR-}" PATH="${trusted%:}" \
      "$candidate" -IS -Xutf8 "$root/util/hook_utils.py" </dev/null 2>/dev/null); then
      python=$found
      break
    fi
    python=${python:-$found}
  done
  [ -x "$python" ]
}

# Python heeds the last two even under -I, and they can lead it to a virtualenv of the project's.
unset CDPATH PYTHONEXECUTABLE __PYVENV_LAUNCHER__
started_in= project= home=
cd -P . 2>/dev/null && started_in=$PWD
cd -P "$hook" && hook=$PWD
root=${hook%/*}
python=$root/.venv/bin/python
if [ ! -x "$python" ]; then
  cd -P "${HOME:-/}" 2>/dev/null && home=$PWD
  cd -P "${CLAUDE_PROJECT_DIR:-/}" 2>/dev/null && project=$PWD
  if ! recall_python && ! find_python; then
    printf '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "ask", %s}}\n' \
      '"permissionDecisionReason": "Vannevar: found no python3 of 3.9 or later outside the project. Run its install.sh"'
    exit 0
  fi
fi
cd "${started_in:-/}" 2>/dev/null || cd /
# Python exits with 2 when its script is missing, as it may be during an update, and that would block the call.
"$python" -IS -Xutf8 "$hook/run.py" "$@" || exit 1
