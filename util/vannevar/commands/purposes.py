"""What a remote access or an install is for, and where it goes. Narrow rules and the relaxed profile go by these.

Each answer needs positive evidence: a command or an option that is not listed here has no purpose, and so asks.
"""

from __future__ import annotations

import json
import re
from typing import TYPE_CHECKING

from vannevar.commands.cloud_views import looks_at_a_cloud
from vannevar.commands.engine.synonyms import usual_spelling
from vannevar.commands.forge_purposes import on_a_forge
from vannevar.host.git_remotes import host_and_path
from vannevar.model.effects import Destination, Effect, Kind, Purpose
from vannevar.shell.values import is_known

if TYPE_CHECKING:
    from vannevar.commands.engine.call import Call

_ASKS_A_REGISTRY = re.compile(
    r"""(npm|pnpm|yarn|yarn\ npm|bun|bun\ pm)\ (view|v|info|show|search|outdated|audit|ping)|npm\ diff
    |(uv\ )?pip\ (index|search|list)|pip[-_]audit|(poetry|pdm)\ (show|search|outdated)|uv\ tree|conda\ search
    |cargo\ (search|info|outdated|audit|deny\ check)|go\ list|govulncheck
    |(bundle|gem|composer|pod)\ (outdated|search|audit)
    |(dart|flutter)\ pub\ outdated|dotnet\ list(\ package)?|brew\ (search|outdated)""",
    re.VERBOSE,
)
_INSTALLS_PACKAGES = r"(npm|pnpm|yarn|bun) (install|ci|clean-install)|yarn"
_HOOK_MANAGERS = ("husky", "lefthook", "simple-git-hooks")
_MANIFESTS = {
    _INSTALLS_PACKAGES: "package.json package-lock.json pnpm-lock.yaml yarn.lock",
    r"deno (install|i)": "deno.json deno.jsonc package.json",
    r"uv (sync|lock)|(poetry|pdm) (install|sync|lock)": "pyproject.toml uv.lock poetry.lock pdm.lock",
    r"pipenv (install|sync)": "Pipfile Pipfile.lock",
    r"go mod (download|tidy|vendor)|go work sync": "go.mod go.work",
    r"cargo (fetch|generate-lockfile)": "Cargo.toml",
    r"bundle( install)?": "Gemfile Gemfile.lock",
    r"composer (install|i)": "composer.json composer.lock",
    r"(dart|flutter) pub get": "pubspec.yaml",
    r"mix deps\.get|rebar3 get-deps": "mix.exs rebar.config",
    r"pod install|swift package resolve": "Podfile Package.swift",
    r"git submodule update": ".gitmodules",
    r"dotnet( tool)? restore": "NuGet.Config Directory.Packages.props",
}
# These may also install what the manifest names, and nothing else.
_KEEP_TO_THE_MANIFEST = {
    r"(npm|pnpm|yarn|bun) (uninstall|remove|rebuild|prune|dedupe)": _MANIFESTS[_INSTALLS_PACKAGES],
    r"(uv|poetry|pdm) remove": "pyproject.toml uv.lock poetry.lock pdm.lock",
    r"cargo remove": "Cargo.toml",
    r"composer remove": "composer.json composer.lock",
    r"(dart|flutter) pub remove": "pubspec.yaml",
}
_ADDS_PART_OF_RUST = re.compile(r"rustup (target|component) add")
_PACKAGE_NAME = re.compile(r"@?\w[\w.-]*(/\w[\w.-]*)*(:\w[\w.-]*)?", re.ASCII)
# With one of these a package manager takes something else than the manifest says, or from elsewhere.
_OTHER_SOURCE = re.compile(
    r"--(.*registry|.*index.*|find-links|source|repository.*|config.*|userconfig|proxy|latest|remote|upgrade.*|target"
    r"|prefix|root|global|location|user|system|break-system-packages|gemfile)|-[gUi]"
)
_ADDS_A_PACKAGE = re.compile(r"(npm|pnpm|yarn|bun) (install|add)")
_OWN_PACKAGE = re.compile(r"\.(/[\w./-]*)?(\[[\w, -]+\])?")
_TALK_TO_A_GIT_REMOTE = frozenset(
    f"git {name}" for name in ("push", "clone", "fetch", "pull", "ls-remote", "remote update", "remote prune")
)
_ANYBODYS_CHANGE = re.compile(r"\+?((refs/)?(pull|merge-requests)/|(refs/)?\w*\*|[0-9a-f]{40})")
_PUSHES_MORE = ("--all", "--tags", "--follow-tags", "--mirror", "--recurse-submodules", "--push-option")
_CHANGES_THE_BRANCH = frozenset(
    {"switch", "checkout", "branch", "rebase", "symbolic-ref", "stash", "bisect", "pr", "mr"}
)
_DATABASE_CLIENTS = (("psql",), ("mysql",), ("mariadb",), ("redis-cli",))
_JOB = re.compile(r"%(\d+|[%+-])?")
_STOPS_ONE_JOB = re.compile(r"""kill( -\w+)? "?\$(!|\(jobs -p\)|\{?(?P<variable>[A-Za-z_]\w*)\}?)"?( +\d?>&?[\w/]+)*""")
_SSH_DETOURS = ("-J", "-L", "-R", "-D", "-W", "-A", "-F", "-w")


