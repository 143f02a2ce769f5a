"""The tool calls that the benchmarks replay. They are judged and never run."""

from __future__ import annotations

import json
import os
import random
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

# By weight, the shapes that fill a coding agent's day.
_COMMANDS = {
    'grep -n "{word}\\|{Word}" {file} | head -{n}': 12,
    'grep -rn "{word}" {folder} --include="*.py" | grep -v test | head -{n}': 8,
    "sed -n '{n},2{n}p' {project}/{file}": 5,
    "cat {file} 2>/dev/null | tail -{n}": 5,
    "ls -la {project}/{folder}/ && wc -l {file}": 8,
    'find {folder} -name "*{word}*" -type f | sort | head -{n}': 4,
    "git status --short && git log --oneline -{n}": 9,
    "git diff --stat && git diff {file} | head -{n}": 5,
    "git add {file} && git commit -m \"$(cat <<'EOF'\nFix the {word}\n\nIt didn't handle `{Word}`.\nEOF\n)\"": 7,
    "git push -u origin fix-{word} 2>&1": 3,
    "gh pr view {n} --json title,state --jq '.state'": 6,
    "cd {project} && npm test -- {word} 2>&1 | tail -{n}": 6,
    "go test ./{folder}/... -run Test{Word} -count=1 2>&1 | tail -{n}": 4,
    "pytest tests -k {word} -x -q && ruff check {folder}": 4,
    'for f in {folder}/*.py; do echo "== $f"; head -{n} "$f"; done': 2,
    "python3 -c \"import json; print(json.load(open('package.json')).get('{word}'))\"": 3,
    "cat > {folder}/{word}.py <<'EOF'\nclass {Word}:\n    size = {n}\nEOF": 2,
    "mkdir -p {folder}/{word} && cp {file} {folder}/{word}/": 2,
    "curl -s http://localhost:30{n}/{word} | jq '.items[0]'": 2,
    "./scripts/{word}.sh --limit {n}": 2,
    "rm {file}": 1,
}
_WORDS = "parser session config token router cache schema worker upload render index queue".split()
_FILES = ("src/app.py", "src/util.py", "src/dirty.py", "tests/test_app.py", "docs/guide.md", "README.md")


class Call(NamedTuple):
    tool: str
    tool_input: dict[str, Any]
    cwd: str

    @property
    def payload(self) -> bytes:
        call = {"tool_name": self.tool, "tool_input": self.tool_input, "cwd": self.cwd}
        event = {"hook_event_name": "PreToolUse", "session_id": "benchmark", "permission_mode": "default"}
        return json.dumps(event | call).encode()


def bash(command: str, project: Path) -> Call:
    return Call("Bash", {"command": command}, str(project))


def generated(project: Path, count: int = 20_000) -> list[Call]:
    """Seven in ten are for Bash, and the rest for the file tools."""
    chance = random.Random(0)
    calls = []
    for shape in chance.choices(list(_COMMANDS), list(_COMMANDS.values()), k=count):
        word, file = f"{chance.choice(_WORDS)}_{chance.randrange(1000)}", chance.choice(_FILES)
        folder = chance.choice(("src", "tests", "docs"))
        if chance.random() < 0.7:
            words = {"word": word, "Word": word.title(), "file": file, "folder": folder, "project": project}
            calls.append(bash(shape.format(n=chance.randrange(10, 99), **words), project))
        elif (tool := chance.choices(("Read", "Edit", "Write", "Grep"), (5, 3, 1, 1))[0]) == "Grep":
            calls.append(Call(tool, {"pattern": word, "path": folder, "output_mode": "content"}, str(project)))
        else:
            calls.append(Call(tool, {"file_path": f"{project}/{file}"}, str(project)))
    return calls


def recorded(path: Path, project: Path) -> list[Call]:
    """Rows of tool_name, tool_input and cwd, shuffled. The commonest cwd becomes `project`, and its parent the home."""
    lines = [line for line in path.read_text("utf-8-sig").split("\n") if line.strip()]
    ((original, _),) = Counter(json.loads(line).get("cwd") for line in lines).most_common(1)
    calls = []
    for line in lines:
        if original:
            line = line.replace(original, "\0")
            if (home := os.path.dirname(original)) != "/":
                line = line.replace(f"{home}/", f"{project.parent}/")
        row = json.loads(line.replace("\0", str(project)))
        cwd = os.path.normpath(row.get("cwd") or project)
        cwd = cwd if Path(cwd).is_relative_to(project.parent) else str(project)
        os.makedirs(cwd, exist_ok=True)
        calls.append(Call(row["tool_name"], row["tool_input"], cwd))
    random.Random(0).shuffle(calls)
    return calls
