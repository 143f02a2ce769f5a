"""The names that build tools give to what they make."""

import re

BUILD_OUTPUT = re.compile(
    r"""build|builds|_build|dist|out|bin|obj|lib|esm|cjs|target|coverage|htmlcov|node_modules|__pycache__|_site|DerivedData
    |test-results|playwright-report|storybook-static|TestResults|CMakeFiles|cmake-build-\w+|zig-(out|cache)|.+\.egg-info
    |\.(next|nuxt|output|svelte-kit|astro|turbo|nx|vite|parcel-cache|cache|docusaurus|angular|nyc_output|gradle|build|tox|nox)
    |\.(\w+_cache|eslintcache|stylelintcache|coverage|hypothesis|DS_Store|dart_tool|zig-cache)
    |.+\.(py[co]|o|obj|a|so|dylib|class|beam|tsbuildinfo|test|gcda|gcno|profraw)|(coverage|cover)\.(out|xml|html)|lcov\.info""",
    re.VERBOSE,
)


def is_build_output(relative_path: str) -> bool:
    """Whether it, or a folder on the way to it, has such a name."""
    return any(map(BUILD_OUTPUT.fullmatch, relative_path.split("/")))
