"""Android's tools. A device, even an emulated one, counts as another machine."""

from __future__ import annotations

import os

from vannevar.commands.catalog.jvm.android_shell import run_on_device
from vannevar.commands.catalog.shared.gists import has_gist
from vannevar.commands.catalog.shared.handlers import destroys, receive_files
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.model.effects import Kind


def _pull(call: Call) -> None:
    """In a folder, each file or folder arrives under the name that it has on the device."""
    *sources, destination = call.operands if call.operands[1:] else [*call.operands, "."]
    names = [os.path.basename(source) for source in sources]
    for path in [os.path.join(destination, name) for name in names] if call.is_folder(destination) else [destination]:
        receive_files(call, path)
        if not call.is_folder(path):
            call.use("replace", path)


command("adb", flags="-de -s= -t=", help="--help --version")
command("adb devices|version|help|get-state|get-serialno", Kind.MACHINE_READ, flags="-l")
command(
    "adb logcat",
    Kind.REMOTE_READ,
    flags="-dsgD -t= -T= -v|--format= -b|--buffer= -e|--regex= -m|--max-count= --pid= --uid=",
    options={"-c|--clear": "becomes remote-write"},
    operands="text*",
    then=has_gist("adb logcat", "reads or clears a device's log"),
    examples={"adb logcat -c": "remote-write"},
)
command(
    "adb pull",
    Kind.REMOTE_READ,
    flags="-a",
    operands="own*",
    then=_pull,
    examples={"adb pull /a b": "remote-read, write b, replace b"},
)
command(
    "adb push",
    Kind.REMOTE_WRITE,
    flags="--sync",
    operands="tree* text",
    examples={"adb push a /b": "remote-write, read a"},
)
command(
    "adb install",
    Kind.REMOTE_WRITE,
    flags="-dgrt",
    operands="read",
    examples={"adb install -r a": "remote-write, read a"},
)
command(
    "adb uninstall",
    Kind.REMOTE_WRITE,
    flags="-k",
    operands="text*",
    then=destroys,
    examples={"adb uninstall a": "remote-write, discard"},
)
command(
    "adb shell|exec-out",
    Kind.REMOTE_WRITE,
    flags="-ntT",
    operands="own*",
    options_first=True,
    then=run_on_device,
    examples={"adb shell getprop": "remote-read", "adb shell input tap 1 2": "remote-write"},
)
command("adb reboot", Kind.REMOTE_WRITE, operands="text*")
command("adb wait-for-device", Kind.MACHINE_READ)
command("adb start-server|kill-server|forward|reverse", Kind.PROCESS, flags="--list --remove=", operands="text*")
command(
    "emulator",
    Kind.PROCESS,
    flags="-no-window -no-audio -no-snapshot -no-boot-anim",
    options={
        "-list-avds": "becomes machine-read",
        "-avd": "text, adds process",
        "-wipe-data": "adds discard",
    },
    syntax="long",
    help="--help --version",
    examples={"emulator -list-avds": "machine-read"},
)
