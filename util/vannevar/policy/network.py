"""Where a remote effect goes, in the terms of the user's rules: a host, a git remote, or a part of the usual loop."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from vannevar.commands.urls import LOOPBACK
from vannevar.host.git import find_repository
from vannevar.host.git_remotes import Remotes, host_and_path
from vannevar.masking import holds_secret
from vannevar.model.effects import Destination, Effect, Kind, Purpose
from vannevar.policy.places import Places, Zone

_DOCKER_PORT = re.compile(r":237[56]\b")  # whoever may post there is root
_USUAL_FORGES = ("", "github.com", "gitlab.com")
_OWNED = (Zone.PROJECT, Zone.ADDITIONAL)
REGISTRIES = frozenset(
    """registry.npmjs.org www.npmjs.com registry.yarnpkg.com jsr.io pypi.org files.pythonhosted.org crates.io
    index.crates.io static.crates.io proxy.golang.org pkg.go.dev rubygems.org repo1.maven.org repo.maven.apache.org
    api.nuget.org www.nuget.org packagist.org repo.packagist.org hex.pm pub.dev""".split()
)
_FORGE_HOSTS = {"github.com": ("api.github.com", "raw.githubusercontent.com")}
# A push to one of these usually releases something, whichever branch is the default.
_RELEASE_BRANCH = re.compile(
    r"(?i)main|master|trunk|dev(elop(ment)?)?|prod(uction)?|preprod|stag(e|ing)|uat|stable|live|next|beta|deploy|gh-pages"
    r"|releases?(/.*|[-_]v?\d.*)?|v?\d+\.[\dx].*"
)
_MENTIONED_HOST = re.compile(r"(?:^|//|@)((?:[\w-]+\.)+[\w-]+)\.?(?=[:/?#\\]|$)")


def is_host(rule: str, host: str) -> bool:
    return fnmatchcase(host, rule.lower()) if rule.startswith("*.") else host == rule.lower()


def host_of(effect: Effect) -> str:
    """The one host that the effect surely goes to, for a rule that approves. A URL that carries a secret has none."""
    destination = effect.destination
    if not destination or destination.on_forge or holds_secret(destination.url):
        return ""
    return destination.host


def possible_hosts(effect: Effect, places: Places) -> set[str]:
    """Every host that the effect may go to, as far as the call shows, for a rule that asks or denies."""
    destination = effect.destination or Destination()
    words = (destination.url, *effect.origin.argv[1:])
    hosts = {destination.host, *(host for word in words for host in _MENTIONED_HOST.findall(word.lower()))}
    if destination.checkout and not destination.host and (remotes := _remotes(destination.checkout, places)):
        hosts |= {host_and_path(remotes.address(name))[0] for name in _remote_names(effect, remotes)}
    return hosts - {""}


def remote_of(effect: Effect, places: Places) -> str:
    """The one configured remote of the project's repository that git would talk to."""
    remotes = _project_remotes(effect, places)
    if not remotes or not effect.destination or effect.destination.on_forge or effect.must_be_spelled:
        return ""
    names = _remote_names(effect, remotes)
    return names[0] if len(names) == 1 and names[0] in remotes.names else ""


def named_repository(effect: Effect) -> str:
    """The repository that a write through a forge's client names: "owner/name", with any unusual host before it."""
    destination = effect.destination
    if effect.kind is not Kind.REMOTE_WRITE or not (destination and destination.on_forge and destination.repository):
        return ""
    if destination.host in _USUAL_FORGES:
        return destination.repository
    return f"{destination.host}/{destination.repository}"


def is_a_strangers(effect: Effect, places: Places) -> bool:
    """Whether it writes to a repository that is no remote of the project, nor of the checkout in which it works."""
    repository, destination = named_repository(effect), effect.destination
    if not repository or not destination:
        return False
    checkouts = filter(None, (places.project, destination.checkout))
    owned = filter(None, (_remotes(folder, places) for folder in checkouts if places.locate(folder).zone in _OWNED))
    addresses = (host_and_path(remotes.address(name)) for remotes in owned for name in remotes.names)
    return all(repository not in (path, f"{host}/{path}") for host, path in addresses)


def is_conversation(effect: Effect) -> bool:
    return effect.purpose in (Purpose.PULL_REQUEST, Purpose.REVIEW_REPLY, Purpose.ISSUE)


