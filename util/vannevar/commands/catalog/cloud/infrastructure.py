"""Linters and helpers around Terraform, Ansible and Kubernetes."""

from __future__ import annotations

from vannevar.commands.catalog.shared.checks import fixes, formats, rewrite
from vannevar.commands.catalog.shared.handlers import destroys
from vannevar.commands.catalog.shared.requests import read_marked, read_sources
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.model.effects import Kind
from vannevar.shell.values import is_known


def _format_hcl(call: Call) -> None:
    if not call.has("--check"):
        rewrite(call, call.values("--file"))


def _playbook(call: Call) -> None:
    call.effect = Kind.RUN_CHECKS if call.has("--syntax-check") else Kind.REMOTE_WRITE
    call.use("code", *(source for source in call.values("-i") if "," not in source))
    if any("{{" in text or not is_known(text) for text in call.values("-e")):
        call.unknown("has a variable whose template may run a program")
    read_marked(call, call.values("-e"))


def _lint_playbooks(call: Call) -> None:
    fixes("--fix")(call)
    requirements = ("requirements.yml", "roles/requirements.yml", "collections/requirements.yml")
    if not call.has("--offline") and any(map(call.exists, requirements)):
        call.does(Kind.INSTALL, "installs the roles and collections that the project requires")


def _schemas(call: Call) -> None:
    read_sources(call, (source for source in call.values("-schema-location") if source != "default"), "list")


command(
    "tflint",
    Kind.RUN_CHECKS,
    flags="-v -f|--format= --recursive --filter= --only= --enable-rule= --disable-rule= --call-module-type= "
    "--minimum-failure-severity= --force --[no-]color --fix",
    options={
        "-c|--config": "code",
        "--chdir": "folder",
        "--var-file": "list",
        "--init": "adds install",
    },
    help="--help --version",
    then=fixes("--fix"),
    examples={"tflint --recursive": "run-checks", "tflint --init": "run-checks, install"},
)
command(
    "terragrunt",
    shared=OptionList(
        flags="--no-color --non-interactive --log-level=",
        options={"--working-dir": "folder"},
    ),
    help="--help --version",
)
command("terragrunt hcl")
command(
    "terragrunt hclfmt, terragrunt hcl fmt|format",
    Kind.RUN_CHECKS,
    flags="--check --diff --exclude-dir=",
    options={"--file": "read"},
    then=_format_hcl,
    examples={"terragrunt hclfmt --check": "run-checks", "terragrunt hclfmt": "run-checks, write ."},
)
command("terragrunt apply", Kind.REMOTE_WRITE, flags="-*", operands="text*")
command(
    "terragrunt destroy",
    Kind.REMOTE_WRITE,
    flags="-*",
    operands="text*",
    then=destroys,
    examples={"terragrunt destroy": "remote-write, discard"},
)
command("packer", syntax="long", help="--help --version", subcommand_help="--help")
command(
    "packer fmt",
    Kind.RUN_CHECKS,
    flags="-check -recursive",
    operands="read*",
    then=formats("-check"),
    examples={"packer fmt -check a": "run-checks, read a"},
)
command(
    "ansible-lint",
    Kind.RUN_CHECKS,
    flags="-qv -s|--strict -f|--format= --profile= -t|--tags= -x|--skip-list= -w|--warn-list= --exclude= --nocolor "
    "--offline --show-relpath -L|--list-rules --fix=?",
    options={"-c|--config-file": "code"},
    operands="target*",
    help="--help --version",
    then=_lint_playbooks,
    examples={"ansible-lint src": "run-checks, read src"},
)
command(
    "ansible-playbook",
    flags="-v --syntax-check -C|--check -D|--diff -l|--limit= -t|--tags= --skip-tags=",
    options={
        "-i|--inventory": "own",
        "-e|--extra-vars": "own",
        "-b|--become": "adds privilege",
    },
    operands="code*",
    help="--help --version",
    then=_playbook,
    examples={
        "ansible-playbook --syntax-check a": "run-checks, read a",
        "ansible-playbook -C a": "remote-write, read a",
    },
)
command(
    "cfn-lint",
    Kind.RUN_CHECKS,
    flags="-f|--format= -i|--ignore-checks= -r|--regions=",
    options={"-t|--template": "target"},
    operands="target*",
    help="--help --version",
    examples={"cfn-lint a": "run-checks, read a"},
)
command(
    "kubeconform",
    Kind.RUN_CHECKS,
    flags="-strict -summary -verbose -exit-on-error -ignore-missing-schemas -ignore-filename-pattern= -skip= "
    "-reject= -kubernetes-version= -output= -n=",
    options={
        "-cache": "write",
        "-schema-location": "own",
    },
    operands="read*",
    syntax="long",
    help="--help --version",
    then=_schemas,
    examples={"kubeconform -strict -schema-location default a": "run-checks, read a"},
)
command(
    "kind|minikube|colima",
    shared=OptionList(flags="--name= --profile="),
    help="--help --version",
    subcommand_help="--help",
)
command("kind get")
command("kind version|status|list, kind get clusters|nodes", Kind.MACHINE_READ)
command("kind start|stop|create", Kind.PROCESS, operands="text*")
command(
    "kind delete",
    Kind.PROCESS,
    flags="--all -f|--force",
    operands="text*",
    then=destroys,
    examples={"kind delete": "process, discard"},
)
