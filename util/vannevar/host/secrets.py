"""Which files hold secrets. Names are compared without regard to case, as some disks do."""

from __future__ import annotations

import os
import re
from functools import lru_cache

from vannevar.host.disk import read_bytes

_DATA = r"(json|ya?ml|toml|ini|txt|xml|properties|csv)"
_SECRET_NAMES = rf"""
    \.env.*|.+\.env|\.dev\.vars(\..+)?|\.secrets?(\..+)?|id_(rsa|dsa|ecdsa|ed25519).*|ssh_host_\w+_key
  | .+\.(key|p8|p12|pfx|jks|keystore|ppk|kdbx|keychain(-db)?|tfstate(\.backup)?|kubeconfig|secrets?)|kubeconfig
  | [._]netrc|\.pypirc|\.pgpass|\.my\.cnf|\.git-credentials|\.htpasswd|\.vault[-_](token|pass.*)|\.s3cfg|\.boto
  | \.?credentials\.{_DATA}|(.+\.)?secrets?\.({_DATA}|tfvars)|client_secret.*\.json|service[-_]?account.*\.json
  | _?(dot)?env[._-](bak|backup|old|orig|saved?|copy|local|dev(elopment)?|staging|prod(uction)?)
  | (.+\.(env|key|tfstate)|(credentials|secrets?)\.{_DATA})(\.(bak|backup|old|orig|save)|~)
  | credentials\.tfrc\.json|\.terraformrc|rclone\.conf|\.mylogin\.cnf|\.pg_service\.conf|\.databrickscfg|\.dockercfg
  | \.(sentrycli|msmtp|fetchmail)rc|\.authinfo|\.passwd-s3fs|\.smbcredentials|.+\.(keytab|ovpn)
  | \.claude\.json|\.(bash|zsh|python|psql|mysql)_history
"""
# These are as often public certificates or plain settings, so their content decides.
_SUSPECT_NAMES = (
    r".+\.(pem|asc|tfvars)|[\w-]+[_-](key|rsa|ecdsa|ed25519)|\.npmrc|\.yarnrc(\.yml)?|credentials"
    r"|(auth|token|key|.*[_-]key|.*adminsdk.*)\.(json|txt|properties)|priv(ate)?key"
)
# So it does for what may be a copy of a secret, or its variant for some stage.
_VARIANT = (
    r"[._\ -](bak|backup|old|orig|saved?|copy|local|dev(elopment)?|test|staging|prod(uction)?|json|ya?ml|txt|\d+)"
)
_VARIANT_NAMES = rf"""
    (env|secrets?|credentials|kubeconfig|npmrc|.+\.(env|pem|tfvars|tfstate))({_VARIANT}){{1,4}}
  | \#\.env.*|dotenv|env~|(bak|backup|old|saved?)[._-]env|\w+[_-]credentials|keystore\.properties|local\.settings\.json
"""
_FLAGS = re.VERBOSE | re.IGNORECASE | re.DOTALL
SECRET_OR_SUSPECT_NAME = re.compile(f"{_SECRET_NAMES}|{_SUSPECT_NAMES}|{_VARIANT_NAMES}", _FLAGS)
# None of these is such a name, and this is much quicker to tell.
SOURCE_NAME = re.compile(r"(?![iI][dD]_)\w[\w.-]*\.(py|[jt]sx?|go|rs|[ch]|cpp|java|rb|cs|md|css|html|png|o)", re.ASCII)
_SUSPECT_NAME = re.compile(_SUSPECT_NAMES, re.IGNORECASE | re.DOTALL)
_PUBLIC_NAME = re.compile(
    r".*[._-](example|sample|template|tmpl|dist|schema|pub)(\.(env|json|ya?ml))?|(example|sample)\.env"
    r"|\.env\.d\.ts|\.secrets\.baseline|id_.*\.(py|go|rs|[jt]s|rb|java|c|h|md)",
    re.I,
)
_STORE = re.compile(
    r"""/(?:(\.(ssh|aws|gnupg|kube|azure|secrets|password-store|config/(gcloud|op)|local/share/keyrings)
            |Library/Keychains|vannevar-state/undo)(/|$)
          |\.(docker/config\.json|config/gh/hosts\.yml|codex/auth\.json|gem/credentials|m2/settings\.xml)$)""",
    re.VERBOSE | re.IGNORECASE,
)
# Where other tools keep their tokens. Each lies below a dot-folder, or below its counterpart on macOS.
_TOKEN_FILE = re.compile(
    r"""/(?:(?:\.config|Library/(?:Application\ Support|Preferences))/
            (?: glab-cli/config\.yml | hub | doctl/config\.yaml | hcloud/cli\.toml | linode-cli | scw/config\.yaml
              | sops/age/.* | age/.* | gopass/.* | Bitwarden\ CLI/.* | github-copilot/(?:hosts|apps)\.json
              | stripe/config\.toml | netlify/config\.json | ngrok/ngrok\.yml | argocd/config | pypoetry/auth\.toml
              | containers/auth\.json | helm/registry/config\.json | composer/auth\.json | git/credentials
              | configstore/firebase-tools\.json | com\.vercel\.cli/auth\.json | \.wrangler/config/.*
              | .*/(?:Login\ Data|Cookies|logins\.json|key4\.db) )
          |\.(?: cargo/credentials | fly/config\.yml | railway/config\.json | doppler/\.doppler\.yaml | oci/config
               | mc/config\.json | snowsql/config | snowflake/(?:config|connections)\.toml | dbt/profiles\.yml
               | wrangler/config/.* | supabase/access-token | gemini/oauth_creds\.json | qwen/oauth_creds\.json
               | (?:cache/)?huggingface/(?:stored_)?tokens? | kaggle/kaggle\.json | composer/auth\.json
               | local/share/(?:opencode|com\.vercel\.cli)/auth\.json | mozilla/.*/(?:logins\.json|key4\.db) ))$""",
    re.VERBOSE | re.IGNORECASE,
)
_SYSTEM_STORE = re.compile(
    r"/etc/(kubernetes/[\w-]+\.conf|rancher/\w+/(k3s|rke2)\.yaml|wireguard/.+\.conf)$|"
    r"(/private)?/etc/(g?shadow-?|master\.passwd)$|/proc/.*/environ$|/(var/)?run/secrets(/|$)",
    re.IGNORECASE,
)
_GIT_SETTINGS = re.compile(r"/\.git(/(modules/.+/)?)?config$", re.IGNORECASE)
_IN_SECRETS_FOLDER = re.compile(r"/secrets/(?!README|LICENSE|Makefile|BUILD)[^/.]+(\.(txt|json|ya?ml))?$")
_PRIVATE_KEY = re.compile(rb"-----BEGIN [A-Z ]*PRIVATE KEY-----(\\[nr]|\s)+[A-Za-z0-9+/]{40}")
_DATA_FILE = re.compile(r".*/[^/.]+(\.(json|txt|ya?ml|crt|cer))?")
_LARGEST_KEY_FILE = 32_000
_CREDENTIAL = re.compile(
    rb"""PRIVATE\ KEY | ://[^/\s:@]+:[^/\s@$]+@ | ://\w{20,}@ | extraheader
       | (_auth|token|password|secret|_key|oauth)\w*["']?\s*[=:]\s*["']?[^\s"'$]""",
    re.VERBOSE | re.IGNORECASE,
)
# Folders in which a file of any name may be a secret.
STORE_FOLDERS = frozenset(
    """.ssh .aws .gnupg .kube .azure .secrets .password-store .config .docker .codex .gem .m2 .cargo secrets
    vannevar-state .fly .railway .doppler .oci .mc .snowsql .snowflake .dbt .supabase .gemini .qwen .huggingface
    .kaggle""".split()
)


