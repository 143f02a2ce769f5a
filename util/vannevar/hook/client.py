"""The process that a client starts for each tool call: it asks the resident process, or else decides itself.

It runs under `python -IS` and imports only what is built in: `os` or `json` alone would cost more than the rest.

One exchange on the socket:
    resident   its process id and the names of the variables that it needs, on one line
    client     the working directory, the hook's arguments (a line each), those variables' values and the hook's
               input, with NULs between them
    resident   HEARTBEATs while it works, then the hook's output and END; it hangs up once the log is written
A resident that hangs up before END has declined.
"""

import _socket
import posix
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

SOCKET_FOLDER = "sockets"  # in the state folder
HEARTBEAT = b"\1"
END = b"\0"
PATIENCE_SECONDS = 0.5  # of silence, after which the resident counts as hung
_MOST_BYTES_SENT = 16_000_000


def main() -> None:
    try:
        payload = sys.stdin.buffer.read() if sys.stdin else b""
        cwd = _working_directory()
        posix.environ[b"VANNEVAR_CALLER"] = b"%d" % posix.getppid()  # which leads to the client's own process
        if not ask_resident(payload, cwd, _write):
            posix.chdir("/")
            from vannevar.hook import oneshot

            oneshot.run(payload, cwd, _write)
    except Exception as error:  # a hook that fails counts as no opinion, so even broken code must answer
        import json

        _write(json.dumps(_last_resort(f"Vannevar: internal error: {error!r:.300}")).encode())
    posix._exit(0)  # tearing the interpreter down takes longer than a decision


def _last_resort(reason: str) -> object:
    """Codex runs a call on "ask", and Gemini ignores Claude Code's shape. All three of these heed "block"."""
    if sys.argv[2:3] in (["codex"], ["gemini"], ["opencode"]):
        return {"decision": "block", "reason": f"{reason}. Ask the user to run: vannevar doctor"}
    return hook_output("ask", reason)


def hook_output(decision: str, reason: str) -> dict[str, dict[str, str]]:
    specific = {"hookEventName": "PreToolUse", "permissionDecision": decision, "permissionDecisionReason": reason}
    return {"hookSpecificOutput": specific}


def socket_name() -> str:
    """Names this code, then all else that a resident must share with its caller.

    That is the interpreter and the view of the disk: a home may be mounted in containers or on other machines.
    """
    folders = ["/", sys.executable.rpartition("/")[0]]
    if posix.access("/proc/self/ns/mnt", posix.F_OK):
        folders.append("/proc/self/ns/mnt")
    machine = int.from_bytes(posix.uname().nodename.encode(errors="replace"), "big")
    shared = hash((sys.hexversion, machine, *(posix.stat(folder)[1:3] for folder in folders)))
    return f"{posix.stat(__file__.rpartition('/')[0]).st_ino:x}-{abs(shared):x}"


def enter_private(folder: str) -> None:
    """Sockets are named from inside their folder: their paths may not exceed about 100 bytes."""
    posix.chdir(folder)
    status = posix.stat(".")
    if status.st_uid != posix.geteuid() or status.st_mode & 0o077:
        raise PermissionError(f"{folder} is not private to this user")


def connect(name: str) -> _socket.socket:
    if posix.lstat(name).st_uid != posix.geteuid():
        raise PermissionError(f"the socket {name} is another user's")
    connection = _socket.socket(_socket.AF_UNIX)
    try:
        connection.settimeout(PATIENCE_SECONDS)
        connection.connect(name)
    except OSError:
        connection.close()
        raise
    return connection


def receive(connection: _socket.socket, terminator: bytes) -> bytes:
    received = b""
    while terminator not in received:
        piece = connection.recv(8192)
        if not piece:
            raise ConnectionAbortedError("the resident process declined")
        received += piece
    return received.partition(terminator)[0].replace(HEARTBEAT, b"")


def ask_resident(payload: bytes, cwd: bytes, write: "Callable[[bytes], object]") -> bool:
    """Whether the resident answered. Its answer goes to `write` before its log entry is waited for."""
    if len(payload) > _MOST_BYTES_SENT or not posix.environ.get(b"HOME"):
        return False
    answered = False
    try:
        enter_private(_socket_folder())
        name = socket_name()
        connection = connect(name)
        try:
            variables = receive(connection, b"\n").split()[1:]
            arguments = "\n".join(sys.argv[1:]).encode(errors="surrogateescape")
            values = [posix.environ.get(variable, b"") for variable in variables]
            connection.sendall(b"\0".join([cwd, arguments, *values, payload]))
            connection.shutdown(_socket.SHUT_WR)
            write(receive(connection, END))
            answered = True
            while connection.recv(64):
                pass
        except _socket.timeout:
            posix.unlink(name)  # so that one call pays for the wait, and starts a successor
    except OSError:
        pass
    return answered


def _socket_folder() -> str:
    """Where `host.locations.state_folder` leads, without the cost of importing it."""
    folder = (posix.environ.get(b"CLAUDE_CONFIG_DIR") or b".claude").removeprefix(b"~/")
    if not folder.startswith(b"/"):
        folder = b"/" + posix.environ[b"HOME"] + b"/" + folder
    return f"{folder.decode(errors='surrogateescape')}/vannevar-state/{SOCKET_FOLDER}"


def _working_directory() -> bytes:
    try:
        return posix.getcwdb()
    except OSError:  # it has been deleted
        return b""


def _write(output: bytes) -> None:
    try:
        while output:
            output = output[posix.write(1, output) :]
    except OSError:  # nobody is listening any more
        return
