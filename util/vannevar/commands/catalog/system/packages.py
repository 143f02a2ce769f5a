"""The machine's package managers, and version managers for several languages."""

from __future__ import annotations

import re

from vannevar.commands.catalog.shared.verbs import verbs
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.model.effects import Kind
from vannevar.shell.values import is_known, shown

_READ = Kind.MACHINE_READ
_LOCATIONS = ("--prefix", "--cellar", "--repository", "--repo", "--cache", "--caskroom")
_PACMAN_QUERY = re.compile(r"-Q[deilmnoqstu]*|-S[ilqs]*[ils][ilqs]*|-V")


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


def _installs(paths: str, options: str) -> None:
    verbs(paths, Kind.INSTALL, options, examples={"a": "install"})


def _lists(paths: str, options: str = "") -> None:
    verbs(paths, _READ, options, examples={"": "machine-read"})


command(
    "brew",
    _READ,
    options=" ".join((*_LOCATIONS, "-v")),
    shared="--formula|--formulae --cask|--casks -q|--quiet --verbose -h|--help",
    operands="own*",
    then=_locate,
    examples={"brew --prefix openssl": "machine-read", "brew sh": "machine-read, unknown"},
)
verbs(
    "brew list|ls|leaves|info|abv|desc|deps|uses|config|doctor|missing|commands|shellenv|formulae|casks|options",
    _READ,
    "-1lrtv --versions --full-name --pinned --installed --installed-on-request --json=? --tree --recursive "
    "--installed-as-dependency --multiple --direct --include-build --include-test --include-optional --annotate",
    then=_formulae,
    examples={"--versions jq": "machine-read", "./a.rb": "machine-read, unknown"},
)
verbs(
    "brew search|outdated", Kind.REMOTE_READ, "--desc --greedy --json=?", then=_formulae, examples={"jq": "remote-read"}
)
verbs("brew tap", Kind.INSTALL, then=_alone_reports, examples={"": "machine-read", "a/b": "install"})
_installs(
    "brew install|reinstall|uninstall|remove|rm|upgrade|update|untap|link|unlink|pin|unpin|cleanup|autoremove",
    "-f|--force -n|--dry-run -s|--build-from-source --HEAD --overwrite --greedy --ignore-dependencies -v --zap!discard",
)
verbs(
    "brew bundle",
    Kind.INSTALL,
    "--file=code --no-upgrade --no-lock -v",
    then=_bundle,
    examples={"install": "install", "exec id": "install, unknown"},
)
command("brew services", _READ)
_lists("brew services list|ls|info", "--json --all")
verbs("brew services start|stop|restart|run|kill", Kind.PROCESS, "--all", examples={"a": "process"})

command("apt|apt-get|apt-cache|apt-mark", options="-v", shared="-q|--quiet -y|--yes|--assume-yes -h|--help")
_lists(
    "apt list|show|search|policy|depends|rdepends|madison|showpkg|pkgnames|showmanual|showauto|showhold",
    "--installed --upgradable --upgradeable --manual-installed -a|--all-versions -n|--names-only --full",
)
_installs(
    "apt install|reinstall|remove|purge|update|upgrade|full-upgrade|dist-upgrade|autoremove|clean|autoclean|build-dep"
    "|hold|unhold",
    "--no-install-recommends -f|--fix-broken --fix-missing --only-upgrade --reinstall --purge -s|--dry-run "
    "-t|--target-release= -o|--option=program",
)
verbs(
    "dpkg|dpkg-query",
    _READ,
    "-l|--list -L|--listfiles -s|--status -S|--search -W|--show -f=maybe-path --showformat= --get-selections "
    "--print-architecture --print-foreign-architectures --compare-versions -c|--contents=read -I|--info=read "
    "--no-pager "
    "-i|--install>install -r|--remove>install -P|--purge>install --configure>install -a|--pending",
    examples={"-l jq": "machine-read", "-i a.deb": "install"},
)
command("dnf|yum|microdnf|zypper", shared="-y|--assumeyes -q|--quiet -C|--cacheonly")
_lists("dnf repolist", "--all")
verbs(
    "dnf list|info|search|provides",
    Kind.REMOTE_READ,
    "--installed --available --all --showduplicates",
    then=_query_repositories,
    examples={"a": "remote-read", "-C a": "machine-read"},
)
_installs(
    "dnf install|reinstall|remove|erase|update|upgrade|downgrade|autoremove|clean|makecache", "--refresh --enablerepo="
)
verbs(
    "pacman",
    Kind.INSTALL,
    "-QSRUVcdeilmnoqstuy --noconfirm --needed",
    then=_pacman,
    examples={"-Qi jq": "machine-read", "-Ss jq": "machine-read", "-Syu": "install", "-Rs jq": "install"},
)
verbs("rpm", Kind.INSTALL, "-qaiflUvhe", then=_rpm, examples={"-qi jq": "machine-read", "-i a.rpm": "install"})
verbs("ldconfig", Kind.INSTALL, "-p|--print-cache>machine-read", "", examples={"-p": "machine-read", "": "install"})
verbs(
    "update-alternatives",
    _READ,
    "--list= --display= --query= --get-selections --set=text,text!install --config=!install",
    "",
    examples={"--list java": "machine-read"},
)
command("apk", shared="-q|--quiet -v|--verbose")
_lists("apk info|list|search|policy|version", "-aeL -I|--installed")
_installs("apk add|del|update|upgrade|fix", "--no-cache -U|--update-cache -t|--virtual=")
command("snap|flatpak", shared="--user --system")
_lists("snap list|version|services|connections|remotes", "--all --app --runtime")
verbs("snap find|search|info", Kind.REMOTE_READ, examples={"a": "remote-read"})
_installs("snap install|remove|uninstall|refresh|update", "--classic --channel= --edge -y|--assumeyes")

command("nvm", options="-v")
verbs(
    "nvm ls|list|current|version|which|use",
    _READ,
    "--no-colors --no-alias --silent --lts=?",
    examples={"20": "machine-read"},
)
verbs("nvm ls-remote|version-remote", Kind.REMOTE_READ, "--lts=? --no-colors", examples={"": "remote-read"})
_installs("nvm install|uninstall|alias|unalias", "--lts=? --latest-npm --default")
command("asdf")
command("asdf plugin")
_lists("asdf current|which|where|version|info, asdf plugin list", "--urls --refs")
verbs("asdf list", _READ, examples={"nodejs": "machine-read"})
verbs("asdf list all, asdf plugin list all, asdf latest", Kind.REMOTE_READ, examples={"": "remote-read"})
_installs("asdf install|uninstall|reshim|set|global|local, asdf plugin add|remove|update", "--all -u|--home")
verbs("asdf exec", None, "", "run*", examples={"cat a": "read a"})
command("rbenv|jenv|nodenv|goenv", options="-v")
_lists("rbenv versions|version|version-name|which|whence|prefix|root|shims", "--bare")
verbs("rbenv local|global", Kind.INSTALL, then=_alone_reports, examples={"": "machine-read", "3.4.0": "install"})
_installs("rbenv install|uninstall|rehash", "-s|--skip-existing -f|--force")
verbs("rbenv exec", None, "", "run*", examples={"cat a": "read a"})
command("rvm")
verbs("rvm list|current", _READ, "", "", examples={"": "machine-read"})
