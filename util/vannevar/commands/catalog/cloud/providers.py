"""aws, gcloud and az. They have thousands of subcommands, so each is judged by its verb."""

from __future__ import annotations

import re
from itertools import takewhile

from vannevar.commands.catalog.shared.handlers import receive_files
from vannevar.commands.catalog.shared.secret_words import following
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.commands.urls import names_secret
from vannevar.model.effects import Kind
from vannevar.shell.values import DOWNLOAD, Stream, is_known, may_be_option, shown

_AWS_READS = re.compile(r"(describe|list|get|batch-get|head|lookup|search|filter)(-.+)?|ls|scan|query|tail|wait|help")
_AWS_SECRETS = re.compile(
    r"""\S+\ (get|batch-get|export)-\S*(secret|password|token|credential|login|key|parameter|auth|access-details).*
    |\S+\ (describe|list)-\S*(credentials|api-keys)|cognito-idp\ (describe|get)-identity-provider.*
    |ec2\ get-launch-template-data|autoscaling\ describe-launch-configurations|batch\ describe-job-definitions
    |apprunner\ describe-service|elasticbeanstalk\ describe-configuration-settings
    |sts\ assume-.*|kms\ decrypt|iam\ create-access-key|configure\ (get|export-credentials)|s3\ presign
    |lambda\ (get-function(-configuration)?|list-(functions|versions-by-function))|ecs\ describe-task-definition
    |cognito-idp\ describe-user-pool-client|codebuild\ batch-get-.*|amplify\ (get|list)-(app|branch).*
    |ec2\ describe-(instance-attribute|launch-template-versions|vpn-connections)|glue\ get-connections?""",
    re.VERBOSE,
)
_AWS_GLOBAL = OptionList(
    flags="--profile= --region= --output= --query= --color= --no-cli-pager --no-paginate --no-sign-request "
    "--no-verify-ssl --cli-read-timeout= --cli-connect-timeout=",
    options={
        "--endpoint-url": "text, adds unknown",
        "--debug": "adds secret-read",
    },
)
_READING_VERB = re.compile(r"(list|show|describe)(-.+)?|get-iam-policy|get-value|ls|read|tail|search|exists|wait")
_CHANGING_VERB = re.compile(
    r"""(create|delete|update|set|unset|add|remove|deploy|start|stop|restart|reset|resize|run|submit|execute|call|ssh|scp
    |cp|mv|rm|rsync|import|export|enable|disable|patch|apply|cancel|destroy|undelete|attach|detach|publish|pull|ack
    |suspend|resume|pause|promote|restore|rollback|replace|move|clone|copy|purge|write|connect|login|revoke|activate
    |build|up
    |install|upgrade|failover|drain|migrate|trigger|invoke|access|print|get|sign|abandon|recreate|simulate)(-.+)?""",
    re.VERBOSE,
)
_SECRET_WORD = re.compile(
    r"secret|password|credential|token|(^|-)keys?($|-)|connection-string|appsettings|publishing|^(access|auth)$|(^|-)sas$"
)
_DESTROYS = re.compile(r"(delete|terminate|purge|destroy)(-.+)?|rb|rm")
_STEERING = (
    "--endpoint-url",
    "--flags-file",
    "--ca-bundle",
    "--access-token-file",
    "--cli-input-json",
    "--cli-input-yaml",
)
_REVEALING = (
    "--debug",
    "--log-http",
    "--with-decryption",
    "--include-value",
    "--include-values",
    "--expand-keys",
    "--show-log",
)
_NAMING_OPTION = re.compile(r"--([\w-]+-)?(names?|id|arn|prefix|path|key|query)")
_FILE_OPTION = re.compile(r"--([\w-]*-)?(file|destination|dir|directory)(=|$)")


def _check_options(call: Call, words: list[str]) -> None:
    """These programs take any unambiguous start of an option's name."""
    for name in (word.partition("=")[0] for word in words if re.match("--[^=]", word)):
        if not is_known(name) or any(option.startswith(name) for option in _STEERING):
            call.does(Kind.UNKNOWN, f"has {shown(name)}, whose effect cannot be followed", (name,))
        elif name not in ("--include", "--expand", "--show") and any(option.startswith(name) for option in _REVEALING):
            call.does(Kind.SECRET_READ, option=(name,))
    for word in filter(may_be_option, _unlabelled(words)):
        call.unknown("has an argument that may be an option", word)
    for word in words:
        if file := re.search(r"(?:^|=)(?:fileb?://|@)(.+)", word):
            call.use("read", file[1])


def _judge(call: Call, verb: str, is_read: bool, is_secret: bool, arguments: list[str]) -> None:
    call.output = Stream((DOWNLOAD,))
    call.effect = Kind.REMOTE_READ if is_read else Kind.REMOTE_WRITE
    _check_options(call, arguments)
    if is_secret:
        call.does(Kind.SECRET_READ, option=(verb,))
    if _DESTROYS.fullmatch(verb):
        call.does(Kind.DISCARD, "destroys what may be saved nowhere else", (verb,))
    if not is_read or any(map(_FILE_OPTION.match, arguments)):
        call.guess_paths(arguments)


