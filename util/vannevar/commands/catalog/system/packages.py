"""The machine's package managers, and version managers for several languages."""

from __future__ import annotations

import re

from vannevar.commands.catalog.shared.activation import activation
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.model.effects import Kind
from vannevar.shell.values import is_known, shown

_READ = Kind.MACHINE_READ
_LOCATIONS = ("--prefix", "--cellar", "--repository", "--repo", "--cache", "--caskroom")
_PACMAN_QUERY = re.compile(r"-Q[deilmnoqstu]*|-S[ilqs]*[ils][ilqs]*|-F[lqx]*|-V")


def _formulae(call: Call) -> None:
    """Homebrew runs a formula that is named by its file or its tap."""
    for name in call.operands:
        if "/" in name or name.endswith((".rb", ".json")) or not is_known(name):
            call.unknown("may load a formula from a file or a tap", name)


def _locate(call: Call) -> None:
    if call.operands and call.match.rest[0] not in _LOCATIONS:
        call.unknown(f"has the unknown subcommand {shown(call.operands[0])}", call.operands[0])
    _formulae(call)


def _alone_reports(call: Call) -> None:
    if not call.operands:
        call.effect = _READ


def _bundle(call: Call) -> None:
    if call.operands not in ([], ["install"], ["upgrade"], ["check"], ["list"]):
        call.unknown("may run a program, or rewrite the Brewfile")


def _query_repositories(call: Call) -> None:
    """These first refresh the lists of packages, if they are stale."""
    if call.has("--cacheonly", "--installed") or call.origin.head[1:] + call.match.rest[:1] == (
        "list",
        "installed",
    ):
        call.effect = _READ


def _pacman(call: Call) -> None:
    options = [word for word in call.match.rest if word.startswith("-")]
    if options and all(map(_PACMAN_QUERY.fullmatch, options)):
        call.effect = _READ


def _rpm(call: Call) -> None:
    is_query = re.fullmatch("-q[aifl]*", "".join(call.match.rest[:1]))
    if is_query and all(is_known(word) and not re.search("^-|%", word) for word in call.match.rest[1:]):
        call.effect = _READ


command(
    "brew",
    _READ,
    flags="--prefix --cellar --repository --repo --cache --caskroom -v",
    shared=OptionList(flags="--formula|--formulae --cask|--casks -q|--quiet --verbose -h|--help"),
    operands="own*",
    help="--help --version -h -v",
    subcommand_help="--help -h",
    then=_locate,
    examples={"brew --prefix openssl": "machine-read", "brew sh": "machine-read, unknown"},
)
command(
    "brew list|ls|leaves|info|abv|desc|deps|uses|config|doctor|missing|commands|formulae|casks|options",
    _READ,
    flags="-1lrtv --versions --full-name --pinned --installed --installed-on-request --json=? --tree --recursive "
    "--installed-as-dependency --multiple --direct --include-build --include-test --include-optional --annotate",
    operands="text*",
    then=_formulae,
    examples={"brew list --versions jq": "machine-read", "brew list ./a.rb": "machine-read, unknown"},
)
command(
    "brew search|outdated",
    Kind.REMOTE_READ,
    flags="--desc --greedy --json=?",
    operands="text*",
    then=_formulae,
    examples={"brew search jq": "remote-read"},
)
command(
    "brew tap",
    Kind.INSTALL,
    operands="text*",
    then=_alone_reports,
    examples={"brew tap": "machine-read", "brew tap a/b": "install"},
)
command(
    "brew install|reinstall|uninstall|remove|rm|upgrade|update|untap|link|unlink|pin|unpin|cleanup|autoremove",
    Kind.INSTALL,
    flags="-f|--force -n|--dry-run -s|--build-from-source --HEAD --overwrite --greedy --ignore-dependencies -v",
    options={"--zap": "adds discard"},
    operands="text*",
)
command(
    "brew bundle",
    Kind.INSTALL,
    flags="--no-upgrade --no-lock -v",
    options={"--file": "code"},
    operands="text*",
    then=_bundle,
    examples={"brew bundle install": "install", "brew bundle exec id": "install, unknown"},
)
activation("brew shellenv")
command("brew services", _READ)
command("brew services list|ls|info", _READ, flags="--json --all", operands="text*")
command("brew services start|stop|restart|run|kill", Kind.PROCESS, flags="--all", operands="text*")

