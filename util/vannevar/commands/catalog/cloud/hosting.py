"""The command lines of hosting platforms: Vercel, Cloudflare, Fly and Supabase."""

from __future__ import annotations

from vannevar.commands.catalog.shared.handlers import destroys, reveals_secrets
from vannevar.commands.catalog.shared.secret_words import assigned, following
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import OptionList, command
from vannevar.model.effects import Kind

_READ, _WRITE = Kind.REMOTE_READ, Kind.REMOTE_WRITE


def _deploy(call: Call) -> None:
    if call.has("-v", "-h") and not call.operands:
        call.effect = Kind.MACHINE_READ
    elif not all(map(call.is_folder, call.operands)):
        call.unknown("has an operand that is neither a known subcommand nor a folder")


def _bundle(call: Call) -> None:
    if call.has("--dry-run"):
        call.effect = Kind.RUN_CHECKS


def _local_or_linked(call: Call) -> None:
    if call.has("--linked", "--db-url", "--project-id"):
        call.effect = _WRITE if call.effect is Kind.PROCESS else _READ


def _reset(call: Call) -> None:
    _local_or_linked(call)
    destroys(call)


command(
    "vercel|vc",
    _WRITE,
    flags="--prod --prebuilt -f|--force --target= -v -h",
    shared=OptionList(
        flags="-S|--scope= -d|--debug --no-color -y|--yes --help",
        options={
            "--cwd": "folder",
            "-t|--token": "secret",
        },
    ),
    operands="list?",
    help="--help --version -h -v",
    subcommand_help="--help",
    then=_deploy,
    examples={"vercel --prod": "remote-write", "vercel -v": "machine-read"},
)
# Alone, each of these lists what it holds.
command("vercel env, vercel domains|domain, vercel dns, vercel project|projects, vercel teams, vercel certs", _READ)
command(
    "vercel ls|list|inspect|logs|whoami, vercel env ls|list, vercel domains ls|list|inspect, vercel dns ls|list, "
    "vercel project ls|list|inspect, vercel teams ls|list, vercel certs ls|list",
    _READ,
    flags="--prod --environment= -m|--meta= -N|--next= --limit= -l|--logs --wait --timeout= -j|--json -f|--follow "
    "--since= --until= --format=",
    operands="text*",
)
command(
    "vercel pull, vercel env pull",
    _READ,
    flags="--environment= --git-branch=",
    operands="write?",
    then=reveals_secrets,
    examples={"vercel pull a": "remote-read, secret-read, write a"},
)
command(
    "vercel deploy|redeploy|promote|rollback|alias|link|login|logout, vercel env add|update|rm|remove, "
    "vercel domains add|rm, vercel dns add|rm, vercel project add",
    _WRITE,
    flags="--prod --prebuilt -f|--force --target= -e|--env= -b|--build-env= --no-wait --archive= -p|--project= "
    "--sensitive",
    operands="maybe-path*",
)
command(
    "vercel remove|rm, vercel project rm|remove",
    _WRITE,
    flags="-s|--safe",
    operands="text*",
    then=destroys,
    examples={"vercel remove a": "remote-write, discard"},
)
command("vercel build", Kind.RUN_PROJECT, flags="--prod --target=")
command("vercel dev", Kind.RUN_PROJECT, flags="-l|--listen=")

command(
    "wrangler",
    flags="-v",
    shared=OptionList(
        flags="-e|--env= -h|--help",
        options={
            "-c|--config": "code",
            "--cwd": "folder",
        },
    ),
    help="--help --version -h -v",
    subcommand_help="--help",
)
command(
    "wrangler deployments, wrangler versions, wrangler secret, wrangler kv, wrangler r2, wrangler d1, "
    "wrangler pages, wrangler queues",
)
command("wrangler kv namespace, wrangler kv key")
command("wrangler r2 bucket")
command("wrangler d1 migrations")
command("wrangler pages project, wrangler pages deployment")
command(
    "wrangler whoami|tail, wrangler deployments list|status, wrangler versions list|view, wrangler secret list, "
    "wrangler kv namespace list, wrangler kv key list|get, wrangler r2 bucket list|info, wrangler d1 list|info, "
    "wrangler d1 migrations list, wrangler pages project list, wrangler pages deployment list|tail, "
    "wrangler queues list|info",
    _READ,
    flags="--name= --json --format= --status= --search= --binding= --namespace-id= --prefix= --text --local --remote "
    "--preview --project-name= --environment=",
    operands="text*",
)
command(
    "wrangler deploy|publish",
    _WRITE,
    flags="--name= --dry-run --minify --var= --keep-vars --compatibility-date=",
    options={"--outdir": "write"},
    operands="read?",
    then=_bundle,
    examples={"wrangler deploy": "remote-write", "wrangler deploy --dry-run": "run-checks"},
)
command(
    "wrangler rollback|login|logout, wrangler versions upload|deploy, wrangler secret put|delete|bulk, "
    "wrangler kv namespace create, wrangler kv key put|delete, wrangler r2 bucket create, "
    "wrangler d1 create|execute, wrangler d1 migrations apply, wrangler pages deploy, wrangler pages project create, "
    "wrangler queues create",
    _WRITE,
    flags="--name= --binding= --namespace-id= --local --remote --preview --command= --json -y|--yes --project-name= "
    "--branch= --message=",
    options={
        "--file": "read",
        "--path": "read",
    },
    operands="maybe-path*",
)
command(
    "wrangler delete, wrangler d1 delete, wrangler kv namespace delete, wrangler r2 bucket delete, "
    "wrangler pages project delete",
    _WRITE,
    flags="--name= --namespace-id= --force -y",
    operands="text*",
    then=destroys,
    examples={"wrangler delete a": "remote-write, discard"},
)
command(
    "wrangler dev, wrangler pages dev",
    Kind.RUN_PROJECT,
    flags="--port= --local",
    options={"--remote": "adds remote-write"},
    operands="read?",
)
command(
    "wrangler types",
    Kind.RUN_CHECKS,
    flags="--env-interface= --check",
    operands="write?",
    examples={"wrangler types a": "run-checks, write a"},
)

