"""Helm."""

from __future__ import annotations

from vannevar.commands.catalog.shared.handlers import destroys, reveals_secrets
from vannevar.commands.catalog.shared.requests import read_sources
from vannevar.commands.catalog.shared.secret_words import following
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.model.effects import Kind
from vannevar.shell.values import is_known

_FETCHING = OptionList(
    flags="--version= --devel --insecure-skip-tls-verify --plain-http --username=",
    options={
        "--ca-file": "list",
        "--password": "secret",
    },
)
_RENDERING = OptionList(
    include=[_FETCHING],
    flags="--set= --set-string= --set-json= --set-literal= --skip-schema-validation --disable-openapi-validation "
    "--skip-crds --no-hooks --create-namespace -g|--generate-name --description= -l|--labels= "
    "--render-subchart-notes --wait=? --wait-for-jobs --timeout= --atomic --rollback-on-failure",
    options={
        "-f|--values": "own",
        "--set-file": "own",
        "--post-renderer": "program",
        "--name-template": "text, adds unknown",
        "--dependency-update": "adds install",
    },
)


def _items(call: Call, option: str) -> list[str]:
    return [item for value in call.values(option) for item in value.split(",")]


def _chart(call: Call) -> None:
    """The last operand is a chart: a folder or an archive if there is one, and else a repository's."""
    read_sources(call, _items(call, "--values"))
    read_sources(call, (pair.partition("=")[2] or pair for pair in _items(call, "--set-file")), "read")
    for chart in call.operands if call.origin.head[1] == "lint" else call.operands[-1:]:
        if call.exists(chart) or chart.startswith((".", "/", "~")) or not is_known(chart):
            call.use("tree", chart)
        elif call.effect is not Kind.REMOTE_WRITE:
            call.does(Kind.REMOTE_READ)


def _release_status(call: Call) -> None:
    if call.has("--output", "--debug"):
        reveals_secrets(call, by=("--output", "-o", "--debug"))


def _environment(call: Call) -> None:
    if not call.operands or any(name == "HELM_KUBETOKEN" or not is_known(name) for name in call.operands):
        call.does(Kind.SECRET_READ, "prints the cluster's token if the environment has one", ("env",))


command(
    "helm",
    shared=OptionList(
        flags="-n|--namespace= --kube-context= --color= --debug -h|--help",
        options={"--kubeconfig": "code"},
    ),
    help="--help --version -h",
    subcommand_help="--help -h",
    secrets=[following("-p")],
)
command("helm repo, helm dependency|dep|dependencies, helm plugin, helm show|inspect")
command(
    "helm version|help|completion, helm repo list|ls, helm plugin list|ls",
    Kind.MACHINE_READ,
    flags="--short --client --template= -o|--output= --no-headers",
    operands="text*",
)
command(
    "helm env",
    Kind.MACHINE_READ,
    operands="text*",
    then=_environment,
    examples={"helm env HELM_PLUGINS": "machine-read", "helm env": "machine-read, secret-read"},
)
command(
    "helm dependency list|ls",
    flags="--max-col-width=",
    operands="read?",
    examples={"helm dependency list a": "read a"},
)
command(
    "helm lint|template",
    Kind.RUN_CHECKS,
    include=[_RENDERING],
    flags="--strict --quiet --with-subcharts --kube-version= -a|--api-versions= -s|--show-only= --include-crds "
    "--skip-tests --is-upgrade --release-name",
    options={
        "--output-dir": "write",
        "--validate": "adds remote-read",
        "--repo": "text, adds remote-read",
    },
    operands="own*",
    then=_chart,
    examples={
        "helm lint docs -f a": "run-checks, read docs/**, read a",
        "helm lint repo/chart": "run-checks, remote-read",
    },
)
command(
    "helm unittest",
    Kind.RUN_CHECKS,
    flags="-u|--update-snapshot -q|--failfast --strict -t|--output-type=",
    options={
        "-f|--file": "target",
        "-v|--values": "target",
        "-o|--output-file": "write",
    },
    operands="edit*",
    examples={"helm unittest docs --strict": "run-checks, read docs, write docs"},
)
command(
    "helm show all|chart|values|readme|crds",
    include=[_FETCHING],
    flags="--jsonpath=",
    options={"--repo": "text, adds remote-read"},
    operands="own",
    then=_chart,
    examples={"helm show all docs": "read docs/**", "helm show all repo/chart": "remote-read"},
)
command(
    "helm list|ls|history|hist",
    Kind.REMOTE_READ,
    flags="-A|--all-namespaces -a|--all -q|--short -d|--date -r|--reverse -f|--filter= -m|--max= -o|--output= "
    "--deployed --failed --pending --superseded --uninstalled --uninstalling --no-headers -l|--selector= --offset= "
    "--time-format=",
    operands="text*",
)
command(
    "helm search",
    Kind.REMOTE_READ,
    flags="-l|--versions -r|--regexp --version= --devel -o|--output= --max-col-width= --list-repo-url "
    "--fail-on-no-result",
    operands="text*",
)
command(
    "helm status",
    Kind.REMOTE_READ,
    flags="--revision= --show-resources --show-desc -o|--output=",
    operands="text*",
    then=_release_status,
    examples={"helm status a": "remote-read", "helm status a -o json": "remote-read, secret-read"},
)
command(
    "helm get",
    Kind.REMOTE_READ,
    flags="--revision= -a|--all -o|--output=",
    operands="text*",
    then=reveals_secrets,
    examples={"helm get values a": "remote-read, secret-read"},
)
command(
    "helm install|upgrade",
    Kind.REMOTE_WRITE,
    include=[_RENDERING],
    flags="-i|--install --dry-run=? --repo= --reuse-values --reset-values --reset-then-reuse-values "
    "--cleanup-on-fail --history-max= --hide-notes --hide-secret",
    options={"--force|--force-replace": "adds discard"},
    operands="own*",
    then=_chart,
    examples={"helm install a ./docs --wait": "remote-write, read docs/**"},
)
command(
    "helm rollback|test",
    Kind.REMOTE_WRITE,
    flags="--wait=? --timeout= --logs --filter= --no-hooks --cleanup-on-fail",
    operands="text*",
)
command(
    "helm push",
    Kind.REMOTE_WRITE,
    operands="read text",
    examples={"helm push a oci://example.com": "remote-write, read a"},
)
command(
    "helm uninstall|delete|del|un",
    Kind.REMOTE_WRITE,
    flags="--wait --timeout= --keep-history --ignore-not-found --no-hooks --cascade=",
    operands="text*",
    then=destroys,
    examples={"helm uninstall a": "remote-write, discard"},
)
command(
    "helm repo add|update|up|remove|rm, helm dependency update|up|build, helm plugin install|update|uninstall",
    Kind.INSTALL,
    flags="--force-update --skip-refresh --version= --username= --password-stdin --timeout=",
    options={"--password": "secret"},
    operands="maybe-path*",
)
