"""JavaScript packages as they lie on disk: their scripts, their installed tools and their workspaces."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from vannevar.commands import catalog
from vannevar.commands.catalog.shared.checks import installs, run_tool
from vannevar.commands.catalog.shared.gists import takes_a_program_from_its_input
from vannevar.commands.catalog.shared.handlers import after_word
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.task_names import is_check
from vannevar.commands.engine.tasks import inside, run_body, task
from vannevar.commands.manifests.documents import Table, items, strings, table
from vannevar.commands.manifests.sources import read_document
from vannevar.commands.purposes import with_purpose
from vannevar.host import is_within
from vannevar.model.effects import Check, Effect, Kind
from vannevar.shell.values import is_known, shown

_RUN_THEIR_INPUT = frozenset({"tsx", "ts-node", "node", "bun", "deno"})
_ORDINARY_WORK = frozenset({Kind.READ, Kind.LIST, Kind.WRITE, Kind.MACHINE_READ, Kind.RUN_CHECKS, Kind.RUN_PROJECT})
# Packages that are not named after their program.
_PROGRAM_OF = {
    "@biomejs/biome": "biome",
    "@playwright/test": "playwright",
    "@angular/cli": "ng",
    "@arethetypeswrong/cli": "attw",
    "@changesets/cli": "changeset",
    "@commitlint/cli": "commitlint",
    "dependency-cruiser": "depcruise",
    "markdownlint-cli": "markdownlint",
}
# Far more often a script's name than the program's.
_SCRIPT_NAMES = frozenset({"test", "fmt", "coverage", "build", "format", "lint", "check"})
_INSTALL_SCRIPTS = ("preinstall", "install", "postinstall", "prepublish", "preprepare", "prepare", "postprepare")
_DEEPEST_MEMBER = 4
_PNPM_MANIFESTS = ("package.yaml", "package.json5")


class Package(NamedTuple):
    folder: str
    manifest: Table
    stands_in: bool = False  # for members that could not be found

    @property
    def scripts(self) -> dict[str, str]:
        scripts = {name: body for name, body in table(self.manifest, "scripts").items() if isinstance(body, str)}
        return scripts | {name: self._wireit_script(name) for name, body in scripts.items() if body == "wireit"}

    def _wireit_script(self, name: str) -> str:
        """Wireit keeps a script's command, and the scripts that must run first, in a table of its own."""
        names = [name]
        steps = []
        for current in names:
            fields = table(self.manifest, "wireit", current)
            needs = strings([table(need).get("script", need) for need in items(fields.get("dependencies"))])
            names += (need for need in needs if need not in names)
            folder, _, script = current.partition(":")
            if fields:
                steps += strings(fields.get("command"))
            else:
                words = ["--prefix", folder, "run", script] if current.startswith(".") else ["run", current]
                steps.append(shlex.join(["npm", *words]))
        return "\n".join(["wireit", *reversed(steps)])


def _package(call: Call, folder: str, script: str) -> Package:
    manifest = read_document(call, f"{folder}/package.json", "json", script)
    if not manifest and call.name == "pnpm":
        manifest = read_document(call, f"{folder}/package.yaml", "yaml", script)
        manifest = manifest or read_document(call, f"{folder}/package.json5", "json", script)
    return Package(folder, manifest)


def nearest_package(call: Call, script: str = "") -> list[Package]:
    path = call.nearest("package.json", *(_PNPM_MANIFESTS if call.name == "pnpm" else ()))
    return [_package(call, os.path.dirname(path), script)] if path else []


def _member_patterns(call: Call, root: Package) -> list[str]:
    declared = root.manifest.get("workspaces")
    pnpm = read_document(call, f"{root.folder}/pnpm-workspace.yaml", "yaml")
    lerna = read_document(call, f"{root.folder}/lerna.json", "json")
    return [
        *strings(declared),
        *(path for file in (table(declared), pnpm, lerna) for path in strings(file.get("packages"))),
    ]


def workspace_root(call: Call, script: str = "") -> list[Package]:
    """The nearest package that has members, or else the nearest package."""
    folder = next(iter(call.places(".")), "/")
    while folder != "/" and call.area(folder) != "other":
        if _member_patterns(call, root := _package(call, folder, script)):
            return [root]
        folder = os.path.dirname(folder)
    return nearest_package(call, script)


def _folders(call: Call, folder: str, pattern: list[str]) -> Iterator[str]:
    call.host.check_time()
    if not pattern:
        yield os.path.normpath(folder)
    elif pattern[0] == "**":
        for depth in range(_DEEPEST_MEMBER):
            yield from _folders(call, folder, ["*"] * depth + pattern[1:])
    elif not re.search(r"[*?{\[]", pattern[0]):
        yield from _folders(call, f"{folder}/{pattern[0]}", pattern[1:])
    else:
        for name in sorted(set(call.overlay.names(folder))):
            if name != "node_modules" and name[0] != "." and ("{" in pattern[0] or fnmatchcase(name, pattern[0])):
                yield from _folders(call, f"{folder}/{name}", pattern[1:])


def members(call: Call, selectors: Sequence[str] = (), script: str = "", with_root: bool = False) -> list[Package]:
    """The packages that these names or paths select. Any other selector, or none, stands for every member."""
    for selector in selectors:
        path = selector.strip("{}").removesuffix("...")
        if path.startswith(("/", "./", "../")) or not is_known(path):
            call.use("target", path)
    roots = workspace_root(call, script)
    patterns = [(root.folder, path) for root in roots for path in _member_patterns(call, root) if path[:1] != "!"]
    folders = dict.fromkeys(found for root, path in patterns for found in _folders(call, root, path.split("/")))
    packages = (_package(call, folder, script) for folder in folders if call.is_folder(folder))
    everyone = [package for package in packages if package.manifest and package not in roots]
    if _is_repeated(call):  # a root script that hands on to the members is not one of them
        roots = []
    if with_root or not everyone:
        everyone += [root._replace(stands_in=not everyone) for root in roots]
    chosen = [
        [package for package in (*roots, *everyone) if _is_selected(call, package, selector)] or everyone
        for selector in selectors
    ]
    return list({package.folder: package for group in chosen or [everyone] for package in group}.values())


