"""Tests what the two hooks share. Needs python3, git and bashlex."""

import shlex
import subprocess
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "util"))
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

import hook_utils
from support.hooks import BASH_HOOK, FILE_HOOK, HookTestCase, bash_payload, payload, run_hook


class SharedCode(HookTestCase):
    def test_run_py_works_without_run_sh(self):
        for hook in (BASH_HOOK, FILE_HOOK):
            command = shlex.join([sys.executable, str(hook.with_name("run.py"))])
            for path, decision in (("README.md", "allow"), (".env", "ask")):
                given = payload(self.box, "Read", {"file_path": path})
                self.assertEqual(run_hook(self.box, given, command).decision, decision)

    def test_bad_input_asks_with_the_cause(self):
        for given, cause in ((b"", "empty"), (b"{", "not valid JSON"), (b"[]", "not a JSON object"), (b"{}", "tool")):
            for hook in (BASH_HOOK, FILE_HOOK):
                with self.subTest(given=given, hook=hook.parent.name):
                    answer = run_hook(self.box, given, hook)
                    self.assertEqual(answer.decision, "ask")
                    self.assertIn(cause, answer.reason)

    def test_no_decision_is_no_output(self):
        self.box.settings(otherwise="pass")
        self.assertEqual(run_hook(self.box, bash_payload(self.box, "frob")).decision, "pass")

    def test_broken_settings_approve_nothing(self):
        self.box.write(".claude/vannevar-settings.local.json", '{"bashCommands": [')
        answer = run_hook(self.box, bash_payload(self.box, "ls"))
        self.assertEqual(answer.decision, "ask")
        self.assertIn("vannevar-settings.local.json", answer.reason)

    def test_a_python_with_bashlex_is_remembered(self):
        offered = subprocess.check_output([sys.executable, "-IS", hook_utils.__file__], env=self.box.env, text=True)
        self.assertEqual(offered, f"{sys.executable}\n")
        self.assertEqual((self.box.home / ".claude/vannevar-state/python").read_text(), offered)


if __name__ == "__main__":
    unittest.main()
