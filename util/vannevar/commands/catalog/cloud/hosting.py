"""The command lines of hosting platforms: Vercel, Cloudflare, Fly and Supabase."""

from __future__ import annotations

from vannevar.commands.catalog.shared.verbs import destroys, groups, reveals_secrets, verbs
from vannevar.commands.engine.call import Call
from vannevar.commands.engine.notation import command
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
    options="--prod --prebuilt -f|--force --target= -v -h",
    shared="-S|--scope= -t|--token= --cwd=folder -d|--debug --no-color -y|--yes --help",
    operands="list?",
    then=_deploy,
    examples={"vercel --prod": "remote-write", "vercel -v": "machine-read"},
)
for _group in "env domains|domain dns project|projects teams certs".split():
    command(f"vercel {_group}", _READ)  # alone, it lists them
verbs(
    "vercel ls|list|inspect|logs|whoami, vercel env ls|list, vercel domains ls|list|inspect, vercel dns ls|list, "
    "vercel project ls|list|inspect, vercel teams ls|list, vercel certs ls|list",
    _READ,
    "--prod --environment= -m|--meta= -N|--next= --limit= -l|--logs --wait --timeout= -j|--json -f|--follow --since= "
    "--until= --format=",
    examples={"": "remote-read"},
)
verbs(
    "vercel pull, vercel env pull",
    _READ,
    "--environment= --git-branch=",
    "write?",
    then=reveals_secrets,
    examples={"a": "remote-read, secret-read, write a"},
)
verbs(
    "vercel deploy|redeploy|promote|rollback|alias|link|login|logout, vercel env add|update|rm|remove, "
    "vercel domains add|rm, vercel dns add|rm, vercel project add",
    _WRITE,
    "--prod --prebuilt -f|--force --target= -e|--env= -b|--build-env= --no-wait --archive= -p|--project= --sensitive",
    "maybe-path*",
    examples={"--prod": "remote-write"},
)
verbs(
    "vercel remove|rm, vercel project rm|remove",
    _WRITE,
    "-s|--safe",
    then=destroys,
    examples={"a": "remote-write, discard"},
)
verbs("vercel build", Kind.RUN_PROJECT, "--prod --target=", "", examples={"": "run-project"})
verbs("vercel dev", Kind.RUN_PROJECT, "-l|--listen=", "", examples={"": "run-project"})

command("wrangler", options="-v", shared="-c|--config=code -e|--env= --cwd=folder -h|--help")
groups("wrangler", "deployments versions secret kv r2 d1 pages queues")
groups("wrangler kv", "namespace key")
groups("wrangler r2", "bucket")
groups("wrangler d1", "migrations")
groups("wrangler pages", "project deployment")
verbs(
    "wrangler whoami|tail, wrangler deployments list|status, wrangler versions list|view, wrangler secret list, "
    "wrangler kv namespace list, wrangler kv key list|get, wrangler r2 bucket list|info, wrangler d1 list|info, "
    "wrangler d1 migrations list, wrangler pages project list, wrangler pages deployment list|tail, "
    "wrangler queues list|info",
    _READ,
    "--name= --json --format= --status= --search= --binding= --namespace-id= --prefix= --text --local --remote "
    "--preview --project-name= --environment=",
    examples={"": "remote-read"},
)
verbs(
    "wrangler deploy|publish",
    _WRITE,
    "--name= --dry-run --outdir=write --minify --var= --keep-vars --compatibility-date=",
    "read?",
    then=_bundle,
    examples={"": "remote-write", "--dry-run": "run-checks"},
)
verbs(
    "wrangler rollback|login|logout, wrangler versions upload|deploy, wrangler secret put|delete|bulk, "
    "wrangler kv namespace create, wrangler kv key put|delete, wrangler r2 bucket create, wrangler d1 create|execute, "
    "wrangler d1 migrations apply, wrangler pages deploy, wrangler pages project create, wrangler queues create",
    _WRITE,
    "--name= --binding= --namespace-id= --local --remote --preview --command= --file=read --path=read --json -y|--yes "
    "--project-name= --branch= --message=",
    "maybe-path*",
    examples={"": "remote-write"},
)
verbs(
    "wrangler delete, wrangler d1 delete, wrangler kv namespace delete, wrangler r2 bucket delete, "
    "wrangler pages project delete",
    _WRITE,
    "--name= --namespace-id= --force -y",
    then=destroys,
    examples={"a": "remote-write, discard"},
)
verbs(
    "wrangler dev, wrangler pages dev",
    Kind.RUN_PROJECT,
    "--port= --local --remote!remote-write",
    "read?",
    examples={"": "run-project"},
)
verbs("wrangler types", Kind.RUN_CHECKS, "--env-interface= --check", "write?", examples={"a": "run-checks, write a"})

