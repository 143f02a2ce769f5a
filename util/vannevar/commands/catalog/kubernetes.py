"""kubectl, Kustomize and Helm."""

from __future__ import annotations

import re

from vannevar.commands.call import Call
from vannevar.commands.catalog._verbs import cannot_follow, destroys, groups, receive_files, reveals_secrets, verbs
from vannevar.commands.spec import command
from vannevar.effects import Kind
from vannevar.shell.values import DOWNLOAD, Stream, is_known

_SECRETS = re.compile(r"(^|,)secrets?($|[,./])", re.IGNORECASE)
_STORAGE = re.compile(r"(^|,)(ns|namespaces?|pvc?|persistentvolume\w*|crds?|customresource\w*)($|[,./])", re.IGNORECASE)
_STATUS_PATH = re.compile(r"/(healthz|readyz|livez|version|metrics)(\?verbose)?")
_URL = re.compile(r"\w+://|git@|github\.com/")
_FILES = "-f|--filename=own -k|--kustomize=own -R|--recursive"
_SELECTING = "-l|--selector= --field-selector= -A|--all-namespaces"
_PRINTING = "-o|--output=own --template=maybe-path --no-headers --show-labels --show-managed-fields --sort-by="
_VALUES = (
    "-f|--values=own --set= --set-string= --set-json= --set-literal= --set-file=own --version= --post-renderer=program"
)


def _read_sources(call: Call, sources: list[str]) -> None:
    for source in sources:
        if _URL.match(source):
            call.does(Kind.REMOTE_READ)
        else:
            call.use("tree", *{source, *source.split(",")})


def _manifests(call: Call) -> None:
    _read_sources(call, call.values("--filename", "--kustomize"))
    for form in call.values("--output"):
        name, _, path = form.partition("=")
        if name.endswith("file") or not is_known(name):
            call.use("read", path or form)


def _get(call: Call) -> None:
    call.output = Stream((DOWNLOAD,))
    _manifests(call)
    # Either the first operand is a list of kinds, or each is `kind/name`.
    kinds = [word.partition("/")[0] for at, word in enumerate(call.operands) if not at or "/" in word]
    by_file = call.has("--filename", "--kustomize") and call.has("--output", "--template")
    if by_file or any(_SECRETS.search(kind) or not is_known(kind) for kind in kinds):
        call.does(Kind.SECRET_READ, option=("secret", "secrets"))
    if not all(map(_STATUS_PATH.fullmatch, call.values("--raw"))):
        call.does(Kind.UNKNOWN, "asks for a path of the API that may hold secrets", ("--raw",))


def _change(call: Call) -> None:
    _manifests(call)
    call.use("tree", *(source.rpartition("=")[2] for source in call.values("--from-file")))
    verb, subject = call.context.origin.head[1], call.operands[0] if call.operands else ""
    trial = [given.values for given in call.match.given if given.option.names == ("--dry-run",)]
    if trial and trial[-1] in ((), ("client",), ("server",)):
        call.effect = Kind.REMOTE_READ
    elif verb == "delete" and (call.has("--all") or _STORAGE.search(subject)):
        destroys(call)
    # A change can print the whole object that it was made to.
    prints_secret = (
        call.has("--output", "--template") and verb != "create" and (_SECRETS.search(subject) or not subject)
    )
    if prints_secret or (verb == "create" and subject == "token") or subject == "view-last-applied":
        call.does(Kind.SECRET_READ, option=(subject,))


def _copy(call: Call) -> None:
    source, destination = [*call.operands, "", ""][:2]
    if ":" in destination:
        call.use("tree", source)
    else:
        receive_files(call, destination)


def _version(call: Call) -> None:
    if call.has("--client"):
        call.effect = Kind.MACHINE_READ


def _kustomize(call: Call) -> None:
    _read_sources(call, call.operands or ["."])


def _values(call: Call) -> None:
    _read_sources(call, call.values("--values"))
    call.use("read", *(pair.partition("=")[2] for pairs in call.values("--set-file") for pair in pairs.split(",")))


