"""The folders in which installers and version managers keep tools. A program there is taken at its name."""

from __future__ import annotations

import re

from vannevar.host import Host

_VERSION = r"\w[\w.@+-]*"
SYSTEM_FOLDERS = frozenset(
    "/bin /sbin /usr/bin /usr/sbin /usr/libexec /usr/local/bin /usr/local/go/bin /opt/homebrew/bin".split()
)
# The root of one toolchain, as JAVA_HOME and its kin name it.
_TOOLCHAIN = rf"""
    (/opt/homebrew|/usr/local)/opt/{_VERSION}(/libexec(/openjdk\.jdk/Contents/Home)?)?
  | /usr/lib/jvm/{_VERSION} | (~|)/Library/Java/JavaVirtualMachines/{_VERSION}/Contents/Home
  | /Applications/(Xcode[\w.-]*\.app/Contents/Developer|Android\ Studio\.app/Contents/jbr/Contents/Home)
  | /usr/local/go | /home/linuxbrew/\.linuxbrew | ~/(Library/Android/sdk|Android/Sdk)(/ndk/{_VERSION})?
  | ~/\.(nvm/versions/node|(py|rb|nod|go)env/versions|rustup/toolchains|rubies)/{_VERSION}
  | ~/\.(asdf/installs|local/share/mise/installs|sdkman/candidates)/{_VERSION}/{_VERSION}
  | ~/\.(local|cargo|bun|deno|dotnet|volta|nvm|pyenv|rbenv|asdf|nix-profile|ghcup|pub-cache) | ~/(go|flutter)
"""
_TOOLCHAIN_ROOT = re.compile(rf"({_TOOLCHAIN})/?", re.VERBOSE | re.ASCII)
_PROGRAM_FOLDER = re.compile(
    rf"""({_TOOLCHAIN})/(bin|shims|platform-tools|emulator)
      | ~/(\.dotnet(/tools)?|\.local/share/(mise/shims|pnpm)|Library/pnpm)""",
    re.VERBOSE | re.ASCII,
)
_NAMES_A_TOOLCHAIN = re.compile(
    r"(JAVA|ANDROID|ANDROID_NDK|VOLTA)_HOME|(ANDROID_SDK|ANDROID_NDK|DOTNET|FLUTTER|PYENV|RBENV)_ROOT"
    r"|GOROOT|DEVELOPER_DIR|NVM_DIR|BUN_INSTALL"
)


def holds_installed_tools(host: Host, folder: str) -> bool:
    return bool(_PROGRAM_FOLDER.fullmatch(_with_tilde(host, folder)))


def picks_a_toolchain(host: Host, variable: str, value: str) -> bool:
    return bool(_NAMES_A_TOOLCHAIN.fullmatch(variable) and _TOOLCHAIN_ROOT.fullmatch(_with_tilde(host, value)))


def _with_tilde(host: Host, path: str) -> str:
    """A tilde that the shell has left as it is names a folder of the project."""
    if not path.startswith("/"):
        return ""
    return "~" + path.removeprefix(host.home) if path.startswith(f"{host.home}/") else path
