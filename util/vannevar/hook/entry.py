"""The script that `vannevar install` wires in. It is compiled on every call, so it only finds the cached code."""

import sys

if __name__ == "__main__":
    sys.path.append(__file__.rsplit("/", 3)[0])  # it may be site-packages, which must not shadow the standard library
    if "--resident" in sys.argv:
        from vannevar.hook.server import main
    else:
        sys.path.insert(0, __file__.rpartition("/")[0])  # which spares every call the packages around the client
        main = __import__("client").main
        del sys.path[0]
    main()
