"""Service managers, schedulers, and the commands that stop the machine or wipe its disks."""

from __future__ import annotations

import re

from vannevar.commands.catalog.shared.verbs import cannot_follow, reveals_secrets, verbs
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.model.effects import Kind
from vannevar.shell.values import is_known

_READ = Kind.MACHINE_READ
_FILE_SYSTEMS = "ext2 ext3 ext4 xfs btrfs vfat fat msdos exfat ntfs f2fs minix bfs cramfs".split()


def _show(call: Call) -> None:
    properties = ",".join(call.values("-p", "-P"))
    if not re.fullmatch(r"\w+(,\w+)*", properties, re.ASCII) or re.search("Environment|Credential", properties):
        reveals_secrets(call)


def _service(call: Call) -> None:
    if call.operands[1:] == ["status"] or (call.has("--status-all") and not call.operands):
        call.effect = _READ
    if call.operands and ("/" in call.operands[0] or not is_known(call.operands[0])):
        call.unknown("runs a script that is not a service's", call.operands[0])


def _crontab(call: Call) -> None:
    if call.has("-r"):
        call.does(Kind.DISCARD, "deletes all scheduled jobs", ("-r",))
    elif call.has("-l") and not call.operands:
        call.effect = _READ
    else:
        call.unknown("schedules commands")


def _partition(call: Call) -> None:
    if call.has("-l") and len(call.match.given) == 1 and not call.operands:
        call.effect = _READ


command(
    "systemctl",
    _READ,
    shared="--user --system --no-pager --no-legend --plain -l|--full -a|--all -q|--quiet --failed -t|--type= --state= "
    "-n|--lines= -o|--output= -p|--property=own -P=own --value --reverse --now --no-block --wait -f|--force "
    "--no-ask-password --legend= --timestamp= --show-types -r|--recursive --with-dependencies --before --after "
    "--runtime --kill-whom= -s|--signal= -H|--host=!remote-write",
    examples={"systemctl --failed": "machine-read"},
)
verbs(
    "systemctl status|is-active|is-enabled|is-failed|is-system-running|get-default|list-units|list-unit-files"
    "|list-timers|list-sockets|list-jobs|list-dependencies|list-paths|list-automounts|list-machines",
    _READ,
    examples={"--user a": "machine-read"},
)
verbs("systemctl show", _READ, then=_show, examples={"-p MainPID a": "machine-read", "a": "machine-read, secret-read"})
verbs("systemctl cat|show-environment", Kind.SECRET_READ, examples={"a": "secret-read"})
verbs(
    "systemctl start|stop|restart|try-restart|reload|reload-or-restart|kill|enable|disable|mask|unmask|daemon-reload"
    "|daemon-reexec|reenable|try-reload-or-restart|reset-failed",
    Kind.PROCESS,
    examples={"--user a": "process"},
)
verbs(
    "systemctl poweroff|reboot|halt|kexec|soft-reboot|suspend|hibernate|rescue|emergency|isolate",
    Kind.CATASTROPHE,
    examples={"": "catastrophe"},
)
verbs(
    "journalctl",
    _READ,
    "--user --system -u|--unit= --user-unit= -t|--identifier= -p|--priority= -g|--grep= -S|--since= -U|--until= "
    "-n|--lines=? -b|--boot=? -NUM -k|--dmesg -f|--follow -e|--pager-end -r|--reverse -x|--catalog -a|--all "
    "-q|--quiet -l|--full -o|--output= --output-fields= --utc --no-pager --no-hostname --no-tail --list-boots "
    "-m|--merge -c|--cursor= --after-cursor= --cursor-file=edit --show-cursor --facility= --case-sensitive=? "
    "--no-full -N|--fields -F|--field= --header --verify --namespace= "
    "--disk-usage --file=read -D|--directory=tree --vacuum-size=!discard --vacuum-time=!discard "
    "--vacuum-files=!discard",
    examples={"--user -u a -n 5 --no-pager": "machine-read", "--vacuum-time=1s": "machine-read, discard"},
)
verbs(
    "service", Kind.PROCESS, "--status-all", then=_service, examples={"a status": "machine-read", "a stop": "process"}
)
for _program in ("timedatectl", "hostnamectl", "localectl", "loginctl"):
    command(_program, _READ, shared="--no-pager")
    verbs(f"{_program} status|list-timezones|list-sessions|list-users", _READ, examples={"": "machine-read"})

command("launchctl")
verbs("launchctl list|print-disabled|version|managername|blame", _READ, examples={"": "machine-read"})
verbs("launchctl print|getenv|export|dumpstate|procinfo", Kind.SECRET_READ, examples={"a": "secret-read"})
verbs(
    "launchctl load|unload|start|stop|kickstart|bootstrap|bootout|enable|disable|kill|remove",
    Kind.PROCESS,
    "-wkpF",
    examples={"a": "process"},
)
verbs("launchctl reboot", Kind.CATASTROPHE, examples={"": "catastrophe"})
verbs(
    "crontab",
    None,
    "-lrie -u=!privilege",
    "read?",
    then=_crontab,
    examples={"-l": "machine-read", "-r": "discard", "a": "read a, unknown"},
)
verbs(
    "at|batch|systemd-run",
    Kind.PROCESS,
    "-*",
    then=cannot_follow("schedules commands"),
    examples={"now": "process, unknown"},
)

verbs(
    "shutdown|reboot|halt|poweroff|telinit|mkfs|mke2fs|mkswap|mkdosfs|mkntfs|newfs|newfs_apfs|newfs_hfs|newfs_msdos"
    "|wipefs|blkdiscard|sgdisk|gdisk|cfdisk|lvremove|vgremove|pvremove|"
    + "|".join(f"mkfs.{name}" for name in _FILE_SYSTEMS),
    Kind.CATASTROPHE,
    "-*",
    examples={"-f a": "catastrophe"},
)
verbs(
    "fdisk|sfdisk|parted",
    Kind.CATASTROPHE,
    "-l|--list -s|--script",
    then=_partition,
    examples={"-l": "machine-read", "/dev/sda": "catastrophe"},
)
command("diskutil", syntax="long")
verbs("diskutil list|info|listFilesystems", _READ, "-plist -all", examples={"": "machine-read"})
_ERASING = "eraseDisk eraseVolume reformat partitionDisk zeroDisk randomDisk secureErase splitPartition mergePartitions"
verbs(
    "diskutil " + "|".join(dict.fromkeys(f"{_ERASING} {_ERASING.lower()}".split())),
    Kind.CATASTROPHE,
    examples={"APFS a disk2": "catastrophe"},
)
command("diskutil apfs|ap")
verbs("diskutil apfs list", _READ, "-plist", examples={"": "machine-read"})
verbs("diskutil apfs deleteContainer|deleteVolume|eraseVolume", Kind.CATASTROPHE, examples={"disk2": "catastrophe"})
verbs("diskutil mount|unmount|unmountDisk|eject", Kind.PRIVILEGE, examples={"disk2": "privilege"})
