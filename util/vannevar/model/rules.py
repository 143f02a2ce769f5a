"""Every rule that can decide an effect. `policy/wording.py` has the words for each."""

from enum import Enum


class Rule(str, Enum):
    # Shipped, by the kind of effect
    EFFECT = "effect"
    MISREAD_NAME = "misread-name"
    SCRIPT_OUTPUT = "script-output"
    # Shipped, by the path
    OPEN_PLACE = "open-place"
    STREAM = "stream"
    CLIENT_FILE = "client-file"
    OUTSIDE = "outside"
    READ_ONLY = "read-only"
    DOTFILE = "dotfile"
    TOOL_SETTINGS = "tool-settings"
    SECRET_FILE = "secret-file"
    PRIVATE_KEY = "private-key"
    GUARDED_FILE = "guarded-file"
    GIT_FILE = "git-file"
    DISK = "disk"
    HOME = "home"
    WHOLE_PLACE = "whole-place"
    SHARED_WILDCARD = "shared-wildcard"
    ENVIRONMENT = "environment"
    UNSAVED = "unsaved"
    UNSAVED_SECRET = "unsaved-secret"  # or a repository
    # Shipped, about the call as a whole
    SENDS_SECRET = "sends-secret"
    OTHER_TOOL = "other-tool"
    LEAVES_SANDBOX = "leaves-sandbox"
    NO_COPY = "no-copy"  # what it would destroy could not be saved for undo
    ERROR = "error"
    # The user's, each named after its key in the settings
    BUILTIN_COMMANDS = "builtinCommands"
    BASH_COMMANDS = "bashCommands"
    ASK_COMMANDS = "askCommands"
    DENY_COMMANDS = "denyCommands"
    ALLOW_EFFECTS = "allowEffects"
    ASK_EFFECTS = "askEffects"
    DENY_EFFECTS = "denyEffects"
    ALLOW_TOOLS = "allowTools"
    ASK_TOOLS = "askTools"
    DENY_TOOLS = "denyTools"
    ALLOW_HOSTS = "allowHosts"
    WRITE_HOSTS = "writeHosts"
    ASK_HOSTS = "askHosts"
    DENY_HOSTS = "denyHosts"
    ALLOW_REMOTES = "allowRemotes"
    ALLOW_CONTAINERS = "allowContainers"
    ALLOW_LIBRARIES = "allowLibraries"
    # The user's, saved in the client
    CLIENT_ALLOW = "permissions.allow"
    CLIENT_ASK = "permissions.ask"
    CLIENT_DENY = "permissions.deny"


# The user's own rules that no approval overrules.
TIGHTENING = frozenset(rule for rule in Rule if rule.value.startswith(("ask", "deny")))
