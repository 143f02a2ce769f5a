"""Linters and helpers around Terraform, Ansible and Kubernetes."""

from __future__ import annotations

from vannevar.commands.catalog.network._requests import read_marked, read_sources
from vannevar.commands.catalog.shared.checks import fixes, formats, rewrite
from vannevar.commands.catalog.shared.verbs import destroys, groups, verbs
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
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


def _schemas(call: Call) -> None:
    read_sources(call, (source for source in call.values("-schema-location") if source != "default"), "list")


command(
    "tflint",
    Kind.RUN_CHECKS,
    options="-v -f|--format= -c|--config=code --chdir=folder --recursive --filter= --only= --enable-rule= "
    "--disable-rule= --call-module-type= --var-file=list --minimum-failure-severity= --force --[no-]color --fix "
    "--init!install",
    then=fixes("--fix"),
    examples={"tflint --recursive": "run-checks", "tflint --init": "run-checks, install"},
)
command("terragrunt", shared="--working-dir=folder --no-color --non-interactive --log-level=")
groups("terragrunt", "hcl")
verbs(
    "terragrunt hclfmt, terragrunt hcl fmt|format",
    Kind.RUN_CHECKS,
    "--check --diff --file=read --exclude-dir=",
    "",
    then=_format_hcl,
    examples={"--check": "run-checks", "": "run-checks, write ."},
)
verbs("terragrunt apply", Kind.REMOTE_WRITE, "-*", examples={"": "remote-write"})
verbs("terragrunt destroy", Kind.REMOTE_WRITE, "-*", then=destroys, examples={"": "remote-write, discard"})
command("packer", syntax="long")
verbs(
    "packer fmt",
    Kind.RUN_CHECKS,
    "-check -recursive",
    "read*",
    then=formats("-check"),
    examples={"-check a": "run-checks, read a"},
)
command(
    "ansible-lint",
    Kind.RUN_CHECKS,
    options="-qv -s|--strict -f|--format= --profile= -t|--tags= -x|--skip-list= -w|--warn-list= --exclude= --nocolor "
    "--offline --show-relpath -c|--config-file=code -L|--list-rules --fix=?",
    operands="target*",
    then=fixes("--fix"),
    examples={"ansible-lint src": "run-checks, read src"},
)
command(
    "ansible-playbook",
    options="-v --syntax-check -C|--check -D|--diff -i|--inventory=own -l|--limit= -t|--tags= --skip-tags= "
    "-e|--extra-vars=own -b|--become!privilege",
    operands="code*",
    then=_playbook,
    examples={
        "ansible-playbook --syntax-check a": "run-checks, read a",
        "ansible-playbook -C a": "remote-write, read a",
    },
)
command(
    "cfn-lint",
    Kind.RUN_CHECKS,
    options="-t|--template=target -f|--format= -i|--ignore-checks= -r|--regions=",
    operands="target*",
    examples={"cfn-lint a": "run-checks, read a"},
)
command(
    "kubeconform",
    Kind.RUN_CHECKS,
    options="-strict -summary -verbose -exit-on-error -ignore-missing-schemas -ignore-filename-pattern= -skip= "
    "-reject= -kubernetes-version= -output= -n= -cache=write -schema-location=own",
    operands="read*",
    syntax="long",
    then=_schemas,
    examples={"kubeconform -strict -schema-location default a": "run-checks, read a"},
)
command("kind|minikube|colima", shared="--name= --profile=")
groups("kind", "get")
verbs("kind version|status|list, kind get clusters|nodes", Kind.MACHINE_READ, "", "", examples={"": "machine-read"})
verbs("kind start|stop|create", Kind.PROCESS, examples={"": "process"})
verbs("kind delete", Kind.PROCESS, "--all -f|--force", then=destroys, examples={"": "process, discard"})
