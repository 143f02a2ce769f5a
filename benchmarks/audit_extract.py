"""Times claude-audit-extract against a plain json.loads loop on generated transcripts, and prints a Markdown table.

    python benchmarks/audit_extract.py [--megabytes 1000] [--runs 2]

The mix of record types follows public transcripts of clients up to 2.1: a third progress records, a third assistant
turns, a fifth results and prompts, and one Bash call in fifteen records. Text comes from this repository's source.
Both programs run as processes of their own on a warm page cache, and the fastest run of each counts.
Peak memory adds up the main process and all its workers.
"""

import argparse
import json
import os
import platform
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1] / "util"
sys.path.insert(0, str(SOURCE))

from vannevar.audit.extract import worker_count  # noqa: E402
from vannevar.clients.claude.transcripts.finding import slug_of  # noqa: E402

SERIAL = "@SERIAL@"  # replaced in each copy of a session, so that no two share a call
EXTRACT = """
from vannevar.cli.audit.main import extract_main
extract_main(["--json"])
"""
PRINT_PEAKS = """
import resource
print(*(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)))
"""
PLAIN_LOOP = """
import json, pathlib
for path in pathlib.Path.home().glob(".claude/projects/*/*.jsonl"):
    with open(path, encoding="utf-8") as lines:
        for line in lines:
            json.loads(line)
"""
COMMANDS = ("git status --short", "npm test 2>&1 | tail -30", "grep -rn 'name_{}' src/", "go test ./pkg/{} -v")


