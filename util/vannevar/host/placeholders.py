"""The stand-ins that a sandbox leaves on the disk while a command runs in it.

On Linux, a path that may not be created is blocked with a mount, which needs a file to lie on.
"""

from __future__ import annotations

import os
import stat


def is_placeholder(path: str) -> bool:
    """As seen from outside the sandbox, or from inside, where the null device lies on it."""
    try:
        status = os.lstat(path)
        if stat.S_ISCHR(status.st_mode):
            return path != os.devnull and os.path.samestat(status, os.stat(os.devnull))
        return looks_like_placeholder(status)
    except OSError:
        return False


def looks_like_placeholder(status: os.stat_result) -> bool:
    """An empty file that nobody may write."""
    return status.st_size == 0 and status.st_mode == stat.S_IFREG | 0o444
