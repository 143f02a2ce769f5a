"""Terraform and OpenTofu."""

from __future__ import annotations

from vannevar.commands.catalog.shared.handlers import destroys, reveals_secrets
from vannevar.commands.engine.call import TREE, Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.model.effects import Kind

_PLANNING = OptionList(
    flags="-var= -target= -replace= -input=? -lock=? -lock-timeout= -refresh=? -refresh-only -parallelism= "
    "-compact-warnings -json",
    options={"-var-file": "list"},
)


def _format(call: Call) -> None:
    targets = call.operands or ["."]
    writes = [given.values for given in call.match.given if given.option.names == ("-write",)]
    only_reads = call.has("-check") or writes[-1:] == [("false",)]
    call.use("read" if only_reads else "edit", *targets)
    if call.has("-diff") or set(call.values("-list")) - {
        "true"
    }:  # without the list, it prints each whole file  # it prints lines of the variable files too
        variables = TREE._replace(names=("*.tfvars",), max_depth=None if call.has("-recursive") else 1)
        call.read(*filter(call.is_folder, targets), selection=variables)


def _plan(call: Call) -> None:
    call.does(Kind.RUN_PROJECT, "runs the configuration's providers and external programs")


def _output(call: Call) -> None:
    # Only the plain list of all outputs hides the sensitive ones.
    if call.operands or call.has("-json", "-raw", "-show-sensitive"):
        reveals_secrets(call, by=call.operands or ("-json", "-raw", "-show-sensitive"))


command(
    "terraform|tofu",
    flags="-version -v",
    options={"-chdir": "folder"},
    shared=OptionList(flags="-no-color -help -h"),
    syntax="long",
    help="--help --version -h -help -v -version",
    subcommand_help="--help -h",
)
command("terraform state, terraform workspace")
command("terraform version", Kind.MACHINE_READ, flags="-json")
command(
    "terraform fmt",
    Kind.RUN_CHECKS,
    flags="-check -diff -recursive -list=? -write=?",
    operands="own*",
    then=_format,
    examples={
        "terraform fmt -check a": "run-checks, read a",
        "terraform fmt -write=false a": "run-checks, read a",
        "terraform fmt a": "run-checks, read a, write a",
    },
)
command(
    "terraform validate",
    Kind.RUN_CHECKS,
    flags="-json -no-tests -compact-warnings",
    options={"-test-directory": "list"},
)
command("terraform workspace show", Kind.MACHINE_READ)
command(
    "terraform init|get",
    Kind.INSTALL,
    flags="-upgrade -update -backend=? -backend-config= -input=? -reconfigure -lockfile= -lock=? -lock-timeout= "
    "-get=? -json",
    options={
        "-migrate-state": "adds remote-write",
        "-force-copy": "adds discard",
    },
)
command(
    "terraform plan",
    Kind.REMOTE_READ,
    include=[_PLANNING],
    flags="-destroy -detailed-exitcode",
    options={
        "-out": "write",
        "-generate-config-out": "write",
    },
    then=_plan,
    examples={"terraform plan -out a": "remote-read, run-project, write a"},
)
command("terraform providers|graph|modules, terraform workspace list", Kind.REMOTE_READ, flags="-json -draw-cycles")
command("terraform providers schema", Kind.REMOTE_READ, flags="-json")
command("terraform providers lock", Kind.INSTALL, flags="-platform=", operands="text*")
command(
    "terraform state list",
    Kind.REMOTE_READ,
    flags="-id=",
    options={"-state": "read"},
    operands="text*",
)
command(
    "terraform output",
    Kind.REMOTE_READ,
    flags="-json -raw -show-sensitive",
    options={"-state": "read"},
    operands="text*",
    then=_output,
    examples={"terraform output": "remote-read", "terraform output -raw password": "remote-read, secret-read"},
)
command(
    "terraform show, terraform state show|pull",
    Kind.REMOTE_READ,
    flags="-json",
    options={"-state": "read"},
    operands="maybe-path*",
    then=reveals_secrets,
    examples={"terraform show": "remote-read, secret-read"},
)
command(
    "terraform apply|refresh|import|taint|untaint|test|force-unlock, terraform state mv, "
    "terraform workspace new|select",
    Kind.REMOTE_WRITE,
    include=[_PLANNING],
    flags="-auto-approve -force -filter= -verbose -or-create -allow-missing",
    options={
        "-destroy": "adds discard",
        "-junit-xml": "write",
    },
    operands="text*",
)
command(
    "terraform destroy, terraform state rm|push, terraform workspace delete",
    Kind.REMOTE_WRITE,
    include=[_PLANNING],
    flags="-auto-approve -force",
    operands="text*",
    then=destroys,
    examples={"terraform destroy": "remote-write, discard"},
)
