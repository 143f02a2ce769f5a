"""Which variables can change what a command runs or where it writes."""

from __future__ import annotations

import re
from typing import Literal

from vannevar.shell.values import is_known, is_number

Meaning = Literal["harmless", "steers", "output", "imports"]

# The shell gives these a meaning whether or not they are exported. zsh ties some lower-case names to them.
_SHELL = re.compile(
    r"""PATH|HOME|PWD|OLDPWD|IFS|CDPATH|ENV|BASH\w*|SHELLOPTS|GLOBIGNORE|GLOBSORT|EXECIGNORE|POSIXLY_CORRECT|PS[0-4]
    |PROMPT\w*|FUNCNAME|FPATH|ZDOTDIR|ZSH_\w+|(READ)?NULLCMD|TMPPREFIX|ARGV0|STTY|MODULE_PATH|HISTFILE|E?[UG]ID|USERNAME
    |RANDOM|SRANDOM|LINENO|PPID|PIPESTATUS|DIRSTACK|path|cdpath|fpath|module_path|argv|pipestatus|dirstack|histchars
    |options|commands|functions|aliases|galiases|saliases|nameddirs|watch|HISTCHARS|KEYBOARD_HACK|ARGC|GROUPS""",
    re.VERBOSE,
)
# The shell evaluates what is assigned to these as arithmetic.
_INTEGERS = re.compile(
    r"SECONDS|OPTIND|COLUMNS|LINES|SHLVL|HISTCMD|HISTSIZE|SAVEHIST|MAILCHECK|FUNCNEST|KEYTIMEOUT|LISTMAX"
    r"|ERRNO|TRY_BLOCK_(ERROR|INTERRUPT)"
)
_HARMLESS = re.compile(
    r"""GIT_(AUTHOR|COMMITTER)_(NAME|EMAIL|DATE)|GIT_(TERMINAL_PROMPT|OPTIONAL_LOCKS|MERGE_AUTOEDIT|CONFIG_NOSYSTEM)
    |GIT_LFS_SKIP_SMUDGE|PYTHON(UNBUFFERED|DONTWRITEBYTECODE|HASHSEED|IOENCODING|UTF8|FAULTHANDLER|DEVMODE|OPTIMIZE)
    |PYTHON(ASYNCIODEBUG|TRACEMALLOC|NOUSERSITE|SAFEPATH)|NODE_(ENV|NO_WARNINGS|DISABLE_COLORS|DEBUG)|CGO_ENABLED
    |CARGO_(TERM_\w+|INCREMENTAL|BUILD_JOBS|NET_OFFLINE|LOG|PROFILE_\w+)|UV_(NO_\w+|OFFLINE|FROZEN|LOCKED|LINK_MODE)
    |DOTNET_(NOLOGO|CLI_TELEMETRY_OPTOUT|CLI_UI_LANGUAGE|ENVIRONMENT|ROLL_FORWARD|SKIP_FIRST_TIME_EXPERIENCE)
    |PYTEST_DISABLE_PLUGIN_AUTOLOAD|(npm_config|NPM_CONFIG)_(loglevel|LOGLEVEL|color|COLOR|progress|fund|audit)
    |DOCKER_BUILDKIT|GH_(REPO|PROMPT_DISABLED|FORCE_TTY|NO_UPDATE_NOTIFIER)|RUBY_YJIT_ENABLE|TF_(LOG|IN_AUTOMATION)
    |PHP_CS_FIXER_IGNORE_ENV""",
    re.VERBOSE,
)
_NO_FLAGS_THAT_STEER = (
    r"( *(--max[-_]old[-_]space[-_]size=\d+|--(experimental-(vm-modules|strip-types|sqlite)|no-warnings|no-deprecation"
    r"|trace-\w+|enable-source-maps|expose-gc|openssl-legacy-provider)|-mod=(readonly|vendor)|-(count|tags|p)=[\w,]+"
    r"|-buildvcs=false|-race|-trimpath|-[ADW] ?(?![lap],)[\w:=-]+|--cfg[ =]\w+|-O\w?|-g\d?|-std=[\w+]+|-j\d*|-[qvx]+"
    r"|-Xm[sx]\d+\w?|-fsanitize=[\w,-]+|-fno-omit-frame-pointer|-fPI[CE]|-W(all|extra|error|pedantic)"
    r"|-C ?(target-cpu|opt-level|debuginfo|overflow-checks|debug-assertions)=[\w-]+)(?= |$))* *"
)
_HARMLESS_VALUES = (
    (re.compile(r"(\w+_)?(PAGER|EDITOR)|VISUAL|MANPAGER|BROWSER"), re.compile("|cat|true|:|less|none")),
    (re.compile(r"\w*(FLAGS|OPTS|_OPTIONS|OPT)"), re.compile(_NO_FLAGS_THAT_STEER)),
    (re.compile(r"GIT_CONFIG_(GLOBAL|SYSTEM)"), re.compile("/dev/null")),
    (re.compile(r"GIT_TRACE\w*"), re.compile("[012]|true|false")),
    (re.compile(r"GOTOOLCHAIN|GOWORK|GOPROXY"), re.compile("local|off|auto")),
    (re.compile(r"CC|CXX"), re.compile(r"(cc|c\+\+|gcc|g\+\+|clang|clang\+\+)(-\d+)?")),
    (
        re.compile(r"JAVA_HOME"),
        re.compile(r"(/usr/lib/jvm|/Library/Java|/opt/homebrew|/usr/local/opt)(/\w[\w.@+-]*)+/?"),
    ),
    (re.compile(r"PYTHONWARNINGS"), re.compile(r"[\w:,]*")),
    (re.compile(r"RUSTC_WRAPPER|RUSTUP_TOOLCHAIN"), re.compile(r"|stable|beta|nightly")),
)
_OUTPUT = re.compile(
    r"""TMPDIR|TMP|TEMP|GO(CACHE|TMPDIR|COVERDIR|MODCACHE)|CARGO_TARGET_DIR|COVERAGE_FILE|PYTHONPYCACHEPREFIX
    |XDG_CACHE_HOME|\w+_CACHE(_DIR)?""",
    re.VERBOSE,
)
# Tests empty whatever database they are given.
_DATABASE_URL = re.compile(r"(jdbc:)?(postgres|mysql|mariadb|mongodb|redis|sqlserver|mssql|clickhouse)[\w+]*://", re.I)
_DATABASE_HOST = re.compile(r"PGHOST|(\w+_)?(DB|DATABASE|POSTGRES|MYSQL|MONGO(DB)?|REDIS)_(HOST|UR[LI])")
_THIS_MACHINE = re.compile(r"(sqlite\w*|file):.*|(.*://([^/]*@)?)?((localhost|127\.0\.0\.1|\[::1\])(:\d+)?)?(/[^@]*)?")
_IMPORTS = re.compile(r"PYTHONPATH|MYPYPATH|NODE_PATH|RUBYLIB|BUNDLE_GEMFILE|VIRTUAL_ENV")
_STEERS = re.compile(
    r"""(LD|DYLD|GIT|GH|CARGO|RUSTUP|UV|PIP|POETRY|PDM|HATCH|TOX|NODE|NPM|YARN|PNPM|COREPACK|BUN|DENO|BUNDLE|GEM|CGO|DOTNET
       |COMPLUS|CORECLR|MISE|JUST|TASK|CMAKE|DOCKER|COMPOSE|HELM|TF|SSH|SUDO|XDG|MALLOC|GLIBC|COMPOSER|ERL|PRE_COMMIT)_\w*
    |(KUBECTL|RSYNC|CURL|CLOUDSDK|AGENT_BROWSER|PLAYWRIGHT_MCP)_\w+|AWS_ENDPOINT_URL\w*|ADB_SERVER_SOCKET
    |MAGICK_\w+_PATH|FFREPORT|TEXMF\w+|shell_escape\w*|open(in|out)_any\w*|LATEXMKRCSYS|R_(PROFILE|ENVIRON)\w*|CPATH
    |(PYTHON|PERL|RUBY|LUA|LESS|MAKE|RUSTC|RUSTDOC|MSBUILD|ZIP|UNZIP|PHP|AWK|GAWK|TAR_|GCC_|SQLITE_)\w*
    |\w*(FLAGS|OPTS|OPT|OPTIONS|PAGER|EDITOR|ASKPASS|PROXY|PRELOAD|PLUGINS?|WRAPPER|HOOKS?|SHELL)
    |\w*(CONFIG|CONFIG_(FILE|PATH|DIR|HOME)|RCFILE|_HOME|_COMMAND|_CMD|_EXEC|_EXECUTABLE(_PATH)?|_BIN|_BINARY(_PATH)?|_PROGRAM)
    |\w*(LIBRARY|INCLUDE|CLASS|LOC|GCONV_|COMPILER_|MAN)PATH|\w*_LIBRARY_PATH|(WGET|INPUT|PYLINT|CURL|NET|PSQL)RC
    |GO(ROOT|PATH|BIN|ENV|TOOLCHAIN|WORK|CACHEPROG|AUTH)|GCCGO|CC|CXX|CPP|FC|LD|AR|AS|RUSTFMT|VISUAL|BROWSER|TAPE|GZIP|BZIP2?
    |XZ_DEFAULTS|MAGIC|SIMPLE_BACKUP_SUFFIX|VERSION_CONTROL|SSLKEYLOGFILE|HOSTALIASES|RES_OPTIONS|SKIP|HUSKY|LEFTHOOK""",
    re.VERBOSE | re.IGNORECASE,
)