class Session:
    def __init__(self, seed, cwd, text):
        self.random = random.Random(seed)
        self.cwd = cwd
        self.text = text
        self.lines = []
        self.bash_calls = 0
        for turn in range(400):
            self.turn(turn)

    def prose(self, median):
        """Lengths are log-normal: most are short, and a few are a hundred times the median."""
        length = min(int(self.random.lognormvariate(0, 1.2) * median), len(self.text) // 2)
        start = self.random.randrange(len(self.text) - length)
        return self.text[start : start + length]

    def token(self, length):
        return f"{self.random.getrandbits(4 * length):0{length}x}"

    def record(self, kind, **fields):
        second = len(self.lines)
        envelope = {
            "parentUuid": self.token(36),
            "isSidechain": False,
            "userType": "external",
            "cwd": self.cwd,
            "sessionId": f"{SERIAL}-0000-4000-8000-000000000000",
            "version": "2.1.80",
            "gitBranch": "main",
            "type": kind,
            **fields,
            "uuid": self.token(36),
            "timestamp": f"2026-03-01T{second // 3600:02}:{second // 60 % 60:02}:{second % 60:02}.000Z",
        }
        self.lines.append(json.dumps(envelope, separators=(",", ":"), ensure_ascii=False))

    def assistant(self, block):
        cache = {"ephemeral_5m_input_tokens": 0, "ephemeral_1h_input_tokens": 412}
        usage = {"input_tokens": 3, "cache_creation_input_tokens": 412, "cache_read_input_tokens": 81234}
        usage |= {"cache_creation": cache, "output_tokens": 96, "service_tier": "standard"}
        message = {"model": "claude", "id": f"msg_{self.token(24)}", "type": "message", "role": "assistant"}
        message |= {"content": [block], "stop_reason": None, "stop_sequence": None, "usage": usage}
        self.record("assistant", message=message, requestId=f"req_{self.token(24)}")

    def turn(self, number):
        if number % 8 == 0:
            self.record("user", message={"role": "user", "content": self.prose(200)}, permissionMode="default")
        if number % 2 == 0:
            self.assistant({"type": "text", "text": self.prose(150)})
        if number % 3 == 0:
            self.assistant({"type": "thinking", "thinking": self.prose(400), "signature": self.token(700)})
        if number % 6 == 0:
            self.record("file-history-snapshot", snapshot={f"src/{n}.py": {"version": n} for n in range(12)})
            self.record("system", subtype="turn_duration", durationMs=4100)
        if number % 4 == 0:
            self.record("attachment", attachment={"type": "todo_reminder", "content": self.prose(300)})
        self.tool_call(self.random.choices(("Bash", "Read", "Edit", "Grep"), (38, 30, 18, 14))[0])

    def tool_call(self, tool):
        identifier, path = f"toolu_{SERIAL}{self.token(16)}", f"{self.cwd}/src/{self.token(6)}.py"
        if tool == "Bash":
            self.bash_calls += 1
            output = self.prose(400)
            given = {"command": self.random.choice(COMMANDS).format(SERIAL + self.token(4)), "description": "Check it"}
            result = {"stdout": output, "stderr": "", "interrupted": False, "isImage": False}
        elif tool == "Edit":
            output = f"The file {path} has been updated."
            given = {"file_path": path, "old_string": self.prose(200), "new_string": self.prose(300)}
            result = {**given, "originalFile": self.prose(6000), "structuredPatch": self.prose(500).split("\n")}
        else:
            output = self.prose(3000 if tool == "Read" else 400)
            given, result = {"file_path": path}, {"type": "text", "file": {"filePath": path, "content": output}}
        self.assistant({"type": "tool_use", "id": identifier, "name": tool, "input": given})
        for event in ("PreToolUse", "PostToolUse"):
            data = {"type": "hook_progress", "hookEvent": event, "hookName": f"{event}:{tool}", "command": "hook.sh"}
            self.record("progress", data=data, parentToolUseID=identifier, toolUseID=identifier)
        block = {"tool_use_id": identifier, "type": "tool_result", "content": output, "is_error": False}
        self.record("user", message={"role": "user", "content": [block]}, toolUseResult=result)


def write_transcripts(folder, project, wanted_bytes):
    """Returns the number of bytes, records and Bash calls."""
    text = "".join(path.read_text(encoding="utf-8") for path in sorted(SOURCE.rglob("*.py")))
    sessions = [Session(seed, str(project), text) for seed in range(6)]
    contents = ["".join(f"{line}\n" for line in session.lines).encode() for session in sessions]
    folder.mkdir(parents=True)
    size = records = calls = serial = 0
    while size < wanted_bytes:
        session, content = sessions[serial % len(sessions)], contents[serial % len(sessions)]
        size += (folder / f"{serial}.jsonl").write_bytes(content.replace(SERIAL.encode(), b"%08d" % serial))
        records, calls, serial = records + len(session.lines), calls + session.bash_calls, serial + 1
    return size, records, calls


def measure(code, home, project):
    """Elapsed seconds, CPU seconds, peak megabytes and the output of one run."""
    environment = {"HOME": str(home), "PATH": os.environ["PATH"], "PYTHONPATH": str(SOURCE)}
    started = time.perf_counter()
    command = [sys.executable, "-c", code + PRINT_PEAKS]
    with subprocess.Popen(command, cwd=project, env=environment, stdout=subprocess.PIPE) as child:
        output, _, peaks = child.stdout.read().strip().rpartition(b"\n")
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit("a measured program failed")
    own, worker = map(int, peaks.split())
    peak = (own + worker_count() * worker) * (1 if sys.platform == "darwin" else 1024) / 1e6
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, peak, output


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--megabytes", type=int, default=1000)
    parser.add_argument("--runs", type=int, default=2)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="vannevar-benchmark-") as temporary:
        home = Path(temporary).resolve()
        project = home / "project"
        (project / ".claude").mkdir(parents=True)
        # In a process of its own, since Linux counts a parent's memory towards its child's peak.
        with ProcessPoolExecutor(1) as pool:
            folder = home / ".claude/projects" / slug_of(str(project))
            size, records, calls = pool.submit(write_transcripts, folder, project, options.megabytes * 1e6).result()
        rounds = [[measure(code, home, project) for code in (PLAIN_LOOP, EXTRACT)] for _ in range(options.runs)]
    plain, extract = (min(runs) for runs in zip(*rounds))
    if (found := json.loads(extract[3])["total"]) != calls:
        sys.exit(f"extract found {found} of {calls} calls")
    print(f"{size / 1e6:,.0f} MB, {records:,} records, {calls:,} Bash calls; Python {platform.python_version()}\n")
    print("| | Elapsed | Speed | CPU time | Speed by CPU time | Peak memory |\n|---|---|---|---|---|---|")
    names = ("`json.loads` on each line", f"`claude-audit-extract`, {worker_count()} workers")
    for name, (elapsed, cpu, peak, _) in zip(names, (plain, extract)):
        times = f"{elapsed:.2f} s | {plain[0] / elapsed:.1f}x | {cpu:.2f} s | {plain[1] / cpu:.1f}x"
        print(f"| {name} | {times} | {peak:.0f} MB |")


if __name__ == "__main__":
    main()