def has_suspect_name(name: str) -> bool:
    return not SOURCE_NAME.fullmatch(name) and SECRET_OR_SUSPECT_NAME.fullmatch(name) is not None


def is_secret(path: str) -> bool:
    name = path.rpartition("/")[2]
    if _is_in_a_store(path):
        return not name.endswith(".pub")
    if name.lower().endswith("config") and _GIT_SETTINGS.search(path):
        return _holds_credential(path, if_absent=False)
    if not has_suspect_name(name):
        return bool(_IN_SECRETS_FOLDER.search(path)) and not _PUBLIC_NAME.fullmatch(name) and os.path.isfile(path)
    if _PUBLIC_NAME.fullmatch(name):
        return False
    if is_judged_by_content(name):
        return _holds_credential(path, if_absent=name.lower().endswith(".pem") or name.lower() == "credentials")
    return True


@lru_cache(maxsize=1024)  # it goes by the path's text alone, and one decision asks several times
def _is_in_a_store(path: str) -> bool:
    return bool(_STORE.search(path) or _TOKEN_FILE.search(path) or _SYSTEM_STORE.match(path))


def is_judged_by_content(path: str) -> bool:
    name = path.rpartition("/")[2]
    if not SECRET_OR_SUSPECT_NAME.fullmatch(name) or _PUBLIC_NAME.fullmatch(name):
        return False
    if _SUSPECT_NAME.fullmatch(name):
        return not name.lower().startswith((".env", "id_", "secret"))
    return not re.fullmatch(_SECRET_NAMES, name, _FLAGS)


def is_public(path: str) -> bool:
    """Whether its name says that it is an example, or the public half of a key."""
    return bool(_PUBLIC_NAME.fullmatch(path.rpartition("/")[2]))


def is_credential(content: bytes) -> bool:
    return bool(_CREDENTIAL.search(content))


def holds_private_key(path: str) -> bool:
    """A key may go by any name. This opens the file, so it is asked only of one that a call names."""
    try:
        return bool(_DATA_FILE.fullmatch(path) and _PRIVATE_KEY.search(read_bytes(path, _LARGEST_KEY_FILE)))
    except OSError:
        return False


def _holds_credential(path: str, if_absent: bool) -> bool:
    try:
        return is_credential(read_bytes(path))
    except (FileNotFoundError, NotADirectoryError):
        return if_absent
    except OSError:
        return not os.path.isdir(path)
