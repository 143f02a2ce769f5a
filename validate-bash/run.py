"""The PreToolUse hook for Bash and Monitor: hook JSON on stdin, the decision on stdout."""

import sys

if __name__ == "__main__":
    sys.path.insert(0, __file__.rpartition("/")[0] + "/../util")
    from hook_utils import main

    main()
