"""How npm, pnpm and Yarn install, inspect and publish packages."""

from __future__ import annotations

from vannevar.commands.catalog.javascript.managers import selected_packages
from vannevar.commands.catalog.shared.checks import group, use_local_packages
from vannevar.commands.catalog.shared.packages import Package, install_packages, nearest_package
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.commands.engine.tasks import inside, run_task
from vannevar.model.effects import Kind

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
_PUBLISHING = "--access= --tag= --otp= --dry-run --registry= --provenance --no-git-checks -f|--force!discard"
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


group(
    "npm install|i|in|add|ci|clean-install|install-test|it|install-ci-test|cit|uninstall|un|remove|rm|r|update|up"
    "|upgrade|dedupe|prune|rebuild|link|ln|unlink|init|create|shrinkwrap|cache",
    Kind.INSTALL,
    _INSTALLING,
    install_packages,
)
group("npm view|v|info|show|search|outdated|ping|whoami|doctor|diff", Kind.REMOTE_READ, _ASKING)
group(
    "npm publish|deprecate|dist-tag|owner|access|token|login|adduser|logout",
    Kind.REMOTE_WRITE,
    _PUBLISHING,
    use_local_packages,
)
command(
    "npm unpublish",
    Kind.REMOTE_WRITE,
    options=_PUBLISHING,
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
group(
    "pnpm install|i|add|ci|clean-install|update|up|upgrade|remove|rm|uninstall|un|link|ln|unlink|import|rebuild|rb"
    "|prune|fetch|install-test|it|dedupe|patch|patch-commit|patch-remove|create|init|setup|self-update|approve-builds|env"
    "|cache|deploy|clean|purge|server|runtime",
    Kind.INSTALL,
    _INSTALLING,
    install_packages,
)
group("pnpm store", Kind.INSTALL, "-f|--force")
group("pnpm store path|status", Kind.MACHINE_READ)
group("pnpm outdated|view|v|info|show|search|ping|whoami|doctor", Kind.REMOTE_READ, _ASKING)
group(
    "pnpm publish|unpublish|deprecate|dist-tag|owner|access|token|login|adduser|logout|team|profile|star|unstar",
    Kind.REMOTE_WRITE,
    _PUBLISHING,
    use_local_packages,
)
group("pnpm recursive|multi|m|pkg|set-script|docs|repo|bugs|home|edit|completion", Kind.UNKNOWN)
group("yarn workspaces list|info", Kind.MACHINE_READ, "-v")
group("yarn workspaces focus", Kind.INSTALL, "-A|--all --production")
group(
    "yarn install|add|remove|up|upgrade|upgrade-interactive|link|unlink|unplug|import|dedupe|rebuild|patch|patch-commit"
    "|create|init|global|cache|autoclean|plugin|policies|stage|constraints|generate-lock-entry",
    Kind.INSTALL,
    _INSTALLING,
    install_packages,
)
group("yarn info|outdated|search", Kind.REMOTE_READ, _ASKING)
group("yarn publish|login|logout|owner|tag|team|access", Kind.REMOTE_WRITE, _PUBLISHING, use_local_packages)
group("yarn env", Kind.SECRET_READ)
command("yarn npm")
group("yarn npm info|audit|whoami", Kind.REMOTE_READ, _ASKING)
group("yarn npm publish|login|logout|tag", Kind.REMOTE_WRITE, _PUBLISHING, use_local_packages)

for _manager in ("npm", "pnpm", "yarn"):
    command(
        f"{_manager} list|ls|ll|la|why|explain|root|bin|prefix|licenses|help" + "|query" * (_manager == "npm"),
        Kind.MACHINE_READ,
        options=_LISTING,
        operands="text*",
        then=_list,
        examples={f"{_manager} list --depth=0": "machine-read, list ."},
    )
    command(
        f"{_manager} audit",
        Kind.REMOTE_READ,
        options=f"{_ASKING} --fix -f|--force",
        operands="own*",
        then=_audit,
        examples={f"{_manager} audit": "remote-read", f"{_manager} audit fix": "install"},
    )
    command(
        f"{_manager} version",
        Kind.MACHINE_READ,
        options="--no-git-tag-version -m|--message= --preid= --allow-same-version",
        operands="own*",
        then=_version,
        examples={f"{_manager} version patch": "run-project"},
    )
    command(
        f"{_manager} pack",
        options="--dry-run --pack-destination=write",
        operands="own*",
        then=_pack,
        examples={f"{_manager} pack --dry-run": "run-checks", f"{_manager} pack a": "remote-read, run-checks"},
    )
    command(f"{_manager} config|c", Kind.SECRET_READ)
    group(f"{_manager} config list|ls", Kind.SECRET_READ, "-l|--long")
    group(f"{_manager} config set|delete|unset", Kind.INSTALL)
    group(f"{_manager} set", Kind.INSTALL)
    for _spelling in ("config get", "get"):
        command(
            f"{_manager} {_spelling}",
            Kind.MACHINE_READ,
            operands="own*",
            then=_get_setting,
            examples={f"{_manager} {_spelling} registry": "machine-read", f"{_manager} {_spelling} a": "secret-read"},
        )
group("corepack", Kind.INSTALL, "--activate -g|--global")