command("fly|flyctl", shared="-a|--app= -c|--config=read -t|--access-token= --verbose -h|--help")
groups("fly", "apps machine|machines|m volumes|volume|vol secrets scale auth ips certs checks orgs config ssh tokens")
verbs("fly version", Kind.MACHINE_READ, "-j|--json", "", examples={"": "machine-read"})
verbs(
    "fly status|logs|releases, fly apps list|ls, fly machine list|ls|status, fly volumes list|ls|show, "
    "fly secrets list|ls, fly scale show, fly auth whoami, fly ips list, fly certs list|show|check, fly checks list, "
    "fly orgs list|show, fly config show|validate",
    _READ,
    "-j|--json --all -n|--no-tail -r|--region= -i|--instance= --machine= -o|--org= -q|--quiet --image",
    examples={"-a app": "remote-read"},
)
verbs("fly auth token, fly tokens create", Kind.SECRET_READ, "-x|--expiry= -n|--name=", examples={"": "secret-read"})
verbs(
    "fly deploy|launch, fly apps create|restart, fly machine start|stop|restart|update|clone, "
    "fly volumes create|extend, "
    "fly secrets set|unset|import|deploy, fly scale count|vm|memory, fly certs add|remove, fly ssh console",
    _WRITE,
    "--remote-only --local-only --detach --strategy= -i|--image= --dockerfile=read --build-arg= -e|--env= --ha --stage "
    "-r|--region= -o|--org= -s|--size= -y|--yes --no-deploy --no-cache -C|--command=",
    examples={"": "remote-write"},
)
verbs(
    "fly destroy, fly apps destroy, fly machine destroy, fly volumes destroy|delete",
    _WRITE,
    "-y|--yes -f|--force",
    then=destroys,
    examples={"a": "remote-write, discard"},
)

command("supabase", options="-v", shared="--workdir=folder --debug --yes -o|--output= -h|--help")
groups("supabase", "db migration|migrations functions projects secrets gen branches orgs")
verbs(
    "supabase projects list, supabase functions list, supabase secrets list, supabase migration list, "
    "supabase branches list, supabase orgs list",
    _READ,
    "--project-ref= --linked --local --db-url=",
    examples={"": "remote-read"},
)
verbs(
    "supabase status, supabase projects api-keys, supabase branches get",
    Kind.SECRET_READ,
    "--project-ref=",
    examples={"": "secret-read"},
)
verbs(
    "supabase gen types, supabase db lint",
    _READ,
    "--local --linked --db-url= --project-id= --lang= -s|--schema= --level=",
    examples={"--linked": "remote-read"},
)
verbs(
    "supabase start|stop, supabase functions serve, supabase migration up, supabase db start|diff",
    Kind.PROCESS,
    "--local --linked --db-url= -x|--exclude= -s|--schema= --no-backup!discard --no-verify-jwt --env-file=read",
    then=_local_or_linked,
    examples={"": "process", "--linked": "remote-write"},
)
verbs(
    "supabase db reset",
    Kind.PROCESS,
    "--local --linked --db-url= --no-seed",
    "",
    then=_reset,
    examples={"": "process, discard", "--linked": "remote-write, discard"},
)
verbs(
    "supabase link|login, supabase db push|pull, supabase functions deploy|delete, supabase secrets set|unset, "
    "supabase migration repair, supabase projects create, supabase branches create",
    _WRITE,
    "--project-ref= --linked --local --db-url= --dry-run --include-all --no-verify-jwt --env-file=read --status=",
    examples={"": "remote-write"},
)
verbs(
    "supabase projects delete, supabase branches delete", _WRITE, then=destroys, examples={"a": "remote-write, discard"}
)
