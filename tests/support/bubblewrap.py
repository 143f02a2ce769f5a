"""Runs a program with no network, no view of other processes, and nothing writable but the folders given."""

import functools
import os
import shutil
import subprocess

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc/alternatives", "/etc/ld.so.cache")


def confined(argv, *, writable=(), readable=(), cwd="/"):
    """The command line that runs `argv` in a sandbox. Folders keep their paths, and /tmp is new and empty.

    The environment is the one that the command line is started with. Killing it ends all that it started.
    """
    options = ["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    options += ["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"]
    for path in _SYSTEM:
        options += ["--symlink", os.readlink(path), path] if os.path.islink(path) else ["--ro-bind-try", path, path]
    for option, paths in (("--ro-bind", readable), ("--bind", writable)):
        for path in map(str, paths):
            options += [option, path, path]
    return [shutil.which("bwrap"), *options, "--remount-ro", "/", "--chdir", str(cwd), "--", *map(str, argv)]


@functools.cache
def obstacle(*programs):
    """Why `programs` cannot be run in a sandbox here, as a reason to skip; None if they can."""
    if missing := [name for name in ("bwrap", *programs) if not shutil.which(name)]:
        return f"needs {' and '.join(missing)}"
    trial = subprocess.run(confined(["/bin/sh", "-c", ":"]), env={}, capture_output=True, text=True, timeout=60)
    return f"bubblewrap cannot start: {trial.stderr.strip()}" if trial.returncode else None