command(
    "fly|flyctl",
    shared=OptionList(
        flags="-a|--app= --verbose -h|--help",
        options={
            "-c|--config": "read",
            "-t|--access-token": "secret",
        },
    ),
    help="--help --version -h",
    subcommand_help="--help",
    secrets=[assigned],
)
command(
    "fly apps, fly machine|machines|m, fly volumes|volume|vol, fly secrets, fly scale, fly auth, fly ips, fly certs, "
    "fly checks, fly orgs, fly config, fly ssh, fly tokens",
)
command("fly version", Kind.MACHINE_READ, flags="-j|--json")
command(
    "fly status|logs|releases, fly apps list|ls, fly machine list|ls|status, fly volumes list|ls|show, "
    "fly secrets list|ls, fly scale show, fly auth whoami, fly ips list, fly certs list|show|check, fly checks list, "
    "fly orgs list|show, fly config show|validate",
    _READ,
    flags="-j|--json --all -n|--no-tail -r|--region= -i|--instance= --machine= -o|--org= -q|--quiet --image",
    operands="text*",
)
command("fly auth token, fly tokens create", Kind.SECRET_READ, flags="-x|--expiry= -n|--name=", operands="text*")
command(
    "fly deploy|launch, fly apps create|restart, fly machine start|stop|restart|update|clone, "
    "fly volumes create|extend, fly secrets set|unset|import|deploy, fly scale count|vm|memory, "
    "fly certs add|remove, fly ssh console",
    _WRITE,
    flags="--remote-only --local-only --detach --strategy= -i|--image= --build-arg= -e|--env= --ha --stage "
    "-r|--region= -o|--org= -s|--size= -y|--yes --no-deploy --no-cache -C|--command=",
    options={"--dockerfile": "read"},
    operands="text*",
)
command(
    "fly destroy, fly apps destroy, fly machine destroy, fly volumes destroy|delete",
    _WRITE,
    flags="-y|--yes -f|--force",
    operands="text*",
    then=destroys,
    examples={"fly destroy a": "remote-write, discard"},
)

command(
    "supabase",
    flags="-v",
    shared=OptionList(
        flags="--debug --yes -o|--output= -h|--help",
        options={"--workdir": "folder"},
    ),
    help="--help --version -h",
    subcommand_help="--help",
    secrets=[assigned, following("-p|--password")],
)
command(
    "supabase db, supabase migration|migrations, supabase functions, supabase projects, supabase secrets, "
    "supabase gen, supabase branches, supabase orgs",
)
command(
    "supabase projects list, supabase functions list, supabase secrets list, supabase migration list, "
    "supabase branches list, supabase orgs list",
    _READ,
    flags="--project-ref= --linked --local --db-url=",
    operands="text*",
)
command(
    "supabase status, supabase projects api-keys, supabase branches get",
    Kind.SECRET_READ,
    flags="--project-ref=",
    operands="text*",
)
command(
    "supabase gen types, supabase db lint",
    _READ,
    flags="--local --linked --db-url= --project-id= --lang= -s|--schema= --level=",
    operands="text*",
)
command(
    "supabase start|stop, supabase functions serve, supabase migration up, supabase db start|diff",
    Kind.PROCESS,
    flags="--local --linked --db-url= -x|--exclude= -s|--schema= --no-verify-jwt",
    options={
        "--no-backup": "adds discard",
        "--env-file": "read",
    },
    operands="text*",
    then=_local_or_linked,
    examples={"supabase start": "process", "supabase start --linked": "remote-write"},
)
command(
    "supabase db reset",
    Kind.PROCESS,
    flags="--local --linked --db-url= --no-seed",
    then=_reset,
    examples={"supabase db reset": "process, discard", "supabase db reset --linked": "remote-write, discard"},
)
command(
    "supabase link|login, supabase db push|pull, supabase functions deploy|delete, supabase secrets set|unset, "
    "supabase migration repair, supabase projects create, supabase branches create",
    _WRITE,
    flags="--project-ref= --linked --local --db-url= --dry-run --include-all --no-verify-jwt --status=",
    options={"--env-file": "read"},
    operands="text*",
)
command(
    "supabase projects delete, supabase branches delete",
    _WRITE,
    operands="text*",
    then=destroys,
    examples={"supabase projects delete a": "remote-write, discard"},
)
