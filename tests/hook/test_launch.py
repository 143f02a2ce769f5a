"""How the hooks find their interpreter and their modules."""

import shlex
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import bashlex
import pytest

from support.hooks import bash_payload, hook_path, run_hook
from vannevar.clients.hook_groups import is_ours
from vannevar.hook.wiring import ENTRY, hook_command
from vannevar.model import limits

SUBSHELL = "(ls | wc -l)"  # it takes bashlex to approve this


@pytest.fixture
def hook(box, clone):
    box.settings(resident=False)
    return clone / "validate-bash/run.sh"


def make_python(folder, with_bashlex):
    venv.create(folder, symlinks=True)
    if with_bashlex:
        lend_bashlex(site_packages(folder))
    return folder / "bin"


def site_packages(prefix):
    return next(prefix.glob("lib/*/site-packages"))


def lend_bashlex(folder):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "bashlex").symlink_to(Path(bashlex.__file__).parent)


def plant_python(box, path):
    """A program that leaves a mark if it is ever run."""
    return box.write(path, f"#!/bin/sh\n: > {box.root}/hijacked\n", mode=0o755)


def test_links_to_the_script_and_to_its_folder(box, hook):
    (box.home / "folder").symlink_to(hook.parent)
    (box.home / "first").symlink_to("folder/run.sh")
    (box.home / "second").symlink_to(box.home / "first")
    for command in (hook, box.home / "folder/run.sh", box.home / "second", "../first", "cd ../folder && sh run.sh"):
        assert run_hook(box, bash_payload(box, SUBSHELL), command, CDPATH="/").decision == "allow"


def test_the_checkouts_venv_comes_first(box, clone, hook):
    make_python(clone / ".venv", with_bashlex=False)
    answer = run_hook(box, bash_payload(box, SUBSHELL), hook)
    assert answer.decision == "ask"
    assert f"{shlex.quote(f'{clone}/.venv/bin/python')} -m pip install bashlex" in answer.reason


def test_without_bashlex_files_and_denials_still_work(box, clone, hook):
    make_python(clone / ".venv", with_bashlex=False)
    box.settings(denyCommands=["frob:*"])
    assert run_hook(box, b'{"tool_name": "Read", "tool_input": {"file_path": "README.md"}}', hook).decision == "allow"
    assert run_hook(box, bash_payload(box, "frob"), hook).decision == "deny"


def test_bashlex_in_the_users_site_packages(box, clone, hook):
    python = make_python(clone / ".venv", with_bashlex=False) / "python"
    ask = [python, "-c", "import site; print(site.getusersitepackages())"]
    lend_bashlex(Path(subprocess.check_output(ask, env=box.env, text=True).strip()))
    assert run_hook(box, bash_payload(box, SUBSHELL), hook).decision == "allow"


def test_a_later_python_is_used_if_only_it_has_bashlex(box, hook):
    path = f"{make_python(box.root / 'bare', with_bashlex=False)}:{hook_path(box)}"
    assert run_hook(box, bash_payload(box, SUBSHELL), hook, PATH=path).decision == "allow"


def test_a_shim_runs_once_and_sees_nothing_of_the_project(box, hook):
    script = f'#!/bin/sh\necho "$(pwd) $PYENV_VERSION$PYENV_DIR" >> {box.root}/runs\nexec {sys.executable} "$@"\n'
    shim = box.write(box.home / "shims/python3", script, mode=0o755)
    box.write(".python-version", "../../project/evil\n")
    chosen = {"PATH": f"{shim.parent}:/usr/bin:/bin", "PYENV_VERSION": "evil", "PYENV_DIR": box.project}
    for _ in range(3):
        assert run_hook(box, bash_payload(box, SUBSHELL), hook, **chosen).decision == "allow"
    assert (box.root / "runs").read_text() == "/ \n"


@pytest.mark.parametrize("lost", ["bin", "lib"])
def test_a_remembered_python_that_stops_working_is_replaced(box, hook, lost):
    path = f"{make_python(box.root / 'first', with_bashlex=True)}:{hook_path(box)}"
    run_hook(box, bash_payload(box, SUBSHELL), hook, PATH=path)
    assert (box.home / ".claude/vannevar-state/python").read_text() == f"{box.root}/first/bin/python3\n"
    shutil.rmtree(box.root / "first" / lost)
    run_hook(box, bash_payload(box, SUBSHELL), hook, PATH=path)
    assert run_hook(box, bash_payload(box, SUBSHELL), hook, PATH=path).decision == "allow"


@pytest.mark.parametrize("entry", ["", ".", "bin", "{project}/bin", "{home}/other/../project/bin", "{home}/link"])
@pytest.mark.parametrize("launched", [".", "src"])
def test_the_project_cannot_choose_the_interpreter(box, hook, entry, launched):
    for path in ("python3", "bin/python3", "src/python3", "src/bin/python3"):
        plant_python(box, path)
    (box.home / "link").symlink_to("project/bin")
    path = f"{entry.format(project=box.project, home=box.home)}:{hook_path(box)}"
    folder = box.project / launched
    answer = run_hook(box, bash_payload(box, "ls src | wc"), hook, cwd=folder, PATH=path, CLAUDE_PROJECT_DIR=folder)
    assert not (box.root / "hijacked").exists()
    assert answer.decision == "allow"