command(
    "apt|apt-get|apt-cache|apt-mark",
    flags="-v",
    shared=OptionList(flags="-q|--quiet -y|--yes|--assume-yes -h|--help"),
    help="--help --version",
    subcommand_help="--help",
)
command(
    "apt list|show|search|policy|depends|rdepends|madison|showpkg|pkgnames|showmanual|showauto|showhold",
    _READ,
    flags="--installed --upgradable --upgradeable --manual-installed -a|--all-versions -n|--names-only --full",
    operands="text*",
)
command(
    "apt install|reinstall|remove|purge|update|upgrade|full-upgrade|dist-upgrade|autoremove|clean|autoclean|"
    "build-dep|hold|unhold",
    Kind.INSTALL,
    flags="--no-install-recommends -f|--fix-broken --fix-missing --only-upgrade --reinstall --purge -s|--dry-run "
    "-t|--target-release=",
    options={"-o|--option": "program"},
    operands="text*",
)
command(
    "dpkg|dpkg-query",
    _READ,
    flags="-l|--list -L|--listfiles -s|--status -S|--search -W|--show --showformat= --get-selections "
    "--print-architecture --print-foreign-architectures --compare-versions --no-pager -a|--pending",
    options={
        "-f": "maybe-path",
        "-c|--contents": "read",
        "-I|--info": "read",
        "-i|--install": "becomes install",
        "-r|--remove": "becomes install",
        "-P|--purge": "becomes install",
        "--configure": "becomes install",
    },
    operands="text*",
    help="--help --version",
    examples={"dpkg -i a.deb": "install"},
)
command(
    "dnf|yum|microdnf|zypper",
    shared=OptionList(flags="-y|--assumeyes -q|--quiet -C|--cacheonly"),
    help="--help --version",
    subcommand_help="--help",
)
command("dnf repolist", _READ, flags="--all", operands="text*")
command(
    "dnf list|info|search|provides",
    Kind.REMOTE_READ,
    flags="--installed --available --all --showduplicates",
    operands="text*",
    then=_query_repositories,
    examples={"dnf list a": "remote-read", "dnf list -C a": "machine-read"},
)
command(
    "dnf install|reinstall|remove|erase|update|upgrade|downgrade|autoremove|clean|makecache",
    Kind.INSTALL,
    flags="--refresh --enablerepo=",
    operands="text*",
)
command(
    "pacman",
    Kind.INSTALL,
    flags="-FQSRUVcdeilmnoqstuxy --noconfirm --needed",
    operands="text*",
    help="--help --version",
    then=_pacman,
    examples={
        "pacman -Qi jq": "machine-read",
        "pacman -Ss jq": "machine-read",
        "pacman -F jq": "machine-read",
        "pacman -Fy": "install",
        "pacman -Syu": "install",
        "pacman -Rs jq": "install",
    },
)
command(
    "rpm",
    Kind.INSTALL,
    flags="-qaiflUvhe",
    operands="text*",
    help="--help --version",
    then=_rpm,
    examples={"rpm -qi jq": "machine-read", "rpm -i a.rpm": "install"},
)
command(
    "ldconfig",
    Kind.INSTALL,
    options={"-p|--print-cache": "becomes machine-read"},
    help="--help --version",
    examples={"ldconfig -p": "machine-read"},
)
command(
    "update-alternatives",
    _READ,
    flags="--list= --display= --query= --get-selections",
    options={
        "--set": "text text, adds install",
        "--config": "text, adds install",
    },
    help="--help --version",
)
command("apk", shared=OptionList(flags="-q|--quiet -v|--verbose"), help="--help --version")
command("apk info|list|search|policy|version", _READ, flags="-aeL -I|--installed", operands="text*")
command(
    "apk add|del|update|upgrade|fix",
    Kind.INSTALL,
    flags="--no-cache -U|--update-cache -t|--virtual=",
    operands="text*",
)
command("snap|flatpak", shared=OptionList(flags="--user --system"), help="--help --version", subcommand_help="--help")
command("snap list|version|services|connections|remotes", _READ, flags="--all --app --runtime", operands="text*")
command("snap find|search|info", Kind.REMOTE_READ, operands="text*")
command(
    "snap install|remove|uninstall|refresh|update",
    Kind.INSTALL,
    flags="--classic --channel= --edge -y|--assumeyes",
    operands="text*",
)

command("nvm", flags="-v", help="--help --version", subcommand_help="--help")
command(
    "nvm ls|list|current|version|which|use",
    _READ,
    flags="--no-colors --no-alias --silent --lts=?",
    operands="text*",
)
command("nvm ls-remote|version-remote", Kind.REMOTE_READ, flags="--lts=? --no-colors", operands="text*")
command("nvm install|uninstall|alias|unalias", Kind.INSTALL, flags="--lts=? --latest-npm --default", operands="text*")
command("asdf", help="--help --version")
command("asdf plugin")
command("asdf current|which|where|version|info, asdf plugin list", _READ, flags="--urls --refs", operands="text*")
command("asdf list", _READ, operands="text*")
command("asdf list all, asdf plugin list all, asdf latest", Kind.REMOTE_READ, operands="text*")
command(
    "asdf install|uninstall|reshim|set|global|local, asdf plugin add|remove|update",
    Kind.INSTALL,
    flags="--all -u|--home",
    operands="text*",
)
command("asdf exec", operands="run*", examples={"asdf exec cat a": "read a"})
command("rbenv|jenv|nodenv|goenv", flags="-v", help="--help --version")
command("rbenv versions|version|version-name|which|whence|prefix|root|shims", _READ, flags="--bare", operands="text*")
command(
    "rbenv local|global",
    Kind.INSTALL,
    operands="text*",
    then=_alone_reports,
    examples={"rbenv local": "machine-read", "rbenv local 3.4.0": "install"},
)
command("rbenv install|uninstall|rehash", Kind.INSTALL, flags="-s|--skip-existing -f|--force", operands="text*")
activation("rbenv init", "--no-rehash")
command("rbenv exec", operands="run*", examples={"rbenv exec cat a": "read a"})
command("rvm", help="--help --version")
command("rvm list|current", _READ)
