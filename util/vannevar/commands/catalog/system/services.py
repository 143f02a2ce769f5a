"""Service managers, schedulers, and the commands that stop the machine or wipe its disks."""

from __future__ import annotations

import re

from vannevar.commands.catalog.shared.handlers import cannot_follow, reveals_secrets
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.model.effects import Kind
from vannevar.shell.values import is_known

_READ = Kind.MACHINE_READ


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
    shared=OptionList(
        flags="--user --system --no-pager --no-legend --plain -l|--full -a|--all -q|--quiet --failed -t|--type= "
        "--state= -n|--lines= -o|--output= --value --reverse --now --no-block --wait -f|--force --no-ask-password "
        "--legend= --timestamp= --show-types -r|--recursive --with-dependencies --before --after --runtime "
        "--kill-whom= -s|--signal=",
        options={
            "-p|--property": "own",
            "-P": "own",
            "-H|--host": "text, adds remote-write",
        },
    ),
    help="--help --version",
    subcommand_help="--help",
)
command(
    "systemctl status|is-active|is-enabled|is-failed|is-system-running|get-default|list-units|list-unit-files|"
    "list-timers|list-sockets|list-jobs|list-dependencies|list-paths|list-automounts|list-machines",
    _READ,
    operands="text*",
)
command(
    "systemctl show",
    _READ,
    operands="text*",
    then=_show,
    examples={"systemctl show -p MainPID a": "machine-read", "systemctl show a": "machine-read, secret-read"},
)
command("systemctl cat|show-environment", Kind.SECRET_READ, operands="text*")
command(
    "systemctl start|stop|restart|try-restart|reload|reload-or-restart|kill|enable|disable|mask|unmask|daemon-reload|"
    "daemon-reexec|reenable|try-reload-or-restart|reset-failed",
    Kind.PROCESS,
    operands="text*",
)
command(
    "systemctl poweroff|reboot|halt|kexec|soft-reboot|suspend|hibernate|rescue|emergency|isolate",
    Kind.CATASTROPHE,
    operands="text*",
)
command(
    "journalctl",
    _READ,
    flags="--user --system -u|--unit= --user-unit= -t|--identifier= -p|--priority= -g|--grep= -S|--since= "
    "-U|--until= -n|--lines=? -b|--boot=? -NUM -k|--dmesg -f|--follow -e|--pager-end -r|--reverse -x|--catalog "
    "-a|--all -q|--quiet -l|--full -o|--output= --output-fields= --utc --no-pager --no-hostname --no-tail "
    "--list-boots -m|--merge -c|--cursor= --after-cursor= --show-cursor --facility= --case-sensitive=? --no-full "
    "-N|--fields -F|--field= --header --verify --namespace= --disk-usage",
    options={
        "--cursor-file": "edit",
        "--file": "read",
        "-D|--directory": "tree",
        "--vacuum-size": "text, adds discard",
        "--vacuum-time": "text, adds discard",
        "--vacuum-files": "text, adds discard",
    },
    operands="text*",
    help="--help --version",
    examples={"journalctl --vacuum-time=1s": "machine-read, discard"},
)
command(
    "service",
    Kind.PROCESS,
    flags="--status-all",
    operands="text*",
    help="--help --version",
    then=_service,
    examples={"service a status": "machine-read", "service a stop": "process"},
)
command(
    "timedatectl, hostnamectl, localectl, loginctl",
    _READ,
    shared=OptionList(flags="--no-pager"),
    help="--help --version",
    subcommand_help="--help",
)
command(
    "timedatectl status|list-timezones|list-sessions|list-users, "
    "hostnamectl status|list-timezones|list-sessions|list-users, "
    "localectl status|list-timezones|list-sessions|list-users, "
    "loginctl status|list-timezones|list-sessions|list-users",
    _READ,
    operands="text*",
)

command("launchctl", help="--help --version")
command("launchctl list|print-disabled|version|managername|blame", _READ, operands="text*")
command("launchctl print|getenv|export|dumpstate|procinfo", Kind.SECRET_READ, operands="text*")
command(
    "launchctl load|unload|start|stop|kickstart|bootstrap|bootout|enable|disable|kill|remove",
    Kind.PROCESS,
    flags="-wkpF",
    operands="text*",
)
command("launchctl reboot", Kind.CATASTROPHE, operands="text*")
command(
    "crontab",
    flags="-lrie",
    options={"-u": "text, adds privilege"},
    operands="read?",
    help="--help --version",
    then=_crontab,
    examples={"crontab -l": "machine-read", "crontab -r": "discard", "crontab a": "read a, unknown, discard"},
)
command(
    "at|batch|systemd-run",
    Kind.PROCESS,
    flags="-*",
    operands="text*",
    help="--help --version",
    then=cannot_follow("schedules commands"),
    examples={"at now": "process, unknown"},
)

command(
    "shutdown|reboot|halt|poweroff|telinit|mkfs|mke2fs|mkswap|mkdosfs|mkntfs|newfs|newfs_apfs|newfs_hfs|newfs_msdos|"
    "wipefs|blkdiscard|sgdisk|gdisk|cfdisk|lvremove|vgremove|pvremove|mkfs.ext2|mkfs.ext3|mkfs.ext4|mkfs.xfs|"
    "mkfs.btrfs|mkfs.vfat|mkfs.fat|mkfs.msdos|mkfs.exfat|mkfs.ntfs|mkfs.f2fs|mkfs.minix|mkfs.bfs|mkfs.cramfs",
    Kind.CATASTROPHE,
    flags="-*",
    operands="text*",
)
command(
    "fdisk|sfdisk|parted",
    Kind.CATASTROPHE,
    flags="-l|--list -s|--script",
    operands="text*",
    help="--help --version",
    then=_partition,
    examples={"fdisk -l": "machine-read", "fdisk /dev/sda": "catastrophe"},
)
command("diskutil", syntax="long", help="--help --version")
command("diskutil list|info|listFilesystems", _READ, flags="-plist -all", operands="text*")
command(
    "diskutil eraseDisk|eraseVolume|reformat|partitionDisk|zeroDisk|randomDisk|secureErase|splitPartition|"
    "mergePartitions|erasedisk|erasevolume|partitiondisk|zerodisk|randomdisk|secureerase|splitpartition|"
    "mergepartitions",
    Kind.CATASTROPHE,
    operands="text*",
)
command("diskutil apfs|ap")
command("diskutil apfs list", _READ, flags="-plist", operands="text*")
command("diskutil apfs deleteContainer|deleteVolume|eraseVolume", Kind.CATASTROPHE, operands="text*")
command("diskutil mount|unmount|unmountDisk|eject", Kind.PRIVILEGE, operands="text*")
