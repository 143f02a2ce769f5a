"""The script that `vannevar install` wires in. It is compiled on every call, so it only finds the cached code."""

import sys

if __name__ == "__main__":
    sys.path.insert(0, __file__.rsplit("/", 3)[0])
    if "--resident" in sys.argv:
        from vannevar.hook.server import main
    else:
        from vannevar.hook.client import main
    sys.path.append(sys.path.pop(0))  # it may be site-packages, which must not shadow the standard library
    main()
