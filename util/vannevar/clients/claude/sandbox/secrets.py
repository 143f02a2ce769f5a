"""The files and variables to hide from sandboxed commands.

Files are listed one by one. The client would expand a wildcard by walking the whole tree before every command, and a
wildcard cannot tell `.env.example`, a virtualenv called `.env` or a public certificate from a secret.
"""

from __future__ import annotations

import os
import re
from collections.abc import Mapping

from vannevar.host import Host
from vannevar.host.locations import config_folder, undo_folder
from vannevar.host.secrets import is_secret
from vannevar.host.trees import walk
from vannevar.masking import holds_secret
from vannevar.model.effects import Selection
from vannevar.policy.paths import IN_GIT

# Where, below the home, the stores that `host/secrets.py` knows by pattern usually lie.
HOME_STORES = """
    .ssh .aws .gnupg .kube .azure .secrets .password-store .local/share/keyrings Library/Keychains
    .docker/config.json .codex/auth.json .gem/credentials .m2/settings.xml .cargo/credentials .cargo/credentials.toml
    .terraform.d/credentials.tfrc.json .fly/config.yml .railway/config.json .doppler/.doppler.yaml .oci/config
    .mc/config.json .snowsql/config .snowflake/config.toml .snowflake/connections.toml .dbt/profiles.yml
    .supabase/access-token .gemini/oauth_creds.json .qwen/oauth_creds.json .cache/huggingface/token
    .cache/huggingface/stored_tokens .huggingface/token .kaggle/kaggle.json .composer/auth.json
    .wrangler/config/default.toml .local/share/opencode/auth.json .local/share/com.vercel.cli/auth.json
""".split()
CONFIG_STORES = """
    gcloud op gh/hosts.yml glab-cli/config.yml hub doctl/config.yaml hcloud/cli.toml linode-cli scw/config.yaml
    sops/age/keys.txt age/keys.txt github-copilot/hosts.json github-copilot/apps.json stripe/config.toml
    netlify/config.json ngrok/ngrok.yml argocd/config pypoetry/auth.toml containers/auth.json rclone/rclone.conf
    helm/registry/config.json composer/auth.json git/credentials configstore/firebase-tools.json
    com.vercel.cli/auth.json .wrangler/config/default.toml
""".split()
_CONFIG_FOLDERS = (".config", "Library/Application Support", "Library/Preferences")
_SYSTEM_STORES = ("/etc/shadow", "/etc/gshadow", "/run/secrets", "/etc/wireguard", "/etc/rancher/k3s/k3s.yaml")

CLIENT_VARIABLES = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN", "AWS_BEARER_TOKEN_BEDROCK")
USUAL_VARIABLES = """
    ANTHROPIC_FOUNDRY_API_KEY OPENAI_API_KEY GEMINI_API_KEY GOOGLE_API_KEY OPENROUTER_API_KEY HF_TOKEN
    AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN AZURE_CLIENT_SECRET CLOUDFLARE_API_TOKEN VAULT_TOKEN
    GITHUB_TOKEN GH_TOKEN GH_ENTERPRISE_TOKEN GITLAB_TOKEN NPM_TOKEN NODE_AUTH_TOKEN CARGO_REGISTRY_TOKEN
    TWINE_PASSWORD UV_PUBLISH_TOKEN PGPASSWORD MYSQL_PWD
""".split()
# The client sets the proxies anew inside the sandbox, and cannot use a name that a shell could not.
_HIDEABLE_VARIABLE = re.compile(r"(?!.*_proxy$)[a-z_]\w*", re.IGNORECASE | re.ASCII)


def machine_secrets(host: Host) -> set[str]:
    """Those that are there now, of the user's and the system's."""
    home, config = host.real_path(host.home), config_folder(host)
    paths = [*_SYSTEM_STORES, f"{config}/.credentials.json", f"{config}/.claude.json"]
    paths += (f"{home}/{store}" for store in HOME_STORES)
    for folder in filter(host.is_folder, (f"{home}/{name}" for name in _CONFIG_FOLDERS)):
        paths += (f"{folder}/{store}" for store in CONFIG_STORES)
    present = {host.real_path(path) for path in paths if os.access(path, os.F_OK)}
    return {*present, *secrets_below(host, home, depth=1), host.real_path(undo_folder(host))}


def secrets_below(host: Host, folder: str, depth: int | None = None) -> set[str]:
    """Real paths. Git's own settings are left out even if they hold a token, as git cannot work without them."""
    entries = walk(host, folder, Selection(only="files", links="open", max_depth=depth))
    paths = (entry.path for entry in entries if not IN_GIT.search(entry.path))
    return {host.real_path(path) for path in paths if is_secret(path) and os.path.isfile(path)}


def secret_variables(environment: Mapping[str, object]) -> set[str]:
    """The names of those whose name or value marks them as secret."""
    names = filter(_HIDEABLE_VARIABLE.fullmatch, environment)
    return {name for name in names if holds_secret(f"{name}={environment[name]}")}
