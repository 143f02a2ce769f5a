"""What vannevar-hook.sh needs of Python, besides the hook itself: `offer`, `prepare FOLDER` and `command`."""

import sys

if __name__ == "__main__":
    root = __file__.rsplit("/", 2)[0]
    sys.path.append(f"{root}/util")
    from vannevar.hook import interpreter, plugin_python

    interpreter.add_libraries()
    requirements = f"{root}/plugin/requirements.txt"
    if sys.argv[1] == "offer":
        print(sys.executable)
        sys.exit(0 if plugin_python.is_complete(requirements) else 1)
    elif sys.argv[1] == "prepare":
        plugin_python.prepare(sys.argv[2], requirements)
    else:
        from vannevar.cli.slash import main

        main()