def narrow_names(effect: Effect, places: Places) -> Iterator[str]:
    """The parts of `remote-read` and `remote-write` that it belongs to."""
    host, destination = host_of(effect), effect.destination or Destination()
    if LOOPBACK.fullmatch(host) and destination.url and not _DOCKER_PORT.search(destination.url):
        yield "loopback"
    elif effect.kind is Kind.REMOTE_READ:
        if effect.purpose is Purpose.REGISTRY or host in REGISTRIES:
            yield "registry"
        elif _reads_own_forge(effect, places):
            yield "forge"
    elif effect.purpose in (Purpose.PULL_REQUEST, Purpose.REVIEW_REPLY) and _is_own_repository(effect, places):
        yield "pull-request"
    elif effect.purpose is Purpose.ISSUE and _is_own_repository(effect, places):
        yield "issues"
    elif _pushes_a_side_branch(effect, places):
        yield "branch"


def _remotes(folder: str, places: Places) -> Remotes | None:
    repository = find_repository(places.host, folder)
    return Remotes(repository) if repository else None


def _project_remotes(effect: Effect, places: Places) -> Remotes | None:
    """A clone in a temporary folder, or inside the project, has an origin too, which may be anybody's."""
    if not effect.destination or not effect.destination.checkout or not places.project:
        return None
    used, own = (find_repository(places.host, folder) for folder in (effect.destination.checkout, places.project))
    return Remotes(used) if used and own and used.settings_file == own.settings_file else None


def _remote_names(effect: Effect, remotes: Remotes) -> list[str]:
    named = effect.destination.remote if effect.destination else ""
    return remotes.names if named == "*" else [named or remotes.usual(for_pushing=effect.kind is Kind.REMOTE_WRITE)]


def _own_address(places: Places) -> tuple[str, str]:
    remotes = _remotes(places.project, places) if places.project else None
    return host_and_path(remotes.address(remotes.own)) if remotes else ("", "")


def _reads_own_forge(effect: Effect, places: Places) -> bool:
    destination = effect.destination
    if not destination or not (forge := _own_address(places)[0]):
        return False
    if destination.on_forge:
        return effect.purpose is Purpose.FORGE and destination.host in ("", forge)
    if remotes := _project_remotes(effect, places):
        return all(host_and_path(remotes.address(name))[0] == forge for name in _remote_names(effect, remotes))
    # Git's fetch from an address can merge a stranger's code, which checks then run.
    return not destination.repository and host_of(effect) in (forge, *_FORGE_HOSTS.get(forge, ()))


def _is_own_repository(effect: Effect, places: Places) -> bool:
    destination, remotes = effect.destination, _project_remotes(effect, places)
    if not destination or not remotes:
        return False
    forge, own = host_and_path(remotes.address(remotes.own))
    if not forge or destination.host not in ("", forge):
        return False
    if effect.purpose is Purpose.REVIEW_REPLY:  # a fork's review takes place in the original, under another owner
        return destination.repository.rpartition("/")[2] in ("", own.rpartition("/")[2])
    addresses = [host_and_path(remotes.address(name)) for name in remotes.names]
    return not destination.repository or (forge, destination.repository) in addresses


def _pushes_a_side_branch(effect: Effect, places: Places) -> bool:
    if not effect.destination or not effect.destination.branches or not (remotes := _project_remotes(effect, places)):
        return False
    if _remote_names(effect, remotes) != [remotes.own] or not remotes.pushes_as_named(remotes.own):
        return False
    branches = [remotes.current_branch if branch == "HEAD" else branch for branch in effect.destination.branches]
    return all(_is_side_branch(name, remotes) and not remotes.is_tag(name) for name in branches)


def is_on_a_side_branch(folder: str, places: Places) -> bool:
    """While a rebase is under way, that is the branch which it rewrites."""
    if not (repository := find_repository(places.host, folder)):
        return False
    remotes = Remotes(repository)
    return _is_side_branch(repository.branch_being_rebased or remotes.current_branch, remotes)


def _is_side_branch(name: str, remotes: Remotes) -> bool:
    no_side_branches = ("", "HEAD", "detached HEAD", remotes.default_branch(remotes.own))
    return name not in no_side_branches and not _RELEASE_BRANCH.fullmatch(name)
