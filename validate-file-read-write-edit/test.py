"""Runs this folder's hook on a throw-away project. Needs python3 and git."""

import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "util"))
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from support.hooks import FILE_HOOK, HookTestCase, payload, run_hook


class FileHook(HookTestCase):
    def expect(self, decision, tool, *paths, field="file_path", more=None, **fields):
        for path in paths:
            with self.subTest(tool=tool, path=path):
                tool_input = {field: str(self.box.project / path), **(more or {})}
                answer = run_hook(self.box, payload(self.box, tool, tool_input, **fields), FILE_HOOK)
                self.assertEqual(answer.decision, decision, answer.reason)

    def test_the_project_is_open(self):
        for tool in ("Read", "Write", "Edit", "MultiEdit"):
            self.expect("allow", tool, "src/app.py", "docs/new.md")
        self.expect("allow", "NotebookEdit", "study.ipynb", field="notebook_path")

    def test_other_places_ask(self):
        for tool in ("Read", "Write"):
            self.expect("ask", tool, "../other/notes.txt", "outside/notes.txt", "/etc/passwd")

    def test_secrets_ask(self):
        self.expect("ask", "Read", ".env", "../.ssh/id_rsa")
        self.expect("allow", "Read", ".env.example")

    def test_changing_a_dotfile_asks(self):
        self.expect("ask", "Edit", ".gitignore", ".git/config", ".github/workflows/ci.yml")

    def test_searches_are_judged_by_place(self):
        for tool in ("Glob", "Grep"):
            self.expect("allow", tool, "src", field="path", more={"pattern": "app"})
            self.expect("ask", tool, "../other", field="path", more={"pattern": "app"})

    def test_additional_paths_open_anything_but_the_settings(self):
        self.box.settings(additionalPaths=["~/other", "~/.claude"])
        self.expect("allow", "Write", "../other/notes.txt")
        self.expect("ask", "Write", "../.claude/settings.json", "../.claude/vannevar/vannevar-settings.json")

    def test_child_paths_can_be_limited_to_the_working_directory(self):
        inside_src = {"cwd": str(self.box.project / "src")}
        self.expect("allow", "Read", "README.md", **inside_src)
        self.box.write(".claude/vannevar-settings.local.json", {"allowAllChildPaths": False})
        self.expect("ask", "Read", "README.md", **inside_src)
        self.expect("allow", "Read", "src/app.py", **inside_src)

    def test_plan_mode_keeps_its_say_over_writes(self):
        self.expect("pass", "Write", "src/app.py", permission_mode="plan")


if __name__ == "__main__":
    unittest.main()
