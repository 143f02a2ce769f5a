"""Terraform and OpenTofu."""

from __future__ import annotations

from vannevar.commands.catalog.shared.verbs import destroys, groups, reveals_secrets, verbs
from vannevar.commands.engine.call import TREE, Call
from vannevar.commands.engine.notation import command
from vannevar.model.effects import Kind

_PLANNING = (
    "-var= -var-file=list -target= -replace= -input=? -lock=? -lock-timeout= -refresh=? -refresh-only -parallelism= "
    "-compact-warnings -json"
)


def _format(call: Call) -> None:
    targets = call.operands or ["."]
    writes = [given.values for given in call.match.given if given.option.names == ("-write",)]
    only_reads = call.has("-check") or writes[-1:] == [("false",)]
    call.use("read" if only_reads else "edit", *targets)
    if call.has("-diff"):  # it prints lines of the variable files too
        variables = TREE._replace(names=("*.tfvars",), max_depth=None if call.has("-recursive") else 1)
        call.read(*filter(call.is_folder, targets), selection=variables)


def _plan(call: Call) -> None:
    call.does(Kind.RUN_PROJECT, "runs the configuration's providers and external programs")


def _output(call: Call) -> None:
    # Only the plain list of all outputs hides the sensitive ones.
    if call.operands or call.has("-json", "-raw", "-show-sensitive"):
        reveals_secrets(call)


command("terraform|tofu", options="-chdir=folder -version -v", shared="-no-color -help -h", syntax="long")
groups("terraform", "state workspace")
verbs("terraform version", Kind.MACHINE_READ, "-json", "", examples={"": "machine-read"})
verbs(
    "terraform fmt",
    Kind.RUN_CHECKS,
    "-check -diff -recursive -list=? -write=?",
    "own*",
    then=_format,
    examples={
        "-check a": "run-checks, read a",
        "-write=false a": "run-checks, read a",
        "a": "run-checks, read a, write a",
    },
)
verbs(
    "terraform validate",
    Kind.RUN_CHECKS,
    "-json -no-tests -test-directory=list -compact-warnings",
    "",
    examples={"-no-color": "run-checks"},
)
verbs("terraform workspace show", Kind.MACHINE_READ, "", "", examples={"": "machine-read"})
verbs(
    "terraform init|get",
    Kind.INSTALL,
    "-upgrade -update -backend=? -backend-config= -input=? -reconfigure -lockfile= -lock=? -lock-timeout= -get=? -json "
    "-migrate-state!remote-write -force-copy!discard",
    "",
    examples={"-backend=false": "install"},
)
verbs(
    "terraform plan",
    Kind.REMOTE_READ,
    f"{_PLANNING} -destroy -detailed-exitcode -out=write -generate-config-out=write",
    "",
    then=_plan,
    examples={"-out a": "remote-read, run-project, write a"},
)
verbs(
    "terraform providers|graph|modules, terraform workspace list",
    Kind.REMOTE_READ,
    "-json -draw-cycles",
    "",
    examples={"": "remote-read"},
)
verbs("terraform providers schema", Kind.REMOTE_READ, "-json", "", examples={"-json": "remote-read"})
verbs("terraform providers lock", Kind.INSTALL, "-platform=", examples={"": "install"})
verbs("terraform state list", Kind.REMOTE_READ, "-id= -state=read", examples={"module.a": "remote-read"})
verbs(
    "terraform output",
    Kind.REMOTE_READ,
    "-json -raw -show-sensitive -state=read",
    then=_output,
    examples={"": "remote-read", "-raw password": "remote-read, secret-read"},
)
verbs(
    "terraform show, terraform state show|pull",
    Kind.REMOTE_READ,
    "-json -state=read",
    "maybe-path*",
    then=reveals_secrets,
    examples={"": "remote-read, secret-read"},
)
verbs(
    "terraform apply|refresh|import|taint|untaint|test|force-unlock, terraform state mv, "
    "terraform workspace new|select",
    Kind.REMOTE_WRITE,
    f"{_PLANNING} -auto-approve -destroy!discard -force -filter= -verbose -or-create -junit-xml=write -allow-missing",
    examples={"-auto-approve": "remote-write"},
)
verbs(
    "terraform destroy, terraform state rm|push, terraform workspace delete",
    Kind.REMOTE_WRITE,
    f"{_PLANNING} -auto-approve -force",
    then=destroys,
    examples={"": "remote-write, discard"},
)