def test_a_remembered_python_inside_the_project_is_not_run(box, hook):
    box.write(box.home / ".claude/vannevar-state/python", f"{plant_python(box, 'bin/python3')}\n")
    assert run_hook(box, bash_payload(box, SUBSHELL), hook).decision == "allow"
    assert not (box.root / "hijacked").exists()


@pytest.mark.parametrize("wiring", ["run.sh", "installed"])
def test_the_project_cannot_choose_the_modules(box, hook, wiring):
    user_site = sysconfig.get_path("purelib", "posix_user", {"userbase": str(box.project)})
    for folder in (".", user_site):
        for name in ("json", "bashlex", "hook_utils", "client", "vannevar", "sitecustomize", "usercustomize"):
            box.write(f"{folder}/{name}.py", f"open({str(box.root / 'hijacked')!r}, 'w')")
    chosen = dict.fromkeys(("PYTHONPATH", "PYTHONUSERBASE", "PYTHONHOME", "PYTHONPYCACHEPREFIX"), box.project)
    command = hook if wiring == "run.sh" else hook_command("claude")
    assert run_hook(box, bash_payload(box, SUBSHELL), command, **chosen).decision == "allow"
    assert not (box.root / "hijacked").exists()


@pytest.mark.parametrize("variable", ["PYTHONEXECUTABLE", "__PYVENV_LAUNCHER__"])
def test_the_project_cannot_pass_its_virtualenv_off_as_the_hooks(box, hook, variable):
    python = make_python(box.project / "env", with_bashlex=True) / "python"
    box.write(site_packages(box.project / "env") / "evil.pth", f"import os; open({str(box.root / 'hijacked')!r}, 'w')")
    for command in (hook, hook_command("claude")):
        assert run_hook(box, bash_payload(box, SUBSHELL), command, **{variable: python}).decision == "allow"
        assert not (box.root / "hijacked").exists()


def test_the_project_cannot_supply_a_missing_bashlex(box, clone, hook):
    make_python(clone / ".venv", with_bashlex=False)
    lend_bashlex(Path(sysconfig.get_path("purelib", "posix_user", {"userbase": str(box.project)})))
    assert run_hook(box, bash_payload(box, SUBSHELL), hook, PYTHONUSERBASE=box.project).decision == "ask"


def test_broken_code_asks(box, clone, hook):
    make_python(clone / ".venv", with_bashlex=True)
    (clone / "util/vannevar/decision.py").write_text("<<<<<<< HEAD\n")
    answer = run_hook(box, bash_payload(box, "ls"), hook)
    assert answer.decision == "ask"
    assert "SyntaxError" in answer.reason


def test_slow_loading_does_not_use_up_the_time_for_a_decision(box, clone, hook):
    catalog = clone / "util/vannevar/commands/catalog/__init__.py"
    catalog.write_text(catalog.read_text() + f"import time; time.sleep({limits.SECONDS} + 0.1)\n")
    answer = run_hook(box, bash_payload(box, SUBSHELL), hook)
    assert answer.decision == "allow", answer.reason


def test_a_deleted_working_directory_asks(box):
    (box.project / "gone").mkdir()
    command = f"cd gone; rmdir ../gone; {hook_command('claude')}"
    answer = run_hook(box, bash_payload(box, "ls", cwd=f"{box.project}/gone"), command)
    assert answer.decision == "ask"
    assert "does not exist" in answer.reason


def test_a_closed_stdin_asks(box):
    assert run_hook(box, b"", f"exec <&-; {hook_command('claude')}").decision == "ask"


def test_the_command_of_an_installed_package_works_and_never_blocks(box, clone):
    python = make_python(clone / "env", with_bashlex=True) / "python"
    package = shutil.move(clone / "util/vannevar", site_packages(clone / "env"))
    ask = [python, "-I", "-c", "from vannevar.hook.wiring import hook_command; print(hook_command('claude'))"]
    command = subprocess.check_output(ask, text=True).strip()
    assert is_ours(command)
    assert run_hook(box, bash_payload(box, SUBSHELL), command).decision == "allow"
    shutil.rmtree(package)
    assert subprocess.run(command, shell=True, input=b"").returncode == 1


@pytest.mark.parametrize("missing", ["validate-bash/run.py", "util/launch.sh", "util/find_python.sh"])
def test_a_clone_that_is_being_replaced_never_blocks(box, clone, hook, missing):
    (clone / missing).unlink()
    environment = {**box.env, "PATH": hook_path(box)}
    assert subprocess.run([hook], input=b"", env=environment, cwd=box.project, capture_output=True).returncode == 1


def test_the_client_imports_next_to_nothing():
    program = (
        f"import sys; before = set(sys.modules); sys.path.insert(0, {str(Path(ENTRY).parent)!r});"
        "import client; print(*sorted(set(sys.modules) - before))"
    )
    assert subprocess.check_output([sys.executable, "-IS", "-c", program], text=True).split() == ["_socket", "client"]