def with_purpose(effect: Effect, call: Call) -> Effect:
    command = " ".join(usual_spelling(call.origin.head))
    if effect.kind is Kind.INSTALL:
        if _installs_what_is_declared(call, command):
            return effect._replace(purpose=Purpose.DECLARED)
        return effect._replace(gist=_gist_of_install(call, command))
    if effect.kind is Kind.PROCESS:
        return effect._replace(purpose=Purpose.BACKGROUND) if _is_about_its_own_job(call, command) else effect
    if effect.kind is Kind.GIT_REWRITE and call.name in _HOOK_MANAGERS:
        return effect._replace(purpose=Purpose.DECLARED) if _is_part_of_an_install(call, command) else effect
    if effect.kind is Kind.GIT_REWRITE:
        return effect._replace(purpose=Purpose.REDO_BRANCH) if _redoes_the_branch(effect, call, command) else effect
    if command in _TALK_TO_A_GIT_REMOTE:
        if command in ("git fetch", "git pull") and (refspecs := tuple(filter(_may_be_anybodys, call.operands[1:]))):
            detail = "fetches a change that anybody may have proposed"
            effect = effect._replace(detail=detail, option=refspecs, must_be_spelled=True)
        return effect._replace(destination=_git_destination(call, command))
    if call.name in ("gh", "glab"):
        return on_a_forge(effect, call, command)
    if effect.kind is Kind.REMOTE_READ and call.origin.head in _DATABASE_CLIENTS:
        return effect._replace(purpose=Purpose.DATABASE)
    if effect.kind is Kind.REMOTE_READ and call.name == "kubectl":
        return effect._replace(purpose=Purpose.CLUSTER)
    if effect.kind is Kind.REMOTE_READ and looks_at_a_cloud([command, *call.operands]):
        return effect._replace(purpose=Purpose.CLOUD)
    if call.name == "ssh":
        return effect._replace(destination=_ssh_destination(call))
    if effect.kind is Kind.REMOTE_WRITE and call.name in ("scp", "rsync"):
        return effect._replace(destination=_upload_destination(call))
    is_plain = not _has_other_source(call) and not any(":" in word and "/" in word for word in call.operands)
    if effect.kind is Kind.REMOTE_READ and _ASKS_A_REGISTRY.fullmatch(command) and is_plain:
        return effect._replace(purpose=Purpose.REGISTRY)
    return effect


def _may_be_anybodys(refspec: str) -> bool:
    """A forge serves the commits of every proposed change, and once they are here, checking them out is approved."""
    return bool(_ANYBODYS_CHANGE.match(refspec))


def _redoes_the_branch(effect: Effect, call: Call, command: str) -> bool:
    may_be_on_another = not (_CHANGES_THE_BRANCH - {"rebase"}).isdisjoint(call.git.subcommands)
    if may_be_on_another or call.has("--no-verify", "--update-refs", "--root", "--git-dir", "--work-tree"):
        return False
    if command == "git rebase":
        return len(call.operands) <= 1  # a second one names the branch to rebase
    return (command, effect.option[-1:]) in (("git commit", ("--amend",)), ("git pull", ("--rebase",)))


def _is_about_its_own_job(call: Call, command: str) -> bool:
    """Each call has a new shell, so a job's number can only name what the same call started."""
    targets = [word for word in call.origin.rest if not re.fullmatch(r"-([A-Z]+|\d+)", word)]
    signals_first = all(word in targets for word in call.origin.rest[1:])
    stops_a_job = command == "kill" and signals_first and bool(targets) and all(map(_JOB.fullmatch, targets))
    one_job = _STOPS_ONE_JOB.fullmatch(call.origin.text) if command == "kill" else None
    stops_its_own = one_job is not None and (not one_job["variable"] or _only_holds_a_job(call, one_job["variable"]))
    return stops_a_job or stops_its_own or command in ("nohup", "setsid")


def _only_holds_a_job(call: Call, variable: str) -> bool:
    """As after `server & PID=$!`: the call names the variable only to set it so, and to use it."""
    settings = re.findall(rf"(?<![\w$])(?<!\$\{{){variable}\b(=\$!(?![^\s;&|)]))?", call.whole_command)
    return bool(settings) and all(settings) and not call.origin.parent


def _is_part_of_an_install(call: Call, command: str) -> bool:
    """A package's own `prepare` script sets up the hooks that the project has committed."""
    runner = call.origin.parent
    is_by_script = runner is not None and call.origin.routine and command in (call.name, f"{call.name} install")
    return bool(runner and is_by_script and re.fullmatch(_INSTALLS_PACKAGES, " ".join(usual_spelling(runner.head))))


def _has_other_source(call: Call) -> bool:
    return any(map(_OTHER_SOURCE.fullmatch, call.origin.options))


