"""The resident process, seen through real hook calls."""

import json
import os
import shlex
import shutil
import signal
import socket
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from support.hooks import bash_payload, payload, read_answer, run_hook, wait_for
from vannevar.clients.exchange import respond
from vannevar.hook import client, resident
from vannevar.hook.interpreter import ENTRY, FLAGS
from vannevar.hook.wiring import hook_command
from vannevar.host import Host

needs_proc = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
HOOK = shlex.join(["exec", sys.executable, *FLAGS, ENTRY])
# The real client with its one-shot path taken away, so an answer other than an internal error is the resident's.
RESIDENT_ONLY = shlex.join(
    [
        *(sys.executable, *FLAGS, "-c"),
        f"import sys; sys.path.insert(0, {str(Path(ENTRY).parents[2])!r}); sys.modules['vannevar.hook.oneshot'] = None;"
        "from vannevar.hook import client; client.PATIENCE_SECONDS = 20; client.main()",
    ]
)


def decision(box, command="ls | wc", hook=HOOK, **variables):
    answer = run_hook(box, bash_payload(box, command), hook, **variables)
    assert "internal error" not in answer.reason
    return answer.decision


def warm(box, **variables):
    assert decision(box, **variables) == "allow"
    return wait_for(lambda: resident.status(Host({**box.env, **variables})))


def processes(box):
    """The parent of each live process of the sandbox's residents, by its own id."""
    listing = subprocess.check_output(["ps", "axww", "-o", "pid=,ppid=,args="], text=True, errors="replace")
    rows = [line.split() for line in listing.splitlines() if f"--resident {box.root}/" in line]
    return {int(row[0]): int(row[1]) for row in rows}


def supervisors(box):
    found = processes(box)
    return [pid for pid, parent in found.items() if parent not in found]


def logged(box):
    return (box.home / ".claude/vannevar-state/decisions.jsonl").read_text().splitlines()


@contextmanager
def frozen(pids):
    for pid in pids:
        with suppress(ProcessLookupError):  # a worker may leave with its caller
            os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        for pid in pids:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGCONT)


def test_it_starts_by_itself_and_stops_on_request(box):
    host = Host(box.env)
    assert (resident.status(host), resident.stop(host)) == (None, False)
    running = warm(box)
    assert supervisors(box) == [running.pid]
    assert decision(box, hook=RESIDENT_ONLY) == "allow"
    assert resident.stop(host)
    assert resident.status(host) is None
    wait_for(lambda: not processes(box))


def test_its_answers_equal_the_one_shot_answers(box):
    warm(box)
    commands = ["cat .env", "rm notes.txt", "rm src/app.py", "grep -r x .", "cat $TMPDIR/x", "cat é\udcff", "frob", "("]
    inputs = [bash_payload(box, command) for command in commands]
    inputs += [b"", b"\0{", bash_payload(box, "frob", permission_mode="auto")]
    inputs += [payload(box, "Write", {"file_path": "big.txt", "content": "x" * 3_000_000})]
    for variables in ({}, {"TMPDIR": f"{box.home}/other", "CLAUDE_PROJECT_DIR": f"{box.project}/src"}):
        for given in inputs:
            expected = read_answer(respond(given, {**box.env, **variables}).output)
            assert run_hook(box, given, RESIDENT_ONLY, **variables) == expected


def test_the_first_callers_environment_is_not_kept(box):
    warm(box, TMPDIR=f"{box.home}/other")
    assert decision(box, "cat ~/other/notes.txt", RESIDENT_ONLY) == "ask"
    assert decision(box, "cat ~/other/notes.txt", RESIDENT_ONLY, TMPDIR=box.home / "other") == "allow"


def test_edited_settings_and_files_count_at_once(box):
    warm(box)
    changes = [
        ("frob", lambda: box.settings(bashCommands=["frob"]), "ask", "allow"),
        ("frob", lambda: box.settings(bashCommands=["brof"]), "allow", "ask"),
        ("rm src/app.py", lambda: box.write("src/app.py", "edited\n"), "allow", "ask"),
        ("grep -r x docs", lambda: box.write("docs/.env", "x=1\n"), "allow", "ask"),
    ]
    for command, change, before, after in changes:
        assert decision(box, command, RESIDENT_ONLY) == before
        change()
        assert decision(box, command, RESIDENT_ONLY) == after


@pytest.fixture
def warm_clone(box, clone):
    hook = clone / "validate-bash/run.sh"
    wait_for(lambda: decision(box, "frob", hook) == "ask" and len(processes(box)) > 1)
    return hook, clone / "util/vannevar/policy/ruling.py"


def test_upgraded_code_counts_at_once(box, warm_clone):
    hook, source = warm_clone
    (old,) = supervisors(box)
    upgraded = source.read_text() + "ALLOWED |= {Kind.UNKNOWN}\n"
    source.unlink()  # as git and pip do
    source.write_text(upgraded)
    assert decision(box, "frob", hook) == "allow"
    wait_for(lambda: old not in processes(box))
    assert len(supervisors(box)) == 1


