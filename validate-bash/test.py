"""Runs this folder's hook on a throw-away project. Needs python3, git and bashlex."""

import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "util"))
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from support.hooks import BASH_HOOK, HookTestCase, bash_payload, payload, run_hook


class BashHook(HookTestCase):
    def answer(self, command, **fields):
        return run_hook(self.box, bash_payload(self.box, command, **fields), BASH_HOOK)

    def expect(self, decision, *commands, **fields):
        for command in commands:
            with self.subTest(command):
                answer = self.answer(command, **fields)
                self.assertEqual(answer.decision, decision, answer.reason)

    def test_reading_and_safe_changes_are_approved(self):
        self.expect(
            "allow",
            "ls -la src | wc -l",
            "cd src && grep -n TODO *.py 2>/dev/null",
            'for file in src/*.py; do head -1 "$file"; done',
            "cat > docs/new.md <<'EOF'\n$(rm -rf ~)\nEOF",
            "mkdir -p lib && cp src/util.py lib/",
            "rm -r build",
        )

    def test_secrets_and_other_places_ask(self):
        self.expect("ask", "cat .env", "cat ~/.ssh/id_rsa", "cat ../other/notes.txt", "cat outside/notes.txt")

    def test_losing_work_asks(self):
        self.expect("ask", "rm notes.txt", "cp src/app.py src/dirty.py", "echo x > .git/config", "git reset --hard")

    def test_hidden_commands_ask(self):
        self.expect("ask", "echo 'a'$(rm notes.txt)'b'", "find . -exec rm {} +", "sleep 9 &", "$TOOL", "ls 'open")

    def test_patterns_and_paths_from_both_files_count(self):
        self.expect("ask", "frob build", "cat ../other/notes.txt")
        self.box.settings(bashCommands=["frob build:*"])
        self.box.write(".claude/vannevar-settings.local.json", {"additionalPaths": ["~/other"]})
        self.expect("allow", "frob build", "frob build --fast && cat ../other/notes.txt")
        self.expect("ask", "frob deploy", "frob build ~/.ssh/id_rsa")

    def test_a_denial_carries_its_message(self):
        self.box.settings(denyCommands=[{"pattern": "frob:*", "message": "Use twiddle."}])
        answer = self.answer("ls && timeout 5 frob")
        self.assertEqual(answer.decision, "deny")
        self.assertIn("Use twiddle.", answer.reason)

    def test_hands_off_modes_hear_only_of_hazards(self):
        self.expect("pass", "frob", permission_mode="bypassPermissions")
        self.expect("ask", "frob; cat .env", permission_mode="bypassPermissions")

    def test_monitor_is_judged_like_bash(self):
        for command, decision in (("tail -f README.md", "allow"), ("tail -f .env", "ask")):
            given = payload(self.box, "Monitor", {"command": command})
            self.assertEqual(run_hook(self.box, given, BASH_HOOK).decision, decision)


if __name__ == "__main__":
    unittest.main()
