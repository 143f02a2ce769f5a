"""kubectl and Kustomize."""

from __future__ import annotations

import re

from vannevar.commands.catalog.cloud.kubernetes_names import only_lists, printed_names
from vannevar.commands.catalog.shared.entering import enter, is_working_file
from vannevar.commands.catalog.shared.handlers import cannot_follow, destroys, receive_files
from vannevar.commands.catalog.shared.requests import read_sources
from vannevar.commands.catalog.shared.secret_words import following, of_inner_command
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.matcher import Match
from vannevar.commands.engine.notation import OptionList, command
from vannevar.model.effects import Effect, Kind
from vannevar.shell.values import DOWNLOAD, Stream, is_known

_SECRETS = re.compile(r"secrets?($|\.)", re.IGNORECASE)
_STORAGE = re.compile(r"(^|,)(ns|namespaces?|pvc?|persistentvolume\w*|crds?|customresource\w*)($|[,./])", re.IGNORECASE)
# Any other kind, a custom one included, may hold a pod's template.
_HOLDS_NO_PODS = re.compile(
    r"""(no|node|ns|namespace|svc|service|ep|endpoint(slice)?|ing|ingress(class)?|ev|event|cm|configmap|sa|serviceaccount
    |pvc?|persistentvolume(claim)?|sc|storageclass|hpa|pdb|netpol|networkpolic(y|ie)|(cluster)?role(binding)?|crd|quota
    |resourcequota|limitrange|lease|certificate|(cluster)?issuer|gateway|httproute)(e?s)?""",
    re.VERBOSE | re.IGNORECASE,
)
# A field that holds the variables, or is one of those on the way to them. An annotation repeats the whole manifest.
_LEADS_TO_VARIABLES = re.compile(
    r"""env|annotations|\.\.|\.\*|\[['"]|[{:=]\s*[.@$]?\s*([},]|$)
    |(items|metadata|spec|emplate|ontainers|data)(\[[^\]]*\])?(?![\w\[]|\.\w)""",
    re.VERBOSE,
)
_STATUS_PATH = re.compile(r"/(healthz|readyz|livez|version|metrics)(\?verbose)?")
_ADDRESS = re.compile(r".*://|git@|(github|gitlab)\.com/")
_FILES = OptionList(
    flags="-R|--recursive",
    options={
        "-f|--filename": "own",
        "-k|--kustomize": "own",
    },
)
_SELECTING = "-l|--selector= --field-selector= -A|--all-namespaces"
_PRINTING = OptionList(
    flags="--no-headers --show-labels --show-managed-fields --sort-by= --allow-missing-template-keys --chunk-size=",
    options={
        "-o|--output": "own",
        "--template": "maybe-path",
    },
)
# A kubeconfig's `users` hold tokens and passwords, of which `config view` hides only some.
_SETTING_OF_NO_USER = re.compile(
    r"""jsonpath=['"]?\{ ?(\.\.namespace|\.(current-context|contexts|clusters)[\w.*\[\]-]*) ?\}(\{"\\n"\})?['"]?"""
)


def _login_password(match: Match) -> list[str]:
    """That of `oc login`. Elsewhere -p is a patch or a port."""
    return list(following("-p")(match)) if match.operands[:1] == ["login"] else []


def _manifests(call: Call) -> None:
    read_sources(call, (source for value in call.values("--filename") for source in value.split(",")))
    read_sources(call, call.values("--kustomize"))
    for form in call.values("--output"):
        name, _, path = form.partition("=")
        if name.endswith("file") or not is_known(name):
            call.use("read", path or form)


def _kinds(objects: list[str]) -> list[str]:
    """Either the first word is a list of kinds, or each is `kind/name`."""
    lists = (word.partition("/")[0] for at, word in enumerate(objects) if not at or "/" in word)
    return [kind for names in lists for kind in names.split(",")]


def _may_print_secret(call: Call, objects: list[str]) -> bool:
    """Whether these words, or the manifests given in their place, may name a Secret."""
    by_file = call.has("--filename", "--kustomize") and call.has("--output", "--template")
    return by_file or any(_SECRETS.match(kind) or not is_known(kind) for kind in _kinds(objects))