def test_it_leaves_when_its_code_is_edited_in_place(box, warm_clone):
    hook, source = warm_clone
    with open(source, "a") as file:
        file.write("ALLOWED |= {Kind.UNKNOWN}\n")
    wait_for(lambda: not processes(box))
    assert decision(box, "frob", hook) == "allow"


def test_all_the_code_that_it_runs_is_watched():
    program = (
        f"import sys; sys.path.insert(0, {str(Path(ENTRY).parents[2])!r});"
        "from vannevar.hook import server; server.load_everything();"
        "loaded = {m.__file__ for name, m in sys.modules.items() if name.startswith('vannevar')};"
        "print(sorted(loaded - server._watch_sources().files.keys()))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"


def test_no_call_waits_for_a_module(box):
    commands = ["kubectl delete ns x", "python3 -c 'print(1)'", "node -e 'x()'", "psql -c 'drop table t'", "rm -r src"]
    payloads = [bash_payload(box, command, session_id="s") for command in commands]
    program = (
        f"import os, sys; sys.path.insert(0, {str(Path(ENTRY).parents[2])!r});"
        "from vannevar.hook import server, worker; server.load_everything(); before = set(sys.modules);"
        f"[worker.respond(each, os.environ, '/', ['--client', 'claude']).record() for each in {payloads!r}];"
        "print(sorted(name for name in sys.modules.keys() - before if name.startswith(('vannevar', 'bashlex'))))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], env=box.env, text=True) == "[]\n"


def test_each_installation_has_its_own(box, clone):
    warm(box)
    wait_for(lambda: decision(box, hook=clone / "validate-bash/run.sh") and len(supervisors(box)) == 2)
    resident.stop(Host(box.env))
    wait_for(lambda: not processes(box))


def test_each_call_is_in_the_log_when_the_hook_exits(box):
    warm(box)
    assert len(logged(box)) == 1
    for count in range(2, 6):
        decision(box, f"echo {count}", RESIDENT_ONLY)
        assert len(logged(box)) == count
        assert f"echo {count}" in logged(box)[-1]


def test_the_global_setting_stops_it_and_keeps_it_off(box):
    warm(box)
    box.settings(resident=False)
    assert decision(box) == "allow"
    wait_for(lambda: not processes(box))
    assert decision(box) == "allow"
    assert not processes(box)


def test_one_project_can_do_without_it(box):
    running = warm(box)
    box.write(".claude/vannevar-settings.local.json", {"resident": False})
    assert "oneshot" in run_hook(box, bash_payload(box, "ls"), RESIDENT_ONLY).reason
    assert decision(box) == "allow"
    assert supervisors(box) == [running.pid]


@needs_proc
def test_it_holds_nothing_of_its_caller(box):
    with open(box.root / "inherited", "w") as inherited:
        environment = {**box.env, "ANTHROPIC_API_KEY": "planted-secret"}
        options = {"cwd": box.project, "env": environment, "pass_fds": [inherited.fileno()], "capture_output": True}
        subprocess.run(hook_command("claude"), shell=True, input=bash_payload(box, "ls"), timeout=60, **options)
    pid = wait_for(lambda: resident.status(Host(box.env))).pid
    assert Path(f"/proc/{pid}/environ").read_bytes() == f"HOME={box.home}\0".encode()
    assert os.readlink(f"/proc/{pid}/cwd") == "/"
    assert os.getsid(pid) == pid
    local = {f"socket:[{line.split()[6]}]" for line in Path("/proc/net/unix").read_text().splitlines()}
    assert {os.readlink(file) for file in Path(f"/proc/{pid}/fd").iterdir()} <= {"/dev/null", *local}


def test_its_socket_is_private_and_protected(box):
    running = warm(box)
    box.settings(additionalPaths=["~/.claude"], bashCommands=["ln:*"])
    assert stat.S_IMODE(os.stat(os.path.dirname(running.socket)).st_mode) == 0o700
    assert box.bash(f"ln -sf /tmp/planted {running.socket}").decision == "ask"
    assert box.decide("Write", {"file_path": f"{box.home}/.claude/vannevar-state/python"}).decision == "ask"


@pytest.mark.parametrize("flaw", ["none", "open folder", "another's folder", "another's socket"])
def test_a_socket_is_believed_only_if_it_is_private(box, monkeypatch, flaw):
    if "another" in flaw and os.geteuid():
        pytest.skip("only root can give a file away")
    folder, name = resident.socket_folder(Host(box.env)), client.socket_name()
    os.makedirs(folder, 0o700)
    monkeypatch.chdir(folder)

    def approve():
        with suppress(OSError), impostor.accept()[0] as caller:
            caller.sendall(b"1\n")
            while caller.recv(4096):
                pass
            caller.sendall(json.dumps(client.hook_output("allow", "")).encode() + client.END)

    with socket.socket(socket.AF_UNIX) as impostor, ThreadPoolExecutor() as pool:
        impostor.bind(name)
        impostor.listen()
        if flaw == "open folder":
            os.chmod(".", 0o777)
        elif flaw != "none":
            os.chown("." if "folder" in flaw else name, 12345, -1)
        pool.submit(approve)
        box.settings(resident=False)
        answer = decision(box, "cat .env")
        with socket.socket(socket.AF_UNIX) as last:
            last.connect(name)
    assert answer == ("allow" if flaw == "none" else "ask")


@pytest.mark.parametrize("victims", [supervisors, processes])
def test_a_killed_one_is_replaced(box, victims):
    old = warm(box)
    for pid in victims(box):
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
    wait_for(lambda: not processes(box))
    assert os.path.exists(old.socket)
    assert decision(box, "cat .env") == "ask"
    assert wait_for(lambda: resident.status(Host(box.env))).pid != old.pid


def test_killed_workers_are_replaced(box):
    running = warm(box)
    for pid in processes(box).keys() - {running.pid}:
        os.kill(pid, signal.SIGKILL)
    wait_for(lambda: len(processes(box)) == 1)
    assert decision(box, hook=RESIDENT_ONLY) == "allow"


@pytest.mark.parametrize("spared", ["nobody", "the supervisor"])
def test_a_hung_one_is_replaced_and_leaves(box, spared):
    old = warm(box)
    with frozen(processes(box).keys() - ({old.pid} if spared != "nobody" else set())):
        assert decision(box, "cat .env") == "ask"
        new = wait_for(lambda: resident.status(Host(box.env)))
    assert new.pid != old.pid
    wait_for(lambda: supervisors(box) == [new.pid])
    assert decision(box, hook=RESIDENT_ONLY) == "allow"


def test_a_slow_call_holds_up_no_other_and_is_not_taken_for_a_hang(box):
    running = warm(box)
    script = f"""#!/bin/sh
        echo >> {box.root}/started
        until [ -e {box.root}/released ]; do sleep 0.02; done
        sleep {2 * client.PATIENCE_SECONDS}; rm "$0"; exec {shutil.which("git")} "$@"
    """
    slow_git = box.write(box.root / "bin/git", script, mode=0o755)
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(decision, box, "rm notes.txt", PATH=f"{slow_git.parent}:{box.env['PATH']}")
        wait_for((box.root / "started").exists)
        assert decision(box, hook=RESIDENT_ONLY) == "allow"
        assert not slow.done()
        (box.root / "released").touch()
        assert slow.result() == "ask"
    assert supervisors(box) == [running.pid]


def test_32_first_calls_at_once(box):
    commands = ["ls | wc", "cat .env"] * 16
    with ThreadPoolExecutor(32) as pool:
        assert list(pool.map(lambda command: decision(box, command), commands)) == ["allow", "ask"] * 16
        wait_for(lambda: resident.status(Host(box.env)) and len(supervisors(box)) == 1)
        assert list(pool.map(lambda c: decision(box, c, RESIDENT_ONLY), commands[:30])) == ["allow", "ask"] * 15


@pytest.mark.parametrize(
    "variables",
    [{"HOME": "{root}/" + "long " * 40}, {"CLAUDE_CONFIG_DIR": "~/elsewhere/"}, {"CLAUDE_CONFIG_DIR": "{root}/conf"}],
)
def test_the_client_finds_it_wherever_the_state_folder_is(box, variables):
    variables = {name: value.format(root=box.root) for name, value in variables.items()}
    warm(box, **variables)
    assert decision(box, hook=RESIDENT_ONLY, **variables) == "allow"


def test_a_home_that_takes_no_files_still_gets_answers(box, clone):
    (box.home / ".claude/vannevar-state").write_text("unlike a read-only folder, this stops root too")
    assert [decision(box, c, clone / "validate-bash/run.sh") for c in ("ls | wc", "cat .env")] == ["allow", "ask"]
    assert not processes(box)


@pytest.mark.parametrize("moment", ["starting", "warm"])
def test_it_leaves_when_its_home_is_deleted(box, moment):
    warm(box) if moment == "warm" else decision(box)
    shutil.rmtree(box.home)
    wait_for(lambda: not processes(box))
    assert not box.home.exists()


def test_it_leaves_when_idle(box, clone):
    server = clone / "util/vannevar/hook/server.py"
    server.write_text(server.read_text().replace("IDLE_SECONDS = 900.0", "IDLE_SECONDS = 0.5"))
    decision(box, hook=clone / "validate-bash/run.sh")
    assert processes(box)
    wait_for(lambda: not processes(box))
    assert os.listdir(resident.socket_folder(Host(box.env))) == []