def _chart(call: Call) -> None:
    """The last operand is a chart: a folder or an archive if there is one, and else a repository's."""
    _values(call)
    for chart in call.operands if call.context.origin.head[1] == "lint" else call.operands[-1:]:
        if call.exists(chart) or chart.startswith((".", "/", "~")) or not is_known(chart):
            call.use("tree", chart)
        elif call.effect is not Kind.REMOTE_WRITE:
            call.does(Kind.REMOTE_READ)


def _release_status(call: Call) -> None:
    if call.has("--output", "--debug"):
        reveals_secrets(call)


command(
    "kubectl|oc",
    shared="-n|--namespace= --context= --cluster= --user= --request-timeout= -v|--v= --kubeconfig=code "
    "--insecure-skip-tls-verify --as=!privilege --as-group=!privilege -h|--help",
)
groups("kubectl", "config auth rollout plugin")
verbs(
    "kubectl get|describe",
    Kind.REMOTE_READ,
    f"{_FILES} {_SELECTING} {_PRINTING} -w|--watch --watch-only -L|--label-columns= --show-kind --show-events "
    "--ignore-not-found --chunk-size= --subresource= --output-watch-events --raw=own",
    then=_get,
    examples={"pods -n a -o wide": "remote-read", "cm,secret -o yaml": "remote-read, secret-read"},
)
verbs(
    "kubectl logs",
    Kind.REMOTE_READ,
    "-f|--follow -p|--previous -c|--container= -l|--selector= --all-containers --all-pods --tail= --since= "
    "--since-time= --timestamps --prefix --limit-bytes= --max-log-requests= --ignore-errors --pod-running-timeout=",
    examples={"-f deploy/web --tail=5": "remote-read"},
)
verbs(
    "kubectl top|events|explain|api-resources|api-versions, kubectl auth can-i|whoami, kubectl rollout status|history",
    Kind.REMOTE_READ,
    f"{_SELECTING} {_PRINTING} --containers --sum --for= --types= -w|--watch --recursive --api-version= --api-group= "
    "--namespaced --verbs= --list -q|--quiet --subresource= --revision= --timeout=",
    then=_manifests,
    examples={"pods": "remote-read"},
)
verbs(
    "kubectl wait",
    Kind.REMOTE_READ,
    f"{_FILES} {_SELECTING} {_PRINTING} --for= --timeout= --all",
    then=_get,
    examples={"--for=condition=ready pod/a": "remote-read"},
)
verbs(
    "kubectl diff",
    Kind.REMOTE_READ,
    f"{_FILES} -l|--selector= --server-side --force-conflicts",
    "",
    then=_manifests,
    examples={"-f a": "remote-read, read a"},
)
verbs("kubectl cluster-info", Kind.REMOTE_READ, "", "", examples={"": "remote-read"})
verbs(
    "kubectl version",
    Kind.REMOTE_READ,
    "--client --short -o|--output=",
    "",
    then=_version,
    examples={"": "remote-read", "--client": "machine-read"},
)
verbs(
    "kubectl config current-context|get-contexts|get-clusters|get-users|view, kubectl plugin list, "
    "kubectl help|options",
    Kind.MACHINE_READ,
    "-o|--output=own --minify --no-headers --raw!secret-read --flatten!secret-read",
    then=_manifests,
    examples={"": "machine-read", "--raw": "machine-read, secret-read"},
)
verbs(
    "kubectl config use-context|use|set-context|rename-context|delete-context",
    None,
    "--current",
    then=cannot_follow("changes which cluster later commands reach"),
    examples={"a": "unknown"},
)
verbs(
    "kubectl apply|create|delete|replace|patch|scale|autoscale|label|annotate|set|expose|run|taint|cordon|uncordon"
    "|drain, kubectl rollout restart|undo|pause|resume",
    Kind.REMOTE_WRITE,
    f"{_FILES} {_SELECTING} {_PRINTING} --dry-run=?own --all --wait --timeout= --grace-period= --now --cascade=? "
    "--force!discard --prune!discard --ignore-not-found --server-side --force-conflicts --field-manager= --validate=? "
    "--overwrite --local --record --save-config -p|--patch= --patch-file=read --type= --replicas= --min= --max= "
    "--image= --port= --target-port= --name= --env= --labels= --restart= --overrides= --command --rm -i|--stdin "
    "-t|--tty -q|--quiet -c|--containers= --from= --from-literal= --from-file=own --from-env-file=read --cert=read "
    "--key=read --to-revision= --ignore-daemonsets --delete-emptydir-data!discard --duration=",
    then=_change,
    examples={"-f a": "remote-write, read a", "-f a --dry-run=client": "remote-read, read a"},
)
verbs(
    "kubectl exec|attach|debug",
    Kind.REMOTE_WRITE,
    "-i|--stdin -t|--tty -c|--container= -q|--quiet --image= --target=",
    examples={"-it web -- ls -l": "remote-write"},
)
verbs(
    "kubectl cp",
    Kind.REMOTE_WRITE,
    "-c|--container= --retries=",
    "own own",
    then=_copy,
    examples={"a web:/a": "remote-write, read a", "web:/a b": "remote-write, write b"},
)
verbs(
    "kubectl port-forward|proxy",
    Kind.PROCESS,
    "--address= -p|--port=",
    examples={"svc/web 8080:80": "process"},
)

