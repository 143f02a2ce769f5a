"""What the two hooks share: `main`, and the check that launch.sh puts each Python through."""

import sys

if __name__ == "__main__":
    sys.path.insert(0, __file__.rpartition("/")[0])

__all__ = ["main", "offer_interpreter"]


def main() -> None:
    sys.path.insert(0, __file__.rpartition("/")[0] + "/vannevar/hook")  # as in entry.py there
    client = __import__("client")
    del sys.path[0]
    client.main()


def offer_interpreter() -> int:
    """Print this Python's own path. If it has bashlex, have it remembered and return 0."""
    import os

    from vannevar.hook import interpreter
    from vannevar.host import Host
    from vannevar.host.locations import has_bashlex, state_folder

    print(sys.executable)
    interpreter.add_libraries()
    if not has_bashlex():
        return 1
    interpreter.remember(state_folder(Host(os.environ)))
    return 0


if __name__ == "__main__":
    sys.exit(offer_interpreter())
