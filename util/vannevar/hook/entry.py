"""The script that `vannevar install` wires in. It is compiled on every call, so it only finds the cached client."""

import sys

if __name__ == "__main__":
    sys.path.insert(0, __file__.rsplit("/", 3)[0])
    from vannevar.hook.client import main

    del sys.path[0]  # it may be site-packages, which must not shadow the standard library
    main()
