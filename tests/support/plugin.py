"""What the plugin needs around it: a repository to install from, a bare Python, and packages without a network."""

import json
import os
import shutil
import subprocess
import sys
import threading
import venv
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib import metadata
from unittest import SkipTest

from support.sandbox import CHECKOUT

PLUGIN_HOOKS = json.loads((CHECKOUT / "plugin/hooks.json").read_text())["hooks"]


def plugin_command(event):
    return PLUGIN_HOOKS[event][0]["hooks"][0]["command"]


def copy_repository(root):
    for folder in (".claude-plugin", "plugin", "util", "validate-bash"):
        shutil.copytree(CHECKOUT / folder, root / folder)
    return root


def bare_python(box):
    """A PATH on which no Python has Vannevar's dependencies."""
    for python in filter(os.path.exists, ("/usr/local/bin/python3", "/usr/bin/python3")):
        if not subprocess.run([python, "-Ic", "import bashlex"], capture_output=True).returncode:
            raise SkipTest(f"{python} has bashlex")
    venv.create(box.root / "bare", symlinks=True)
    return f"{box.root}/bare/bin:/usr/bin:/bin"


def offline_index(box):
    """A folder of wheels, packed from the packages that the tests run with."""
    folder = box.root / "wheels"
    folder.mkdir()
    for name in ("bashlex", "PyYAML", *(["tomli"] if sys.version_info < (3, 11) else [])):
        package = metadata.distribution(name)
        with zipfile.ZipFile(folder / f"{name}-{package.version}-py3-none-any.whl", "w") as wheel:
            for file in package.files:
                if file.suffix != ".pyc":
                    wheel.write(file.locate(), str(file))
    return str(folder)


@contextmanager
def served_by_git(folder):
    """Yields the loopback URL under which the repositories in a folder can be cloned."""

    class Backend(BaseHTTPRequestHandler):
        def do_GET(self):
            path, _, query = self.path.partition("?")
            variables = {
                "GIT_PROJECT_ROOT": str(folder),
                "GIT_HTTP_EXPORT_ALL": "1",
                "REQUEST_METHOD": self.command,
                "PATH_INFO": path,
                "QUERY_STRING": query,
                "CONTENT_TYPE": self.headers.get("Content-Type", ""),
                "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
                "PATH": os.defpath,
            }
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            done = subprocess.run([git, "http-backend"], input=body, env=variables, capture_output=True)
            self.wfile.write(b"HTTP/1.0 200 OK\r\n" + done.stdout)

        do_POST = do_GET

        def log_message(self, *_):
            """Keep the tests' output clean."""

    git = shutil.which("git")
    with ThreadingHTTPServer(("127.0.0.1", 0), Backend) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
