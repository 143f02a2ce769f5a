"""A repository's remotes, and where a push would go."""

from __future__ import annotations

import re

from vannevar.host.git import Repository

_ADDRESS = re.compile(r"(?:(?:https?|ssh|git)://(?:[^/@]+@)?([\w.-]+)(?::\d+)?/|(?:[\w.-]+@)?([\w.-]+):(?!//))(.+)")


def host_and_path(address: str) -> tuple[str, str]:
    """As ("github.com", "owner/name"), in lower case; both are empty for a folder or an odd spelling."""
    match = _ADDRESS.fullmatch(address.lower())
    return (match[1] or match[2], match[3].strip("/").removesuffix(".git")) if match else ("", "")


class Remotes:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._settings = repository.settings()
        self.names = [
            key[len("remote.") : -len(".url")] for key in self._settings if re.fullmatch(r"remote\..+\.url", key)
        ]

    @property
    def own(self) -> str:
        """The name of the project's own remote: origin, or the only one."""
        if len(self.names) == 1:
            return self.names[0]
        return "origin" if "origin" in self.names else ""

    def address(self, remote: str) -> str:
        return self._settings.get(f"remote.{remote}.url", "")

    @property
    def current_branch(self) -> str:
        """Empty on a detached HEAD."""
        return self._branch_behind("HEAD", "refs/heads/")

    def usual(self, for_pushing: bool) -> str:
        """The remote that git takes when none is named."""
        keys = [f"branch.{self.current_branch}.pushremote", "remote.pushdefault"] if for_pushing else []
        keys.append(f"branch.{self.current_branch}.remote")
        return next((self._settings[key] for key in keys if key in self._settings), "origin")

    def pushes_as_named(self, remote: str) -> bool:
        """Whether a branch that is pushed goes to the branch of the same name, and nothing else goes with it."""
        is_mapped = f"remote.{remote}.push" in self._settings or f"remote.{remote}.mirror" in self._settings
        return not is_mapped and self._settings.get("push.default", "simple") in ("simple", "current")

    def default_branch(self, remote: str) -> str:
        """Empty where the clone has not recorded it."""
        return self._branch_behind(f"refs/remotes/{remote}/HEAD", f"refs/remotes/{remote}/")

    def _branch_behind(self, reference: str, folder: str) -> str:
        return self._repository.target_of(reference).removeprefix(folder)

    def is_tag(self, name: str) -> bool:
        return bool(self._repository.run("rev-parse", "--verify", "--quiet", f"refs/tags/{name}"))
