"""A rule that was offered for an everyday call covers that call's like, and none of its graver siblings."""

import pytest

SCRIPTS = {
    "postinstall": "prisma generate",
    "db:push": "drizzle-kit push",
    "db:seed": "node seed.js",
}
# The call that prompts, then what its rule must leave asking.
SIBLINGS = {
    # A rehearsal, or a call that stays on this machine, and the real thing.
    "cargo publish --dry-run": ("cargo publish", "cargo publish --dry-run --dry-run=false"),
    "cargo publish -n": ("cargo publish",),
    "goreleaser release --snapshot": ("goreleaser release",),
    "acmectl sync --dry-run": ("acmectl sync",),
    "wrangler d1 migrations apply shop --local": ("wrangler d1 migrations apply shop --remote",),
    "gh release create v1 --draft": ("gh release create v1", "gh release create v1 --draft --draft=false"),
    # One stage, and another.
    "wrangler deploy --env staging": ("wrangler deploy", "wrangler deploy --env production"),
    "./deploy.sh staging": ("./deploy.sh", "./deploy.sh live"),
    "./sync.sh staging": ("./sync.sh production", "./sync.sh"),
    "eas update --branch preview": ("eas update --branch main",),
    "kubectl --context kind-dev apply -f a.yaml": ("kubectl apply -f a.yaml", "kubectl --context eu apply -f a.yaml"),
    "helm upgrade shop chart -n dev": ("helm upgrade shop chart -n eu", "helm upgrade a oci://example.net/a -n prod"),
    # A deployment, and any other.
    "vercel deploy": ("vercel deploy --prod", "vercel deploy --public"),
    "fly deploy -a shop": ("fly deploy -a other", "fly deploy -a shop --image other/image"),
    "docker push ghcr.io/acme/shop:edge": ("docker push example.net/shop",),
    # No stage, and production.
    "kubectl apply -f a.yaml": ("kubectl apply -f a.yaml -n production", "kubectl --context prod apply -f a.yaml"),
    "python manage.py migrate": (
        "python manage.py migrate --settings=shop.production",
        "DJANGO_SETTINGS_MODULE=shop.prod python manage.py migrate",
        "export DJANGO_SETTINGS_MODULE=shop.prod; python manage.py migrate",
        "doppler run -c prd -- python manage.py migrate",
    ),
    "npm run db:seed": ("npm run db:seed -- --env production", "NODE_ENV=production npm run db:seed"),
    "supabase migration up": ("supabase migration up --linked",),
    "prisma db push": ("prisma db push --url postgres://db.example.net/shop",),
    "dotnet ef database update": ("dotnet ef database update --connection Server=db.example.net",),
    # A word that the script hands on.
    "npm run db:push": ("npm run db:push -- --force",),
    # What an unknown program is pointed at.
    "stripe listen": ("stripe listen --forward-to hooks.example.net",),
    "shadcn add button": ("shadcn add https://example.net/button.json", "shadcn add button --overwrite"),
    "typeorm migration:run": ("typeorm migration:run -d /tmp/source.ts",),
    # One subcommand of a group, and the others.
    "python manage.py loaddata shops.json": ("python manage.py shell -c pass",),
    "acmectl config": ("acmectl config set endpoint example.net",),
    "acmectl db vacuum": ("acmectl db import dump",),
    "ddev drush cr": ("ddev drush ev pass",),
    "./gradlew migrate": ("./gradlew migrate publish",),
    "./mvnw flyway:migrate": ("./mvnw flyway:migrate deploy",),
    # Others.
    "pm2 start ecosystem.config.js": ("pm2 start other.js",),
    "pkill -f 'next dev'": ("pkill -f .", "pkill -f 'next dev' -v"),
    "fuser -k 3000/tcp": ("fuser -k -m .",),
    "gh pr close 5": ("gh pr close 5 --delete-branch",),
    "gh release upload v1 README.md": ("gh release upload v1 README.md --clobber",),
    "gh release edit v1 --notes new": ("gh release edit v1 --draft=false",),
    "aws sts get-caller-identity": (
        "aws s3 ls --endpoint-url https://example.net",
        "aws logs tail shop --debug",
        "aws lambda list-functions",
        "aws dynamodb scan --table-name users",
        "aws s3 cp s3://shop/a.sh a.sh",
        "gcloud run services list",
        "helm get values shop",
    ),
    "ssh dev.example.com uptime": (
        "scp README.md example.net:",
        "scp -J example.net README.md dev.example.com:",
        "scp -o HostName=example.net README.md dev.example.com:",
        "rsync -e 'ssh -o HostName=example.net' README.md dev.example.com:",
        "scp example.net:a dev.example.com:",
        "scp .env dev.example.com:",
        "rsync -a --delete src/ dev.example.com:app",
    ),
    "docker compose run --rm api pytest": (
        "docker compose run --entrypoint other api pytest",
        "docker compose run -v /tmp:/mnt api pytest",
        "docker compose -f /tmp/compose.yaml run api pytest",
        "docker compose run prod pytest",
        "docker compose run api",
        "docker compose run api mytool",
        "echo mytool | docker compose run -T api sh",
    ),
}
# The call that prompts, and one that means the same.
ALIKE = {
    "acmectl sync --dry-run": "acmectl sync --dry-run --verbose",
    "kubectl apply -f a.yaml -n production": "kubectl apply -f b.yaml -n production",
    "python manage.py migrate": "python manage.py migrate products",
    "stripe listen": "stripe listen --forward-to http://127.0.0.1:3000/hook",
    "terraform plan": "terraform plan -var-file=a.tfvars",
    "aws sts get-caller-identity": "aws --profile shop ec2 describe-instances",
    "ssh dev.example.com uptime": "rsync -av docs/ me@dev.example.com:docs/",
    "alembic upgrade head": "alembic upgrade head --sql",
    "sqlx migrate run": "sqlx migrate run 2>&1 | tail",
}