command("kustomize", shared="-h|--help")
verbs("kustomize version", Kind.MACHINE_READ, "--short", "", examples={"": "machine-read"})
verbs(
    "kustomize build, kubectl kustomize",
    Kind.RUN_CHECKS,
    "-o|--output=write --enable-helm!remote-read --helm-command=program --enable-alpha-plugins!unknown "
    "--enable-exec!unknown --load-restrictor=!unknown",
    "own?",
    then=_kustomize,
    examples={"docs": "run-checks, read docs/**", "https://example.com/a": "run-checks, remote-read"},
)

command("helm", shared="-n|--namespace= --kube-context= --kubeconfig=code --debug -h|--help")
groups("helm", "repo dependency|dep|dependencies plugin show|inspect")
verbs(
    "helm version|env|help, helm repo list|ls, helm plugin list|ls",
    Kind.MACHINE_READ,
    "--short --template= -o|--output=",
    examples={"": "machine-read"},
)
verbs("helm dependency list|ls", None, "--max-col-width=", "read?", examples={"a": "read a"})
verbs(
    "helm lint|template",
    Kind.RUN_CHECKS,
    f"{_VALUES} --strict --quiet --with-subcharts --kube-version= -a|--api-versions= -s|--show-only= --include-crds "
    "--skip-crds --skip-tests --no-hooks --is-upgrade --create-namespace --name-template= --release-name "
    "--output-dir=write --validate!remote-read --repo=!remote-read --dependency-update!install",
    "own*",
    then=_chart,
    examples={"docs -f a": "run-checks, read docs/**, read a", "repo/chart": "run-checks, remote-read"},
)
verbs(
    "helm show all|chart|values|readme|crds",
    None,
    "--version= --devel --jsonpath= --repo=!remote-read",
    "own",
    then=_chart,
    examples={"docs": "read docs/**", "repo/chart": "remote-read"},
)
verbs(
    "helm list|ls|history|hist|search",
    Kind.REMOTE_READ,
    "-A|--all-namespaces -a|--all -q|--short -d|--date -r|--reverse -f|--filter= -m|--max= -o|--output= --deployed "
    "--failed --pending --uninstalled --no-headers -l --selector= --versions --version= --devel",
    examples={"-A": "remote-read"},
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
    f"{_VALUES} -i|--install --create-namespace --wait --wait-for-jobs --timeout= --atomic --dry-run=? --repo= "
    "--reuse-values --reset-values -g|--generate-name --cleanup-on-fail --no-hooks --skip-crds --force!discard",
    "own*",
    then=_chart,
    examples={"a ./docs --wait": "remote-write, read docs/**"},
)
verbs("helm rollback|test", Kind.REMOTE_WRITE, "--wait --timeout= --logs", examples={"a": "remote-write"})
verbs("helm push", Kind.REMOTE_WRITE, "", "read text", examples={"a oci://example.com": "remote-write, read a"})
verbs(
    "helm uninstall|delete|del|un",
    Kind.REMOTE_WRITE,
    "--wait --timeout= --keep-history --ignore-not-found",
    then=destroys,
    examples={"a": "remote-write, discard"},
)
verbs(
    "helm repo add|update|up|remove|rm, helm dependency update|up|build, helm plugin install|update|uninstall",
    Kind.INSTALL,
    "--force-update --skip-refresh --version=",
    "maybe-path*",
    examples={"": "install"},
)