def _is_selected(call: Call, package: Package, selector: str) -> bool:
    name = str(package.manifest.get("name"))
    if selector.startswith(".") or call.name == "npm":  # pnpm takes any other word for a name
        return name == selector or any(is_within(package.folder, place) for place in call.places(selector))
    return selector in (name, name.partition("/")[2])


def _is_repeated(call: Call) -> bool:
    outer = call.origin.parent
    while outer and outer.argv != call.origin.argv:
        outer = outer.parent
    return outer is not None


def run_script(call: Call, packages: Sequence[Package], name: str, arguments: Sequence[str] = ()) -> None:
    """Judge a script, with its `pre` and `post` scripts, in each of these packages that has it."""
    having = [package for package in packages if name in package.scripts]
    is_ours = all(call.area(package.folder) != "other" and not package.stands_in for package in having)
    with task(call, name, is_read=bool(having) and is_ours, arguments=arguments):
        for package in having:
            with inside(call, package.folder):
                if is_check(name):
                    call.does(Kind.RUN_CHECKS)
                for step in (f"pre{name}", name, f"post{name}"):
                    if step in package.scripts:
                        run_body(call, package.scripts[step], arguments if step == name else ())


def install_packages(call: Call) -> None:
    """They go into the working directory, unless the install is global."""
    installs(call)
    if not call.has("--global"):
        call.record(with_purpose(Effect(Kind.INSTALL, call.origin), call), ".")
        call.effect = None
        _look_into_install_scripts(call)


def _look_into_install_scripts(call: Call) -> None:
    """As in a check, the tools that they call are the project's affair, and what they plainly show counts."""
    if (call.operands and call.name == "npm") or call.has("--ignore-scripts") or _is_repeated(call):
        return
    packages = {package.folder: package for package in (*nearest_package(call), *members(call, with_root=True))}
    for package in packages.values():
        for name in filter(package.scripts.__contains__, _INSTALL_SCRIPTS):
            with inside(call, package.folder), call.through(Check(name)):
                run_body(call, package.scripts[name])


def is_installed(call: Call, name: str) -> bool:
    path = call.nearest(f"node_modules/.bin/{name}") if is_known(name) and "/" not in name else None
    if path and call.was_changed(path):
        call.file_text(path)
    return path is not None


def run_program(call: Call, packages: Sequence[Package] | None, argv: Sequence[str], downloads: bool = False) -> None:
    """Judge a package's program, in each of these packages or else in the working directory."""
    name = _PROGRAM_OF.get(argv[0], argv[0])
    for folder in [package.folder for package in packages or ()] or [""]:
        with inside(call, folder):
            installed = is_installed(call, name)
            if downloads and not installed:
                name = re.sub(r"(?<=.)@.*", "", name)
                name = _PROGRAM_OF.get(name, name)
                detail = f"downloads and runs {shown(argv[0])}"
                call.record(Effect(Kind.INSTALL, call.origin, detail, gist=_gist_of_download(call, argv, name)))
            with call.watching() as kinds:
                run_tool(call, [name, *argv[1:]])
            if downloads and name in _RUN_THEIR_INPUT and not argv[1:] and Kind.UNKNOWN in kinds:
                takes_a_program_from_its_input(call)


def _gist_of_download(call: Call, argv: Sequence[str], program: str) -> tuple[str, ...]:
    """One rule may let a known tool be fetched, as what it then does is judged on its own."""
    package = argv[0]
    is_plain = call.origin.options <= {"-y", "--yes"} and not call.match.unlisted and not call.effect
    is_from_the_registry = re.fullmatch(r"(@[\w-]+/)?[\w-]+(@\w[\w.]*)?", package)
    if not (is_plain and is_from_the_registry and catalog.describe(program)):
        return ()
    return (*call.origin.head, package) if not argv[1:] or _is_harmless_alone(call, program) else ()


def _is_harmless_alone(call: Call, program: str) -> bool:
    """That rule also matches the tool with no arguments, and `vercel` then deploys."""
    from vannevar.commands.catalog.shared.as_if_here import effects_as_if_here  # it loads the analysis

    if program in _RUN_THEIR_INPUT:
        return True
    return all(effect.kind in _ORDINARY_WORK for effect in effects_as_if_here(call, (program,)))


def run_script_or_program(call: Call, packages: Sequence[Package] | None, words: Sequence[str]) -> None:
    """pnpm, Yarn and Bun look for a script first. `packages` is None where no workspace is selected."""
    name, *arguments = words
    arguments = after_word(arguments, "--")
    candidates = nearest_package(call, name) if packages is None else packages
    if call.name == "yarn" and ":" in name and not any(name in package.scripts for package in candidates):
        candidates = members(call, script=name)  # Yarn looks for such a name in every workspace
    if any(name in package.scripts for package in candidates):
        run_script(call, candidates, name, arguments)
        return
    installed = is_installed(call, name)
    with call.watching() as kinds:
        if installed or "/" in name or (catalog.describe(name) and name not in _SCRIPT_NAMES):
            run_program(call, packages, [name, *arguments])
    if not installed and Kind.RUN_CHECKS not in kinds:
        run_script(call, (), name, arguments)