@pytest.fixture
def shop(box):
    box.write("package.json", {"scripts": SCRIPTS})
    box.write("manage.py", "import django\n")
    box.write("deploy.sh", '#!/bin/sh\nacmectl roll "$1"\n', mode=0o755)
    box.write("sync.sh", '#!/bin/sh\ncurl -X POST "https://$1.example.com/sync"\n', mode=0o755)
    for launcher in ("gradlew", "mvnw"):
        box.write(launcher, "#!/bin/sh\n", mode=0o755)
    return box


def with_offered_rule(box, command):
    fix = box.bash(command).cause.fix
    assert fix, command
    return {fix.key: [fix.value]}


@pytest.mark.parametrize("mild", SIBLINGS)
def test_graver_siblings_still_ask(shop, mild):
    settings = with_offered_rule(shop, mild)
    assert shop.bash(mild, settings=settings).decision == "allow", settings
    assert [each for each in SIBLINGS[mild] if shop.bash(each, settings=settings).decision != "ask"] == [], settings


@pytest.mark.parametrize("first", ALIKE)
def test_the_same_meaning_does_not_ask_again(shop, first):
    assert shop.bash(ALIKE[first], settings=with_offered_rule(shop, first)).decision == "allow"


@pytest.mark.parametrize("command", ["pnpm add left-pad", "expo install left-pad"])
def test_no_rule_installs_any_package_whatever_scripts_the_project_has(shop, command):
    verdict = shop.bash(command)
    assert (verdict.decision, verdict.cause.fix) == ("ask", None)


@pytest.mark.parametrize(
    ("pattern", "command"),
    [
        ("kubectl:*", "kubectl apply -f a.yaml -n production"),
        ("vercel deploy:*", "vercel deploy --prod"),
        ("npm run db:push -- --force:*", "npm run db:push -- --force"),
        ("APP_ENV=production npm run db:seed", "APP_ENV=production npm run db:seed"),
        ("kubectl get:*", "kubectl get pods -n production"),
        ("acmectl note:*", "acmectl note --title production 'seen in prod'"),
    ],
)
def test_a_pattern_that_means_it_approves(shop, pattern, command):
    assert shop.bash(command, settings={"bashCommands": [pattern]}).decision == "allow"


def test_a_tools_folder_is_not_offered_whole_if_it_holds_a_login(box):
    log = box.write(f"{box.home}/.acme/logs/today.log", "started\n")
    assert box.bash(f"cat {log}").cause.fix == ("readOnlyPaths", "~/.acme")
    box.write(f"{box.home}/.acme/auth.json", "{}")
    assert box.bash(f"cat {log}").cause.fix == ("readOnlyPaths", "~/.acme/logs")