def _installs_what_is_declared(call: Call, command: str) -> bool:
    if _has_other_source(call):
        return False
    if command == "uv pip sync":
        return _pip_installs_own(call, call.operands, [])
    if command in ("pip install", "uv pip install"):
        packages = [*call.operands, *call.values("--editable", "-e")]
        return _pip_installs_own(call, call.values("--requirement", "-r"), packages)
    if _ADDS_A_PACKAGE.fullmatch(command) and call.operands:
        return are_the_projects(call, ["package.json"]) and _dependencies(call).issuperset(call.operands)
    manifests = next((names for commands, names in _MANIFESTS.items() if re.fullmatch(commands, command)), None)
    if manifests is None or (call.operands and not command.startswith(("git", "dotnet"))):
        return False
    return are_the_projects(call, [*manifests.split(), *call.operands])


def _gist_of_install(call: Call, command: str) -> tuple[str, ...]:
    """For a command that brings in no stranger's code, whichever packages it names. An image is named in its rule."""
    if _has_other_source(call) or not all(map(_PACKAGE_NAME.fullmatch, call.operands)):
        return ()
    if _ADDS_PART_OF_RUST.fullmatch(command):
        return tuple(command.split())
    if command == "docker pull" and len(call.operands) == 1:
        return ("docker", "pull", re.sub(r":[\w.-]+$", "", call.operands[0]))
    for commands, manifests in _KEEP_TO_THE_MANIFEST.items():
        if re.fullmatch(commands, command) and are_the_projects(call, manifests.split()):
            return tuple(command.split())
    return ()


def _pip_installs_own(call: Call, requirement_files: list[str], packages: list[str]) -> bool:
    interpreters = [value for value in call.values("--python") if "/" in value]
    if any(path.startswith(("/", "~", "..")) for path in interpreters) or call.was_changed("pyproject.toml"):
        return False
    paths = [*requirement_files, *(package.partition("[")[0] for package in packages)]
    return bool(paths) and all(map(_OWN_PACKAGE.fullmatch, packages)) and are_the_projects(call, paths)


def _dependencies(call: Call) -> set[str]:
    """Those that package.json takes from the registry. For any other, the bare name would be a stranger's package."""
    try:
        manifest = json.loads(call.file_text("package.json") or "{}")
        versions = {**manifest.get("dependencies", {}), **manifest.get("devDependencies", {})}
        return {name for name, version in versions.items() if re.match(r"[~^]?\d", version)}
    except (ValueError, TypeError, AttributeError):
        return set()


def are_the_projects(call: Call, paths: list[str]) -> bool:
    """They lie in the project, and this call has not written them."""
    for path in paths:
        is_a_file = "://" not in path and path != "-"
        if not is_a_file or call.was_changed(path) or not call.is_in_project(path):
            return False
    return True


def _git_destination(call: Call, command: str) -> Destination | None:
    remote, *refspecs = call.operands or [""]
    folders = call.places(".")
    has_own_settings = call.has("-c", "--git-dir", "--work-tree", "--multiple", "--config-env")
    if len(folders) != 1 or not is_known(remote) or has_own_settings:
        return None
    if "/" in remote or ":" in remote:
        host, repository = host_and_path(remote)
        return Destination(host, remote, repository=repository)
    if command == "git clone":  # of a folder, which is no remote's name
        return None
    if not remote and (call.has("--all") or command == "git remote update") and command != "git push":
        remote = "*"
    branches = _branches_pushed(call, refspecs) if command == "git push" else ()
    return Destination(remote=remote, branches=branches, checkout=folders[0])


def _branches_pushed(call: Call, refspecs: list[str]) -> tuple[str, ...]:
    """None at all, if they cannot all be named."""
    if call.has(*_PUSHES_MORE) or "tag" in call.git.subcommands:
        return ()
    branches = tuple(refspec.rpartition(":")[2].removeprefix("refs/heads/") for refspec in refspecs or ["HEAD"])
    if "HEAD" in branches and not _CHANGES_THE_BRANCH.isdisjoint(call.git.subcommands):
        return ()
    is_plain = (re.fullmatch(r"(?!(refs|heads|tags)/|tag$)\w[\w./+#-]*", branch, re.ASCII) for branch in branches)
    return branches if all(is_plain) else ()


def _upload_destination(call: Call) -> Destination | None:
    """For files of this machine, sent through plain ssh."""
    *sources, destination = call.operands or [""]
    target = re.fullmatch(r"(?:[\w.-]+@)?([\w.-]+):[\w./~-]*", destination, re.ASCII)
    has_detour = call.has("-J", "-F", "-S", "-D", "-3") if call.name == "scp" else call.has("-e")
    is_plain = not has_detour and not call.match.unlisted and not _sets_a_detour(call)
    return Destination(target[1].lower()) if target and is_plain and ":" not in "".join(sources) else None


def _sets_a_detour(call: Call) -> bool:
    return any(re.match("(?i)hostname|proxy", word) for word in call.values("-o"))


def _ssh_destination(call: Call) -> Destination | None:
    has_detour = call.has(*_SSH_DETOURS) or _sets_a_detour(call)
    target = re.fullmatch(r"(?:[\w.-]+@)?([\w.-]+)", "".join(call.operands[:1]), re.ASCII)
    return Destination(target[1].lower()) if target and not has_detour else None
