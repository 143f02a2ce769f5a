"""How npm, pnpm and Yarn install, inspect and publish packages."""

from __future__ import annotations

from vannevar.commands.catalog.javascript.managers import or_script, selected_packages
from vannevar.commands.catalog.shared.checks import use_local_packages
from vannevar.commands.catalog.shared.packages import Package, install_packages, nearest_package
from vannevar.commands.catalog.shared.secret_words import SECRET_SETTING, following
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.commands.engine.tasks import inside, run_task
from vannevar.model.effects import Kind
from vannevar.shell.values import is_known

_INSTALLING = (
    "-D|--save-dev|--dev -P|--save-prod|--prod -O|--save-optional|--optional -E|--save-exact|--exact -S|--save "
    "--no-save --save-peer|--peer -f|--force --legacy-peer-deps --[no-]frozen-lockfile --immutable --production=? "
    "--package-lock-only --no-package-lock --lockfile-only --omit= --include= --dry-run --latest --registry= "
    "--no-optional --ignore-engines --check-files --mode= --shamefully-hoist --fix-lockfile -W --location="
)
_LISTING = (
    "--depth= -a|--all -l|--long -p|--parseable --omit= --include= -P|--prod|--production -D|--dev --pattern= "
    "--only-projects --exclude-peers --no-optional --package-lock-only --lockfile-only --link --peers"
)
_PUBLISHING = OptionList(
    flags="--access= --tag= --dry-run --registry= --provenance --no-git-checks",
    options={
        "-f|--force": "adds discard",
        "--otp": "secret",
    },
)
_ASKING = f"{_LISTING} --registry= --audit-level= --level= --groups= --severity= --format="
_HARMLESS_SETTINGS = frozenset(
    "registry prefix cache store-dir node-linker nodeLinker engine-strict legacy-peer-deps ignore-scripts".split()
)


def _get_setting(call: Call) -> None:
    if not call.operands or not _HARMLESS_SETTINGS.issuperset(call.operands):
        call.effect = Kind.SECRET_READ  # registry tokens are settings too


def _audit(call: Call) -> None:
    if call.operands[:1] == ["fix"] or call.has("--fix"):
        call.effect = Kind.INSTALL


def _version(call: Call) -> None:
    if call.operands or call.name == "yarn":
        call.effect = Kind.RUN_PROJECT  # it runs the version scripts, commits and tags


def _pack(call: Call) -> None:
    if call.operands:
        call.does(Kind.REMOTE_READ)
        use_local_packages(call)
    packages = selected_packages(call) or nearest_package(call)
    for package in packages or [Package("", {})]:
        with inside(call, package.folder):
            steps = [package.scripts.get(step, "") for step in ("prepack", "prepare", "postpack")]
            run_task(call, "build", list(filter(None, steps)))


def _list(call: Call) -> None:
    call.touch(Kind.LIST, ".")
    if call.match.subcommands == ["query"] and any(map(_asks_the_registry, call.operands)):
        call.does(Kind.REMOTE_READ)


def _asks_the_registry(selector: str) -> bool:
    return not is_known(selector) or any(part in selector.lower() for part in (":outdated", ":vuln", "\\"))


