"""Runs scripts in bash and zsh, in one long-lived sandbox, and reports what they did.

No program is on the PATH there. Each command that is not a builtin reaches the shell's handler for missing commands,
which records it and plays the stand-in of that name. inotify reports the files that the shell opened.
"""

import ctypes
import os
import select
import shlex
import shutil
import struct
import subprocess
from pathlib import Path
from typing import NamedTuple

from support.bubblewrap import confined

SHELLS = ("bash", "zsh")
STAND_INS = ("rec", "fail", "emit", "trick", "again", "feed")
_FILES = {
    "a.txt": "one two\n*.txt\n",
    "B.txt": "v[$(sprung)]\n",
    "c d.txt": "",
    "-v": "",
    ".hidden": "",
    "lib.sh": 'x=sourced; rec lib "$@"; [ -n "$y" ] && return; cd sub\n',
    "sub/a.txt": "inner\n",
    "sub/deep/z.txt": "",
    "sub/sub/y.txt": "",
}
# One printf, free of newlines, is one write, so that the records of a pipeline's stages do not mix.
_HANDLER = r"""
_stand_in() {
  builtin set +eux
  builtin cd -P .
  _newline=$'\n' _input=
  if [[ $1 == feed ]]; then IFS= builtin read -r -d '' _input; fi
  builtin printf '%s\037' "${PWD//$_newline/$_mark}" "${_input//$_newline/$_mark}" "${@//$_newline/$_mark}" $'\036' \
    >>"$_control/commands"
  case $1 in
    fail) builtin return 1 ;;
    emit) builtin printf '%s\n' 'sub  *.txt' -n ;;
    trick) builtin printf '%s\n' 'a[$(sprung)]' ;;
    again) builtin printf x >>"$_control/rounds"
      IFS= builtin read -r _input <"$_control/rounds"
      (( ${#_input} % 4 && ${#_input} < 12 )) ;;
  esac
}
command_not_found_handle() { _stand_in "$@"; }
command_not_found_handler() { _stand_in "$@"; }
_mark=$'\035' PATH=/nowhere FUNCNEST=12
READNULLCMD=cat  # for `< file` zsh runs a pager, which without a terminal only copies
IFS= read -r -d '' _script <"$_control/script"
eval "$_script" </dev/null
"""
_AS_THE_CLIENT_STARTS_IT = {
    "bash": ("--norc", "shopt -u extglob failglob"),
    "zsh": ("-f", "unsetopt extended_glob bare_glob_qual equals brace_ccl magic_equal_subst rc_quotes"),
}
_SECONDS = 3
_CLOSED_AFTER_WRITING, _CLOSED_AFTER_READING, _IS_FOLDER = 0x8, 0x10, 0x40000000
_EVENTS_WERE_LOST = 0x4000
_EVENT = struct.Struct("iIII")


class Run(NamedTuple):
    argv: tuple
    cwd: str
    stdin: str  # read by `feed` alone


class Observed(NamedTuple):
    runs: list
    read: set
    written: set
    finished: bool


class RealShells:
    def __init__(self, folder):
        folder = Path(folder).resolve()
        self._control, self._tree = folder / "control", folder / "tree"
        self.home = self._tree / "far/down/home"  # a few `cd ..` stay in the tree
        self.cwd = self.home / "work"
        self.environment = {"HOME": str(self.home), "LANG": "C.UTF-8", "INHERITED": "from outside"}
        self._contents = {str(self.cwd / name): text for name, text in _FILES.items()}

    def __enter__(self):
        self._control.mkdir()
        for path, text in self._contents.items():
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            Path(path).write_text(text)
        (self.cwd / "link").symlink_to("sub/deep")
        libc = ctypes.CDLL(None)
        self._events = libc.inotify_init1(os.O_NONBLOCK)
        mask = _CLOSED_AFTER_WRITING | _CLOSED_AFTER_READING
        self._watched = {libc.inotify_add_watch(self._events, f.encode(), mask): f for f, *_ in os.walk(self._tree)}
        assert -1 not in self._watched, "inotify is not available"
        self._start()
        return self

    def __exit__(self, *_):
        self._stop()
        os.close(self._events)

    def _start(self):
        argv = confined(["/bin/sh", "-c", self._server()], writable=[self._control, self._tree], cwd=self.cwd)
        pipe = subprocess.PIPE
        self._sandbox = subprocess.Popen(argv, env=self.environment, stdin=pipe, stdout=pipe, bufsize=0)

    def _stop(self):
        self._sandbox.kill()
        self._sandbox.communicate()

    def _server(self):
        arms = []
        for shell, (option, settings) in _AS_THE_CLIENT_STARTS_IT.items():
            program = f"{settings}; _control={shlex.quote(str(self._control))}{_HANDLER}"
            arms.append(f"{shell}) exec {shlex.join([shutil.which(shell), option, '-c', program])} ;;")
        # A run is over when this loop and the sandbox's first process are again the only two.
        return f"""
            while read -r shell; do
              (ulimit -t 1; ulimit -f 1000; case $shell in {" ".join(arms)} esac) >/dev/null 2>&1 </dev/null
              until set -- /proc/[0-9]*; [ $# = 2 ]; do /bin/sleep 0.001; done
              echo
            done 2>/dev/null"""

    def run(self, shell, script):
        for name, text in (("script", script), ("commands", ""), ("rounds", "")):
            # A new file, since some disks flush one that is truncated and written again.
            (self._control / name).unlink(missing_ok=True)
            (self._control / name).write_text(text)
        self._opened()
        self._is_messy = False  # as after an endless loop that opens files
        self._sandbox.stdin.write(f"{shell}\n".encode())
        finished = bool(select.select([self._sandbox.stdout], [], [], _SECONDS)[0])
        if not finished:  # zsh can deadlock on several redirects of one descriptor
            self._stop()
            self._start()
        elif not self._sandbox.stdout.read(1):
            raise RuntimeError(f"the sandbox ended during {script!r}")
        read, written = self._opened()
        if written or self._is_messy:
            self._restore()
        return Observed(self._runs(), read, written, finished and not self._is_messy)

    def _restore(self):
        for folder, _, names in os.walk(self._tree):
            for name in names:
                if f"{folder}/{name}" not in self._contents:
                    os.unlink(f"{folder}/{name}")
        for path, text in self._contents.items():
            if Path(path).read_bytes() != text.encode():
                os.unlink(path)
                Path(path).write_text(text)

    def _runs(self):
        log = (self._control / "commands").read_bytes().decode(errors="replace").replace("\x1d", "\n")
        records = (record.split("\x1f") for record in log.split("\x1f\x1e\x1f")[:-1])
        return [Run(tuple(argv), cwd, stdin) for cwd, stdin, *argv in records]

    def _opened(self):
        """The files read and written since the last call."""
        read, written = set(), set()
        while select.select([self._events], [], [], 0)[0]:
            events, at = os.read(self._events, 1 << 16), 0
            while at < len(events):
                watch, mask, _, length = _EVENT.unpack_from(events, at)
                at += _EVENT.size + length
                if mask & _EVENTS_WERE_LOST:
                    self._is_messy = True
                elif not mask & _IS_FOLDER:
                    name = os.fsdecode(events[at - length : at].rstrip(b"\0"))
                    (written if mask & _CLOSED_AFTER_WRITING else read).add(f"{self._watched[watch]}/{name}")
        return read, written