def _is_summary(form: str) -> bool:
    """Whether this value of --output leaves out the variables of a pod."""
    name, _, fields = form.partition("=")
    if name in ("jsonpath", "jsonpath-as-json", "custom-columns") and is_known(fields):
        return not _LEADS_TO_VARIABLES.search(re.sub(r"\{ *range [^}]*?items\[\*\] *\}", "", fields))
    return form in ("name", "wide")


def _note_variables(call: Call, objects: list[str]) -> None:
    """A workload's manifest spells out the values of its environment, as `docker inspect` does."""
    verb = call.origin.head[-1]
    is_detailed = verb == "describe" or (verb == "history" and call.has("--revision")) or call.has("--template")
    kinds = _kinds(objects)
    may_hold_pods = not kinds or not all(map(_HOLDS_NO_PODS.fullmatch, kinds))
    if may_hold_pods and (is_detailed or not all(map(_is_summary, call.values("--output")))):
        causes = (verb,) if verb in ("get", "describe") else ("--output", "-o", "--template", "--revision")
        call.does(Kind.SECRET_READ, "prints the environment of containers", causes)


def _get(call: Call) -> None:
    call.output = printed_names(call) or Stream((DOWNLOAD,))
    _manifests(call)
    if _may_print_secret(call, call.operands) and not only_lists(call):
        call.does(Kind.SECRET_READ, option=("secret", "secrets"))
    else:
        _note_variables(call, call.operands)
    if not all(map(_STATUS_PATH.fullmatch, call.values("--raw"))):
        call.does(Kind.UNKNOWN, "asks for a path of the API that may hold secrets", ("--raw",))


def _change(call: Call) -> None:
    _manifests(call)
    call.use("tree", *(source.rpartition("=")[2] for source in call.values("--from-file")))
    verb, subject = call.origin.head[1], call.operands[0] if call.operands else ""
    trial = [given.values for given in call.match.given if given.option.names == ("--dry-run",)]
    if trial and trial[-1] in ((), ("client",), ("server",)):
        call.effect = Kind.REMOTE_READ
    elif verb == "delete" and _STORAGE.search(subject):
        destroys(call, by=(subject.partition("/")[0],))
    elif verb == "delete" and call.has("--all"):
        destroys(call, by=("--all",))
    elif addresses := list(filter(_ADDRESS.match, call.values("--filename", "--kustomize"))):
        detail = "applies manifests from an address"
        call.record(Effect(Kind.REMOTE_WRITE, call.origin, detail, option=tuple(addresses), must_be_spelled=True))
    elif verb != "delete" and "-" in call.values("--filename") and any(DOWNLOAD in text for text in call.stdin.values):
        call.record(Effect(Kind.REMOTE_WRITE, call.origin, "applies downloaded manifests", beyond_patterns=True))
    # A change can print the whole object that it was made to.
    objects = call.operands[1:] if verb == "set" else call.operands
    prints_secret = verb != "create" and call.has("--output", "--template") and _may_print_secret(call, objects)
    is_token = verb == "create" and subject == "token"
    if prints_secret or is_token or subject == "view-last-applied" or (verb == "apply" and not is_known(subject)):
        call.does(Kind.SECRET_READ, option=(subject,))
    elif verb == "set" and call.has("--list"):
        call.does(Kind.SECRET_READ, "prints the environment of containers", ("--list",))
    elif verb not in ("create", "run", "expose"):  # these print only what they were given
        _note_variables(call, objects)


def _view_settings(call: Call) -> None:
    _manifests(call)
    if not _SETTING_OF_NO_USER.fullmatch(call.value("--output") or "") or call.has("--template"):
        call.does(Kind.SECRET_READ, "prints the credentials that it does not know to hide", ("view",))


