"""The names that build tools give to what they make."""

import os
import re

from vannevar.host.disk import Host

BUILD_OUTPUT = re.compile(
    r"""build|builds|_build|dist|out|bin|obj|lib|esm|cjs|target|coverage|htmlcov|node_modules|__pycache__|_site|DerivedData
    |test-results|playwright-report|storybook-static|TestResults|CMakeFiles|cmake-build-\w+|zig-(out|cache)|.+\.egg-info
    |\.(next|nuxt|output|svelte-kit|astro|turbo|nx|vite|parcel-cache|cache|docusaurus|angular|nyc_output|gradle|build|tox|nox)
    |\.(\w+_cache|eslintcache|stylelintcache|coverage|hypothesis|DS_Store|dart_tool|zig-cache)
    |.+\.(py[co]|o|obj|a|so|dylib|class|beam|tsbuildinfo|test|gcda|gcno|profraw)|(coverage|cover)\.(out|xml|html)|lcov\.info""",
    re.VERBOSE,
)
# Sources go by these names too, and stock .gitignore files hide them at any depth.
_ALSO_SOURCES = frozenset({"lib", "bin", "out", "obj", "esm", "cjs", "builds"})
_MANIFEST = re.compile(
    r"package\.json|go\.mod|Makefile|CMakeLists\.txt|pom\.xml|build\.gradle(\.kts)?|.+\.(\w\wproj|sln)"
)


def is_output(host: Host, path: str) -> bool:
    """Whether the entry itself has such a name, where a build would put it."""
    folder, name = os.path.split(path)
    if name in _ALSO_SOURCES:
        return any(map(_MANIFEST.fullmatch, host.names(folder)))
    return bool(BUILD_OUTPUT.fullmatch(name))


def is_build_output(relative_path: str) -> bool:
    """Whether it, or a folder on the way to it, has such a name."""
    return any(map(BUILD_OUTPUT.fullmatch, relative_path.split("/")))
