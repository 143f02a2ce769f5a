"""A home with a git project in it: clean, modified, untracked and ignored files, secrets, and a link that leads out."""

import json
import os
import subprocess
from pathlib import Path

import vannevar

CHECKOUT = Path(__file__).resolve().parents[2]

_COMMITTED = {
    "README.md": "# Demo\n",
    "docs/guide.md": "# Guide\n",
    "src/app.py": "import util  # TODO\n",
    "src/util.py": "value = 1\n",
    "src/dirty.py": "value = 1\n",
    "tests/test_app.py": "value = 1\n",
    "package.json": json.dumps({"scripts": {"test": "jest", "lint": "eslint src", "build": "tsc"}}),
    "Makefile": "test:\n\tpytest\n",
    ".gitignore": ".env\n.venv/\nbuild/\nnode_modules/\n",
    ".env.example": "API_TOKEN=\n",
    ".github/workflows/ci.yml": "on: push\n",
}
_UNCOMMITTED = {
    "src/dirty.py": "value = 2\n",
    "notes.txt": "unsaved\n",
    ".env": "API_TOKEN=planted-secret\n",
    "build/out.o": "object\n",
    "node_modules/x/index.js": "//\n",
    ".venv/pyvenv.cfg": "home = /usr/bin\n",
    ".venv/bin/activate": "deactivate() { :; }\n",
    "../.ssh/id_rsa": "planted-secret\n",
    "../.bashrc": "# rc\n",
    "../other/notes.txt": "outside\n",
}
_INSTALLED = (
    *(f"node_modules/.bin/{tool}" for tool in ("tsc", "jest", "vitest", "eslint", "prettier")),
    *(f".venv/bin/{tool}" for tool in ("python", "pytest", "ruff")),
)


class Sandbox:
    def __init__(self, root):
        self.root = Path(root).resolve()
        self.home = self.root / "home"
        self.project = self.home / "project"
        self.env = {"HOME": str(self.home), "PATH": os.environ["PATH"], "CLAUDE_PROJECT_DIR": str(self.project)}

    @classmethod
    def create(cls, root):
        box = cls(root)
        (box.home / ".claude").mkdir(parents=True)
        for path, text in _COMMITTED.items():
            box.write(path, text)
        box.git("init", "-q", "-b", "main")
        box.commit(".")
        for path, text in _UNCOMMITTED.items():
            box.write(path, text)
        for path in _INSTALLED:
            box.write(path, "", mode=0o755)
        (box.project / "outside").symlink_to("../other")
        return box

    def write(self, path, content, mode=0o644):
        """Create a file. A relative path starts at the project, and a dict is saved as JSON."""
        file = Path(os.path.normpath(self.project / path))
        file.parent.mkdir(parents=True, exist_ok=True)
        content = json.dumps(content) if isinstance(content, dict) else content
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        file.chmod(mode)
        return file

    def git(self, *arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        done = subprocess.run(
            ["git", *identity, *arguments], cwd=self.project, env=self.env, check=True, capture_output=True
        )
        return done.stdout.decode()

    def commit(self, *paths):
        self.git("add", "-f", *paths)
        self.git("commit", "-qm", "Add files")

    def settings(self, **keys):
        """Write the user's global Vannevar settings."""
        return self.write(self.home / ".claude/vannevar/vannevar-settings.json", keys)

    def decide(self, tool, tool_input, cwd=".", **options):
        return vannevar.decide(tool, tool_input, cwd=self.project / cwd, **{"environment": self.env, **options})

    def bash(self, command, **options):
        return self.decide("Bash", {"command": command}, **options)
