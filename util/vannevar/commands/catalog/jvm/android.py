"""Android's tools. A device, even an emulated one, counts as another machine."""

from __future__ import annotations

from vannevar.commands.catalog.shared.handlers import destroys, receive_files
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.model.effects import Kind


def _pull(call: Call) -> None:
    receive_files(call, destination := call.operands[-1] if call.operands[1:] else ".")
    if not call.is_folder(destination):
        call.use("replace", destination)


command("adb", flags="-de -s= -t=", help="--help --version")
command("adb devices|version|help|get-state|get-serialno", Kind.MACHINE_READ, flags="-l")
command(
    "adb logcat",
    Kind.REMOTE_READ,
    flags="-ds -t= -T= -v= -b= -e= -m= --pid=",
    options={"-c|--clear": "becomes remote-write"},
    operands="text*",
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
command("adb shell|exec-out|reboot", Kind.REMOTE_WRITE, flags="-ntT", operands="text*", options_first=True)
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