command(
    "npm install|i|in|add|ci|clean-install|install-test|it|install-ci-test|cit|uninstall|un|remove|rm|r|update|up|"
    "upgrade|dedupe|prune|rebuild|link|ln|unlink|init|create|shrinkwrap|cache",
    Kind.INSTALL,
    flags=_INSTALLING,
    operands="text*",
    then=install_packages,
    examples={"npm install": "install"},
)
command(
    "npm view|v|info|show|search|outdated|ping|whoami|doctor|diff",
    Kind.REMOTE_READ,
    flags=_ASKING,
    operands="text*",
)
command(
    "npm publish|deprecate|dist-tag|owner|access|token|login|adduser|logout",
    Kind.REMOTE_WRITE,
    include=[_PUBLISHING],
    operands="text*",
    then=use_local_packages,
    examples={"npm publish": "remote-write, discard"},
)
command(
    "npm unpublish",
    Kind.REMOTE_WRITE,
    include=[_PUBLISHING],
    operands="text*",
    then=lambda call: call.does(Kind.DISCARD),
    examples={"npm unpublish a": "remote-write, discard"},
)
command("npm fund", Kind.MACHINE_READ, then=_list, examples={"npm fund": "machine-read, list ."})
command("npm pkg")
command(
    "npm pkg get",
    operands="text*",
    then=lambda call: call.use("read", call.nearest("package.json") or "package.json"),
    examples={"npm pkg get version": "read package.json"},
)
command(
    "npm pkg set|delete|fix",
    operands="text*",
    then=lambda call: call.use(
        "edit", *(f"{package.folder}/package.json" for package in selected_packages(call) or nearest_package(call))
    ),
    examples={"npm pkg set type=module": "read package.json, write package.json"},
)
command(
    "pnpm install|i|add|ci|clean-install|update|up|upgrade|remove|rm|uninstall|un|link|ln|unlink|import|"
    "prune|fetch|install-test|it|dedupe|patch|patch-commit|patch-remove|create|init|self-update|approve-builds|"
    "env|cache|server|ic|install-clean|uni|dislink",
    Kind.INSTALL,
    flags=_INSTALLING,
    operands="text*",
    then=install_packages,
    examples={"pnpm install": "install"},
)
command(
    "pnpm rebuild|rb|setup|deploy|clean|purge|runtime",
    Kind.INSTALL,
    flags=_INSTALLING,
    operands="text*",
    help="",
    then=[install_packages, or_script],
)
command("pnpm store", Kind.INSTALL, flags="-f|--force", operands="text*")
command("pnpm store path|status", Kind.MACHINE_READ, operands="text*")
command("pnpm outdated|view|v|info|show|search|ping|whoami|doctor", Kind.REMOTE_READ, flags=_ASKING, operands="text*")
command(
    "pnpm publish|unpublish|deprecate|dist-tag|owner|access|token|login|adduser|logout|team|profile|star|unstar",
    Kind.REMOTE_WRITE,
    include=[_PUBLISHING],
    operands="text*",
    then=use_local_packages,
    examples={"pnpm publish": "remote-write, discard"},
)
command("pnpm recursive|multi|m|pkg|set-script|docs|repo|bugs|home|edit|completion", Kind.UNKNOWN, operands="text*")
command("yarn workspaces list|info", Kind.MACHINE_READ, flags="-v", operands="text*")
command("yarn workspaces focus", Kind.INSTALL, flags="-A|--all --production", operands="text*")
command(
    "yarn install|add|remove|up|upgrade|upgrade-interactive|link|unlink|unplug|import|dedupe|rebuild|patch|"
    "patch-commit|create|init|global|cache|autoclean|plugin|policies|stage|constraints|generate-lock-entry",
    Kind.INSTALL,
    flags=_INSTALLING,
    operands="text*",
    then=[install_packages, or_script],
    examples={"yarn install": "install"},
)
command(
    "yarn info|outdated|search",
    Kind.REMOTE_READ,
    flags=_ASKING,
    operands="text*",
    then=or_script,
)
command(
    "yarn publish|login|logout|owner|tag|team|access",
    Kind.REMOTE_WRITE,
    include=[_PUBLISHING],
    operands="text*",
    then=[use_local_packages, or_script],
    examples={"yarn publish": "remote-write, discard"},
)
command(
    "yarn env",
    Kind.SECRET_READ,
    operands="text*",
    then=or_script,
)
command(
    "yarn npm",
    then=or_script,
)
command(
    "yarn npm info|audit|whoami",
    Kind.REMOTE_READ,
    flags=_ASKING,
    operands="text*",
    then=or_script,
)
command(
    "yarn npm publish|login|logout|tag",
    Kind.REMOTE_WRITE,
    include=[_PUBLISHING],
    operands="text*",
    then=[use_local_packages, or_script],
    examples={"yarn npm publish": "remote-write, discard"},
)

command(
    "npm list|ls|ll|la|why|explain|root|bin|prefix|licenses|help|query, "
    "pnpm list|ls|ll|la|why|root|bin|prefix|licenses|help, "
    "yarn list|why|explain|bin|licenses|help",
    Kind.MACHINE_READ,
    flags=_LISTING,
    operands="text*",
    then=[_list, or_script],
    examples={"npm list --depth=0": "machine-read, list .", "npm query :outdated": "machine-read, list ., remote-read"},
)
command(
    "npm audit, pnpm audit, yarn audit",
    Kind.REMOTE_READ,
    flags=f"{_ASKING} --fix -f|--force",
    operands="own*",
    then=[_audit, or_script],
    examples={"npm audit": "remote-read", "npm audit fix": "install"},
)
command(
    "npm version, pnpm version, yarn version",
    Kind.MACHINE_READ,
    flags="--no-git-tag-version -m|--message= --preid= --allow-same-version",
    operands="own*",
    then=_version,
    examples={"npm version patch": "run-project"},
)
command(
    "npm pack, pnpm pack, yarn pack",
    flags="--dry-run",
    options={"--pack-destination": "write"},
    operands="own*",
    then=_pack,
    examples={"npm pack --dry-run": "run-checks", "npm pack a": "remote-read, run-checks"},
)
command("npm config|c, pnpm config|c, yarn config", Kind.SECRET_READ)
command(
    "npm config list|ls, pnpm config list|ls, yarn config list|ls",
    Kind.SECRET_READ,
    flags="-l|--long",
    operands="text*",
)
command(
    "npm config set|delete|unset, pnpm config set|delete|unset, yarn config set|delete|unset",
    Kind.INSTALL,
    operands="text*",
    secrets=[following(SECRET_SETTING)],
)
command(
    "npm set, pnpm set, yarn set",
    Kind.INSTALL,
    operands="text*",
    then=or_script,
    secrets=[following(SECRET_SETTING)],
)
command(
    "npm config get, npm get, pnpm config get, pnpm get, yarn config get",
    Kind.MACHINE_READ,
    operands="own*",
    then=_get_setting,
    examples={"npm config get registry": "machine-read", "npm config get a": "secret-read"},
)
command("corepack", Kind.INSTALL, flags="--activate -g|--global", operands="text*", help="--help --version")
command("yarn versions", Kind.MACHINE_READ, then=or_script)