def _aws(call: Call) -> None:
    name, arguments = " ".join(call.operands[:2]), call.operands[2:]
    service, _, operation = name.partition(" ")
    if name in ("", "help"):
        call.effect = Kind.MACHINE_READ
    elif not re.fullmatch(r"\w[\w-]* \w[\w-]*", name):  # alone, `configure` and `login` store credentials
        call.unknown("has no plain service and operation", name)
    elif operation == "help" or arguments == ["help"] or name in ("configure list", "configure list-profiles"):
        call.effect = Kind.MACHINE_READ
    elif service == "s3" and operation in ("cp", "sync"):
        _copy_objects(call, operation, arguments)
    else:
        _judge(call, operation, bool(_AWS_READS.fullmatch(operation)), bool(_AWS_SECRETS.fullmatch(name)), arguments)
        if operation.startswith("get-"):  # those that fetch a body save it in a file that any word may name
            unnamed = (
                word for before, word in zip(["", *arguments], arguments) if not _NAMING_OPTION.fullmatch(before)
            )
            call.guess_paths(unnamed, [Kind.REPLACE])
            if service == "s3api":
                call.use("write", *_unlabelled(arguments))


def _unlabelled(arguments: list[str]) -> list[str]:
    pairs = zip(["", *arguments], arguments)
    return [word for before, word in pairs if not word.startswith("--") and not re.fullmatch("--[^=]+", before)]


def _copy_objects(call: Call, operation: str, arguments: list[str]) -> None:
    flags = ("--recursive", "--delete", "--dryrun", "--quiet", "--no-progress", "--only-show-errors")
    paths = _unlabelled([word for word in arguments if word not in flags])
    if len(paths) != 2:
        call.unknown("has operands that are not understood")
        paths = ["s3://", "s3://"]
    source, destination = paths
    is_upload = destination.startswith("s3://")
    _check_options(call, arguments)
    call.effect = Kind.REMOTE_WRITE if is_upload else Kind.REMOTE_READ
    call.output = Stream((DOWNLOAD,))
    if not source.startswith("s3://"):
        call.use("tree", source)
    elif names_secret(source):
        call.does(Kind.SECRET_READ, "fetches what may be a secret")
    if any(len(word) > 2 and "--delete".startswith(word) for word in arguments):
        call.does(Kind.DISCARD, "deletes what the source lacks", ("--delete",))
    if is_upload or destination == "-":
        return
    if operation == "sync" or any(word.startswith("--rec") for word in arguments):
        receive_files(call, destination)
    else:
        is_folder = call.is_folder(destination) or destination.endswith("/")
        call.use("replace", f"{destination}/{source.rpartition('/')[2]}" if is_folder else destination)


def _by_verb(call: Call) -> None:
    path = list(takewhile(lambda word: not word.startswith("-"), call.operands))
    # Names may follow the verb, and the first word is a group even where it reads like one: `gcloud run`.
    start = 2 if path[:1] in (["alpha"], ["beta"]) else 1
    verbs_at = (at for at in range(start, len(path)) if _is_verb(path[at]))
    path = path[: next(verbs_at, len(path)) + 1]
    verb = path[-1] if path else "version"
    if not is_known("".join(path)):
        call.unknown("has a subcommand", "".join(path))
    elif path in ([], ["version"], ["info"], ["config", "list"], ["auth", "list"], ["account", "show"]):
        is_probing = any(word.startswith("--run") for word in call.operands)  # --run-diagnostics
        call.effect = Kind.REMOTE_READ if is_probing else Kind.MACHINE_READ
        _check_options(call, call.operands)
    else:
        is_secret = any(map(_SECRET_WORD.search, path))
        _judge(call, verb, bool(_READING_VERB.fullmatch(verb)), is_secret, call.operands[len(path) :])


def _is_verb(word: str) -> bool:
    return bool(_READING_VERB.fullmatch(word) or _CHANGING_VERB.fullmatch(word))


command(
    "aws",
    include=[_AWS_GLOBAL],
    operands="own*",
    options_first=True,
    help="--help --version",
    then=_aws,
    secrets=[following(r"(.*\.)?aws_(secret_access_key|session_token)|--secret-string|--value")],
    examples={
        "aws --region a ec2 describe-instances --output json": "remote-read",
        "aws logs tail /aws/lambda/a": "remote-read",
        "aws secretsmanager get-secret-value --secret-id a": "remote-read, secret-read",
        "aws s3api get-object --bucket a --key b c": "remote-read, write c",
        "aws s3 cp a s3://b": "remote-write, read a",
        "aws s3 cp s3://b/a docs": "remote-read, replace docs/a",
        "aws ec2 terminate-instances": "remote-write, discard",
        "aws iam create-role --policy file://a": "remote-write, read a",
    },
)
command(
    "gcloud",
    flags="--project= --account= --format= --configuration= --verbosity= -q|--quiet",
    operands="own*",
    options_first=True,
    help="--help --version -h",
    then=_by_verb,
    examples={
        "gcloud run services describe a --region b": "remote-read",
        "gcloud compute instances stop list": "remote-write",
        "gcloud auth print-access-token": "remote-write, secret-read",
        "gcloud config list": "machine-read",
    },
)
command(
    "az",
    operands="own*",
    options_first=True,
    help="--help --version -h",
    then=_by_verb,
    secrets=[following("-p|--value|--account-key|--connection-string")],
    examples={
        "az vm list -o table": "remote-read",
        "az keyvault secret show -n a": "remote-read, secret-read",
        "az group delete -n a": "remote-write, discard",
    },
)
