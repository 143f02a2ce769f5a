"""Tells prose and data in a project's dot-folders from what configures an agent, an editor, a hook or CI."""

from __future__ import annotations

import re

_KEPT_FOR_NOTES = frozenset(".planning .specify .changeset .changes .notes .plans .docs .context .scratch .tmp".split())
_INERT_DOTFILES = frozenset(
    ".gitignore .dockerignore .prettierignore .eslintignore .gitkeep .keep .coverage .env.example .env.sample".split()
)
_CONFIGURES_A_TOOL = re.compile(
    r"""\.(claude|codex|cursor|gemini|copilot|opencode|qwen|windsurf|codeium|cline|roo|kilo|kiro|junie|continue|aider|amazonq
          |augment|trae|goose|factory|pi|amp|crush|agent|ai|mcp|rules|openhands|serena              # agents
          |vscode|vs|idea|zed|fleet|helix|n?vim|emacs|sublime|devcontainer|gitpod|run               # editors
          |git|jj|hg|husky|lefthook|hooks|trunk|direnv|mise|config|cargo|yarn|mvn|gradle|bundle|moon|nx|turbo
          |circleci|buildkite|woodpecker|forgejo|semaphore|tekton|drone|ci|azure|teamcity|harness|dagger|travis|jenkins
          |depot|pulumi|renovate|sst|platform|ebextensions|elasticbeanstalk|docker|terraform|vercel|netlify|wrangler|streamlit|v?env
       )([-_.].*|s|hub|lab|ea|hooks|rules|code)?""",
    re.VERBOSE | re.IGNORECASE,
)
# In a folder of a tool that is not listed, these names give configuration away.
_STEERS = re.compile(
    r"""(hooks?|rules?|commands?|agents?|skills?|prompts?|instructions?|workflows?|pipelines?|plugins?|scripts?|bin|steering
        |permissions?|polic(y|ies)|mcp|config\w*|settings|claude|gemini|tasks?(?=\.(json|ya?ml)))([-_.].*)?""",
    re.VERBOSE | re.IGNORECASE,
)
# Such as Playwright's .auth, which holds the cookies of a session.
_MAY_HOLD_SECRETS = re.compile(
    r"(.*[._-])?(o?auth|tokens?|keys?|creds|credentials?|vault|private|certs?|cookies?)(\.(json|txt|ya?ml))?",
    re.IGNORECASE,
)
_PROSE_OR_DATA = re.compile(
    r"[^.].*\.(mdx?|markdown|txt|rst|adoc|org|jsonl?|ya?ml|csv|tsv|log|html|svg|png|(db|sqlite3?)(-\w+)?)",
    re.IGNORECASE,
)


def is_note(relative_path: str, is_folder: bool = False) -> bool:
    names = relative_path.split("/")
    if names[-1] in _INERT_DOTFILES and not any(name.startswith(".") for name in names[:-1]):
        return not is_folder
    folders = names if is_folder else names[:-1]
    dotted = [name for name in folders if name.startswith(".")]
    if len(dotted) != 1 or _CONFIGURES_A_TOOL.fullmatch(dotted[0]):
        return False
    if not is_folder and not _PROSE_OR_DATA.fullmatch(names[-1]):
        return False
    if dotted[0] in _KEPT_FOR_NOTES:
        return True
    below = names[names.index(dotted[0]) + 1 :]
    is_yaml = names[-1].lower().endswith((".yml", ".yaml"))  # in a tool's folder, nearly always its settings
    return not (is_yaml or any(map(_STEERS.fullmatch, below)) or any(map(_MAY_HOLD_SECRETS.fullmatch, dotted + below)))
