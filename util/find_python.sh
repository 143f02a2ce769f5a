# Sourced with $root set to Vannevar's folder: functions that find a Python which the project cannot choose.

# Python heeds the last two even under -I, and they can lead it to a virtualenv of the project's.
unset CDPATH PYTHONEXECUTABLE __PYVENV_LAUNCHER__

# Sets the real paths that the other functions need, and moves. $started_in leads back.
locate_project() {
  started_in= project= home=
  cd -P . 2>/dev/null && started_in=$PWD
  cd -P "${HOME:-/}" 2>/dev/null && home=$PWD
  cd -P "${CLAUDE_PROJECT_DIR:-/}" 2>/dev/null && project=$PWD
}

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

# The first python3 on the PATH on which the script in $@ succeeds; failing that, the first that can run it.
# The script prints its interpreter's real path.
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
      "$candidate" -IS -Xutf8 "$@" </dev/null 2>/dev/null); then
      python=$found
      break
    fi
    python=${python:-$found}
  done
  [ -x "$python" ]
}
