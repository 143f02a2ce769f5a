#!/bin/sh
# Makes .venv beside this script, wires the hooks into Claude Code's settings and shows a verdict.
# Arguments go to `vannevar install`. Set PYTHON to choose the interpreter.
set -eu
root=$(CDPATH='' cd -P -- "$(dirname -- "$0")" && pwd)
venv=$root/.venv
python=${PYTHON:-python3}

fail() {
  printf 'install.sh: %s\n' "$1" >&2
  exit 1
}

make_venv() {
  "$python" -c 'import sys; sys.exit(sys.version_info < (3, 9))' 2>/dev/null ||
    fail "$python is missing or older than 3.9. Install a newer one, or name it: PYTHON=python3.12 $0"
  "$python" -I -m venv --clear "$venv" >/dev/null 2>&1 && return
  # Debian and Ubuntu ship Python without the part that puts pip into a new environment.
  "$python" -I -m venv --clear --without-pip "$venv" &&
    "$python" -m pip --python "$venv/bin/python" install --quiet pip 2>/dev/null && return
  rm -rf "$venv"
  fail "$python cannot make a virtual environment. On Debian or Ubuntu: sudo apt install python3-venv"
}

pip_install() {
  "$venv/bin/python" -I -m pip install --quiet --disable-pip-version-check "$@" ||
    fail "pip could not install the dependencies. Claude Code's settings were not changed."
}

command -v git >/dev/null || fail "git is not on the PATH."
if ! { cmp -s "$root/pyproject.toml" "$venv/installed.toml" && "$venv/bin/vannevar" --help >/dev/null 2>&1; }; then
  printf 'Installing into %s\n' "$venv"
  "$venv/bin/python" -I -c 'import pip' 2>/dev/null || make_venv
  pip_install 'pip>=21.3' # macOS's own is too old for the next line
  pip_install --editable "$root"
  cp "$root/pyproject.toml" "$venv/installed.toml"
fi

"$venv/bin/vannevar" install "$@"
printf '\nA sample verdict:\n\n'
"$venv/bin/vannevar" explain --cwd "$root" 'git status && git push'

if ! [ "$(command -v vannevar)" -ef "$venv/bin/vannevar" ]; then
  quoted=$("$venv/bin/python" -Ic 'import shlex, sys; print(shlex.quote(sys.argv[1]))' "$venv/bin/vannevar")
  printf '\nTo get `vannevar` on your PATH:\n\n  mkdir -p ~/.local/bin && ln -sf %s ~/.local/bin/\n' "$quoted"
  case :$PATH: in
    *":$HOME/.local/bin:"*) ;;
    *) printf '  export PATH="$HOME/.local/bin:$PATH"    # also in ~/.zshrc or ~/.bashrc\n' ;;
  esac
fi