def meaning(name: str, value: str, exported: bool) -> Meaning:
    if _SHELL.fullmatch(name) or (_INTEGERS.fullmatch(name) and not is_number(value)):
        return "steers"
    # An assignment alone changes a variable that was exported already, and those have upper-case names.
    if not (exported or name.isupper() or name.endswith("_proxy")) or _HARMLESS.fullmatch(name):
        return "harmless"
    if is_known(value) and any(names.fullmatch(name) and values.fullmatch(value) for names, values in _HARMLESS_VALUES):
        return "harmless"
    if _OUTPUT.fullmatch(name) and (exported or name == "TMPDIR"):
        return "output"
    if exported and (_DATABASE_URL.match(value) or _DATABASE_HOST.fullmatch(name)):
        return "harmless" if is_known(value) and _THIS_MACHINE.fullmatch(value) else "steers"
    if _IMPORTS.fullmatch(name):
        return "imports"
    return "steers" if _STEERS.fullmatch(name) and (exported or _is_often_exported(name)) else "harmless"


def _is_often_exported(name: str) -> bool:
    """Scripts use names such as CONFIG, FLAGS and GIT_SHA for their own ends, which no program sees."""
    return bool(
        re.fullmatch(
            r"""(?ix)(LD|DYLD|XDG|SSH|DOCKER)_\w+|GIT_(DIR|WORK_TREE|INDEX_FILE|EXEC_PATH|SSH\w*|CONFIG\w*|EXTERNAL_DIFF)
            |\w*(PAGER|EDITOR|ASKPASS|PROXY|_HOME)|VISUAL|SHELL|LESS\w*|NODE_OPTIONS|GO(ROOT|PATH|FLAGS)|CC|CXX|KUBECONFIG
            |(C|CXX|CPP|LD|RUST|MAKE)FLAGS|RIPGREP_CONFIG_PATH|PYTHON(HOME|STARTUP)|RUBYOPT|PERL5\w+""",
            name,
        )
    )