def _copy(call: Call) -> None:
    source, destination = [*call.operands, "", ""][:2]
    if ":" in destination:
        call.use("tree", source)
        target, _, path = destination.partition(":")
        if is_working_file(path) and ":" not in source and "/" not in target and (pod := _pod(call, target)):
            call.record(Effect(Kind.REMOTE_WRITE, call.origin, "copies files into a pod", container=pod))
            call.effect = None
    else:
        receive_files(call, destination)


def _execute(call: Call) -> None:
    targets, argv = call.around_dashes()
    if call.origin.head[-1] == "exec" and len(targets) == 1 and (pod := _pod(call, targets[0])):
        enter(call, pod, tuple(argv))


def _pod(call: Call, target: str) -> str:
    """Its name in `allowContainers`; none if anything but the context chooses the cluster."""
    namespace, context = call.value("--namespace"), call.value("--context")
    name = "pod:" + (f"{namespace}/" if namespace else "") + target.removeprefix("pod/")
    name += f"@{context}" if context else ""
    is_plain = not call.match.unlisted and not call.has("--kubeconfig", "--cluster", "--user")
    return name if is_plain and is_known(name) else ""


def _version(call: Call) -> None:
    if call.has("--client"):
        call.effect = Kind.MACHINE_READ


def _kustomize(call: Call) -> None:
    read_sources(call, call.operands or ["."])


