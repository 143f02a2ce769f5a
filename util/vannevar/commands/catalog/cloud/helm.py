"""Helm."""

from __future__ import annotations

from vannevar.commands.catalog.network._requests import read_sources
from vannevar.commands.catalog.shared.verbs import destroys, groups, reveals_secrets, verbs
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
from vannevar.model.effects import Kind
from vannevar.shell.values import is_known

_FETCHING = "--version= --devel --insecure-skip-tls-verify --plain-http --username= --password= --ca-file=list"
_RENDERING = (
    f"{_FETCHING} -f|--values=own --set= --set-string= --set-json= --set-literal= --set-file=own "
    "--post-renderer=program --skip-schema-validation --disable-openapi-validation --skip-crds --no-hooks "
    "--create-namespace --name-template=!unknown -g|--generate-name --description= -l|--labels= "
    "--render-subchart-notes --wait=? --wait-for-jobs --timeout= --atomic --rollback-on-failure "
    "--dependency-update!install"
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
        reveals_secrets(call)


def _environment(call: Call) -> None:
    if not call.operands or any(name == "HELM_KUBETOKEN" or not is_known(name) for name in call.operands):
        call.does(Kind.SECRET_READ, "prints the cluster's token if the environment has one", ("env",))


command("helm", shared="-n|--namespace= --kube-context= --kubeconfig=code --color= --debug -h|--help")
groups("helm", "repo dependency|dep|dependencies plugin show|inspect")
verbs(
    "helm version|help|completion, helm repo list|ls, helm plugin list|ls",
    Kind.MACHINE_READ,
    "--short --client --template= -o|--output= --no-headers",
    examples={"": "machine-read"},
)
verbs(
    "helm env",
    Kind.MACHINE_READ,
    then=_environment,
    examples={"HELM_PLUGINS": "machine-read", "": "machine-read, secret-read"},
)
verbs("helm dependency list|ls", None, "--max-col-width=", "read?", examples={"a": "read a"})
verbs(
    "helm lint|template",
    Kind.RUN_CHECKS,
    f"{_RENDERING} --strict --quiet --with-subcharts --kube-version= -a|--api-versions= -s|--show-only= "
    "--include-crds --skip-tests --is-upgrade --release-name --output-dir=write --validate!remote-read "
    "--repo=!remote-read",
    "own*",
    then=_chart,
    examples={"docs -f a": "run-checks, read docs/**, read a", "repo/chart": "run-checks, remote-read"},
)
verbs(
    "helm unittest",
    Kind.RUN_CHECKS,
    "-f|--file=target -v|--values=target -u|--update-snapshot -q|--failfast --strict -o|--output-file=write "
    "-t|--output-type=",
    "edit*",
    examples={"docs --strict": "run-checks, read docs, write docs"},
)
verbs(
    "helm show all|chart|values|readme|crds",
    None,
    f"{_FETCHING} --jsonpath= --repo=!remote-read",
    "own",
    then=_chart,
    examples={"docs": "read docs/**", "repo/chart": "remote-read"},
)
verbs(
    "helm list|ls|history|hist",
    Kind.REMOTE_READ,
    "-A|--all-namespaces -a|--all -q|--short -d|--date -r|--reverse -f|--filter= -m|--max= -o|--output= --deployed "
    "--failed --pending --superseded --uninstalled --uninstalling --no-headers -l|--selector= --offset= --time-format=",
    examples={"-A": "remote-read"},
)
verbs(
    "helm search",
    Kind.REMOTE_READ,
    "-l|--versions -r|--regexp --version= --devel -o|--output= --max-col-width= --list-repo-url --fail-on-no-result",
    examples={"repo a -l": "remote-read"},
)
verbs(
    "helm status",
    Kind.REMOTE_READ,
    "--revision= --show-resources --show-desc -o|--output=",
    then=_release_status,
    examples={"a": "remote-read", "a -o json": "remote-read, secret-read"},
)
verbs(
    "helm get",
    Kind.REMOTE_READ,
    "--revision= -a|--all -o|--output=",
    then=reveals_secrets,
    examples={"values a": "remote-read, secret-read"},
)
verbs(
    "helm install|upgrade",
    Kind.REMOTE_WRITE,
    f"{_RENDERING} -i|--install --dry-run=? --repo= --reuse-values --reset-values --reset-then-reuse-values "
    "--cleanup-on-fail --history-max= --hide-notes --hide-secret --force|--force-replace!discard",
    "own*",
    then=_chart,
    examples={"a ./docs --wait": "remote-write, read docs/**"},
)
verbs(
    "helm rollback|test",
    Kind.REMOTE_WRITE,
    "--wait=? --timeout= --logs --filter= --no-hooks --cleanup-on-fail",
    examples={"a": "remote-write"},
)
verbs("helm push", Kind.REMOTE_WRITE, "", "read text", examples={"a oci://example.com": "remote-write, read a"})
verbs(
    "helm uninstall|delete|del|un",
    Kind.REMOTE_WRITE,
    "--wait --timeout= --keep-history --ignore-not-found --no-hooks --cascade=",
    then=destroys,
    examples={"a": "remote-write, discard"},
)
verbs(
    "helm repo add|update|up|remove|rm, helm dependency update|up|build, helm plugin install|update|uninstall",
    Kind.INSTALL,
    "--force-update --skip-refresh --version= --username= --password= --password-stdin --timeout=",
    "maybe-path*",
    examples={"": "install"},
)
