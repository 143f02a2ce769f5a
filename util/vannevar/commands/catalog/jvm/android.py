"""Android's tools. A device, even an emulated one, counts as another machine."""

from __future__ import annotations

from vannevar.commands.catalog.shared.verbs import destroys, receive_files, verbs
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.model.effects import Kind


def _pull(call: Call) -> None:
    receive_files(call, destination := call.operands[-1] if call.operands[1:] else ".")
    if not call.is_folder(destination):
        call.use("replace", destination)


command("adb", options="-de -s= -t=")
verbs("adb devices|version|help|get-state|get-serialno", Kind.MACHINE_READ, "-l", "", examples={"": "machine-read"})
verbs(
    "adb logcat",
    Kind.REMOTE_READ,
    "-ds -t= -T= -v= -b= -e= -m= --pid= -c|--clear>remote-write",
    examples={"-d -t 50": "remote-read", "-c": "remote-write"},
)
verbs("adb pull", Kind.REMOTE_READ, "-a", "own*", then=_pull, examples={"/a b": "remote-read, write b, replace b"})
verbs("adb push", Kind.REMOTE_WRITE, "--sync", "tree* text", examples={"a /b": "remote-write, read a"})
verbs("adb install", Kind.REMOTE_WRITE, "-dgrt", "read", examples={"-r a": "remote-write, read a"})
verbs("adb uninstall", Kind.REMOTE_WRITE, "-k", then=destroys, examples={"a": "remote-write, discard"})
verbs("adb shell|exec-out|reboot", Kind.REMOTE_WRITE, "-ntT", options_first=True, examples={"ls -l": "remote-write"})
verbs("adb start-server|kill-server|forward|reverse", Kind.PROCESS, "--list --remove=", examples={"": "process"})
command(
    "emulator",
    Kind.PROCESS,
    options="-list-avds>machine-read -avd=!process -no-window -no-audio -no-snapshot -no-boot-anim -wipe-data!discard",
    syntax="long",
    examples={"emulator -list-avds": "machine-read", "emulator -avd a": "process"},
)