command(
    "kubectl|oc",
    shared=OptionList(
        flags="-n|--namespace= --context= --cluster= --user= --request-timeout= -v|--v= --insecure-skip-tls-verify "
        "--disable-compression --warnings-as-errors -h|--help",
        options={
            "--kubeconfig": "code",
            "--as": "text, adds privilege",
            "--as-group": "text, adds privilege",
        },
    ),
    help="--help --version -h",
    subcommand_help="--help -h",
    secrets=[_login_password],
)
command("kubectl config, kubectl auth, kubectl rollout, kubectl plugin")
command(
    "kubectl get|describe",
    Kind.REMOTE_READ,
    include=[_FILES, _PRINTING],
    flags=f"{_SELECTING} -w|--watch --watch-only -L|--label-columns= --show-kind --show-events --ignore-not-found "
    "--server-print --subresource= --output-watch-events",
    options={"--raw": "own"},
    operands="text*",
    then=_get,
    examples={
        "kubectl get svc -n a -o yaml": "remote-read",
        "kubectl get cm,secret -o yaml": "remote-read, secret-read",
    },
)
command(
    "kubectl logs",
    Kind.REMOTE_READ,
    flags="-f|--follow -p|--previous -c|--container= -l|--selector= --all-containers --all-pods --tail= --since= "
    "--since-time= --timestamps --prefix --limit-bytes= --max-log-requests= --ignore-errors --pod-running-timeout=",
    operands="text*",
)
command(
    "kubectl top|events|explain|api-resources|api-versions, kubectl auth can-i|whoami",
    Kind.REMOTE_READ,
    include=[_PRINTING],
    flags=f"{_SELECTING} --containers --sum --for= --types= -w|--watch --recursive --api-version= --api-group= "
    "--namespaced --verbs= --list -q|--quiet --subresource= --cached --categories= --show-capacity "
    "--use-protocol-buffers",
    operands="text*",
    then=_manifests,
    examples={"kubectl top pods": "remote-read"},
)
command(
    "kubectl wait, kubectl rollout status|history",
    Kind.REMOTE_READ,
    include=[_FILES, _PRINTING],
    flags=f"{_SELECTING} --for= --timeout= --all --revision= -w|--watch",
    operands="text*",
    then=_get,
    examples={"kubectl wait --for=condition=ready pod/a": "remote-read"},
)
command(
    "kubectl diff",
    Kind.REMOTE_READ,
    include=[_FILES],
    flags="-l|--selector= --server-side --force-conflicts --field-manager= --prune --concurrency=",
    then=_manifests,
    examples={"kubectl diff -f a": "remote-read, read a"},
)
command("kubectl cluster-info", Kind.REMOTE_READ)
command(
    "kubectl version",
    Kind.REMOTE_READ,
    flags="--client --short -o|--output=",
    then=_version,
    examples={"kubectl version": "remote-read", "kubectl version --client": "machine-read"},
)
command(
    "kubectl config current-context|get-contexts|get-clusters|get-users, kubectl plugin list, "
    "kubectl help|options|completion",
    Kind.MACHINE_READ,
    flags="-o|--output= --no-headers --name-only",
    operands="text*",
)
command(
    "kubectl config view",
    Kind.MACHINE_READ,
    include=[_PRINTING],
    flags="--minify --merge",
    options={
        "--raw": "adds secret-read",
        "--flatten": "adds secret-read",
    },
    then=_view_settings,
    examples={
        "kubectl config view --minify -o 'jsonpath={..namespace}'": "machine-read",
        "kubectl config view": "machine-read, secret-read",
    },
)
command(
    "kubectl config use-context|use|set-context|rename-context|delete-context",
    flags="--current",
    operands="text*",
    then=cannot_follow("changes which cluster later commands reach"),
    examples={"kubectl config use-context a": "unknown"},
)
command(
    "kubectl apply|create|delete|replace|patch|scale|autoscale|label|annotate|set|expose|run|taint|cordon|uncordon|"
    "drain, kubectl rollout restart|undo|pause|resume",
    Kind.REMOTE_WRITE,
    include=[_FILES, _PRINTING],
    flags=f"{_SELECTING} --all --wait --timeout= --grace-period= --now --cascade=? --ignore-not-found --server-side "
    "--force-conflicts --field-manager= --validate=? --overwrite --local --record --save-config -p|--patch= --type= "
    "--replicas= --min= --max= --image= --port= --target-port= --name= --env= --labels= --restart= --overrides= "
    "--command --list --rm -i|--stdin -t|--tty -q|--quiet -c|--containers= --from= --to-revision= --ignore-daemonsets "
    "--duration= --subresource= --current-replicas= --resource-version= --protocol= --annotations= "
    "--image-pull-policy= --attach --schedule= --verb= --resource= --role= --clusterrole= --serviceaccount=",
    options={
        "--dry-run": "own?",
        "--force": "adds discard",
        "--prune": "adds discard",
        "--patch-file": "read",
        "--from-file": "own",
        "--from-env-file": "read",
        "--cert": "read",
        "--key": "read",
        "--delete-emptydir-data": "adds discard",
        "--privileged": "adds privilege",
        "--from-literal": "secret",
    },
    operands="text*",
    then=_change,
    examples={
        "kubectl apply -f a": "remote-write, read a",
        "kubectl apply -f a --dry-run=client": "remote-read, read a",
    },
)
command(
    "kubectl exec|attach|debug",
    Kind.REMOTE_WRITE,
    flags="-i|--stdin -t|--tty -c|--container= -q|--quiet --image= --target= --pod-running-timeout=",
    operands="text*",
    then=_execute,
    secrets=[of_inner_command],
    examples={"kubectl exec web -- ls": "remote-write"},
)
command(
    "kubectl cp",
    Kind.REMOTE_WRITE,
    flags="-c|--container= --retries=",
    operands="own own",
    then=_copy,
    examples={"kubectl cp a web:/a": "remote-write, read a", "kubectl cp web:/a b": "remote-write, write b"},
)
command(
    "kubectl port-forward|proxy",
    Kind.PROCESS,
    flags="--address= -p|--port= --pod-running-timeout=",
    operands="text*",
)

command("kustomize", shared=OptionList(flags="-h|--help"), help="--help --version -h", subcommand_help="--help -h")
command("kustomize version", Kind.MACHINE_READ, flags="--short")
command(
    "kustomize build, kubectl kustomize",
    Kind.RUN_CHECKS,
    options={
        "-o|--output": "write",
        "--enable-helm": "adds remote-read",
        "--helm-command": "program",
        "--enable-alpha-plugins": "adds unknown",
        "--enable-exec": "adds unknown",
        "--load-restrictor": "text, adds unknown",
    },
    operands="own?",
    then=_kustomize,
    examples={
        "kustomize build docs": "run-checks, read docs/**",
        "kustomize build https://example.com/a": "run-checks, remote-read",
    },
)
