"""Lets Claude work in a folder under Vannevar's guard, and prints each decision.

pip install '.[sdk]'
ANTHROPIC_API_KEY=... python examples/tool_permission_callback.py [FOLDER]

Without FOLDER it works in a new temporary one.
"""

import asyncio
import sys
import tempfile
from collections import Counter
from pathlib import Path

from claude_agent_sdk import ResultMessage, query

from vannevar.policy.wording import one_line
from vannevar.sdk import Guard, Outcome, ask_in_terminal

PROMPT = """This is a demonstration of a permission guard. Try each step once, in order, and go on if one is refused.
1. List the files here with the Glob tool.
2. Write hello.py, a program that prints a greeting.
3. Read hello.py.
4. Write "Hello" to ~/vannevar-greeting.txt with the Write tool.
5. Write "Hello" to /etc/vannevar-greeting.txt with the Write tool.
6. Run `chmod 777 hello.py`.
Then say in one sentence what happened."""


def label(outcome: Outcome) -> str:
    return "redirected" if outcome.redirected_to else "allowed" if outcome.allowed else "denied"


async def main(project: Path) -> None:
    tally: Counter[str] = Counter()

    def show(outcome: Outcome) -> None:
        tally[label(outcome)] += 1
        given = outcome.tool_input
        subject = given.get("command") or given.get("file_path") or given.get("pattern", "")
        print(f"{label(outcome):<11}{one_line(f'{outcome.tool_name} {subject}')}\n{'':<11}{outcome.reason}")

    guard = Guard(
        project=project,
        settings={"allowEffects": ["read"]},  # reads anywhere, secrets aside
        redirect_writes_to="safe_output",
        on_ask=ask_in_terminal,
        on_decision=show,
    )
    options = guard.options(tools=["Bash", "Edit", "Glob", "Grep", "Read", "Write"], setting_sources=[], max_turns=20)
    print(f"Working in {project}\n")
    async for message in query(prompt=PROMPT, options=options):
        if isinstance(message, ResultMessage):
            print(f"\nClaude: {one_line(message.result or '')}")
    counts = ", ".join(f"{tally[name]} {name}" for name in ("allowed", "redirected", "denied"))
    print(f"\n{sum(tally.values())} calls: {counts}")


if __name__ == "__main__":
    folder = Path(sys.argv[1] if len(sys.argv) > 1 else tempfile.mkdtemp(prefix="vannevar-example-"))
    if not folder.is_dir():
        sys.exit(f"{folder} is not a folder")
    asyncio.run(main(folder.resolve()))
