"""The folders that a build empties without being told to, such as Maven's `target`.

What the build itself put there is no loss, and only the names can tell that from somebody's work.
"""

from __future__ import annotations

import os
import re
from collections.abc import Sequence

from vannevar.commands.engine.call import Call
from vannevar.host import is_within
from vannevar.host.git import find_repository

JVM_PRODUCTS = r""".+\.([jwea]ar|zip|tar\.gz|exec|original|log|pom|asc)|(test-|it-)?classes|generated.*|maven-.+|libs?
    |.*(reports?|results)|site|tmp|resources|kotlin.*|intermediates|outputs|distributions|(api)?docs|jacoco.*|scripts
    |install|spotless.*|checkstyle.*|pmd.*|spotbugs.*|quarkus.*|native.*|streams|scala-.+|global-logging|stale|uberjar
    |task-temp-directory|dependency.*|antrun|surefire.*|.+-\d+\.\d.*|resolvedMainClassName"""
WEB_PRODUCTS = r""".+\.(html|[cm]?js|d\.[cm]?ts|css|map|json|xml|ico|png|svg|woff2?|wasm|webmanifest|tsbuildinfo|gz)
    |robots\.txt|CNAME|_?(assets|astro|app)|static|css|js|img|images|fonts|FontAwesome|chunks|client|server|browser|sb-.+
    |\d+|page\d+|classes|interfaces|functions|modules|types|variables|enums|media"""
APP_PRODUCTS = r"""app|ios|macos|linux|windows|web|\w*_assets|test_cache|[0-9a-f]{32}.*|config\.yaml
    |.+\.(json|tar\.gz|zip)|.*checksums\.txt|.+_(linux|darwin|windows|freebsd)_.+"""


def empty_folder(call: Call, folder: str, products: str, copied_from: Sequence[str] = ()) -> None:
    """Record the loss of each entry that the build does not make. It may copy those of the folders `copied_from`."""
    for place in filter(call.host.is_folder, call.places(folder)):
        call.use("delete", *[moved for moved in call.overlay.moves if is_within(moved, place)])
        if call.area(place) != "project" or _is_plainly_ignored(call, place):
            continue
        sources = (name for source in copied_from for real in call.places(source) for name in call.host.names(real))
        copies = set(map(_stem, sources))
        foreign = [
            f"{place}/{name}"
            for name in call.host.names(place)
            if name[0] != "." and _stem(name) not in copies and not re.fullmatch(products, name, re.VERBOSE)
        ]
        if foreign and (repository := find_repository(call.host, place)):
            call.use("delete", *sorted(set(foreign) - repository.ignored(foreign)))


def empty_site(call: Call, folder: str) -> None:
    """For a build of JavaScript, whose output may mirror the sources, the pages and the static files."""
    empty_folder(call, folder, WEB_PRODUCTS, ("src", "src/pages", "public", "static"))


def clean_modules(call: Call, folder: str, manifests: Sequence[str], root: str = ".") -> None:
    """A JVM build empties the folder in the project's root, and in each module directly below it."""
    names = (name for place in call.places(root) for name in call.host.names(place))
    modules = [name for name in names if any(call.exists(f"{root}/{name}/{manifest}") for manifest in manifests)]
    for module in (".", *modules):
        empty_folder(call, f"{root}/{module}/{folder}", JVM_PRODUCTS)


def _stem(name: str) -> str:
    return name.partition(".")[0]


def _is_plainly_ignored(call: Call, place: str) -> bool:
    """Nearly every project says so beside the folder, which spares an everyday build a call to git."""
    parent, name = os.path.split(place)
    lines = (call.host.text(f"{parent}/.gitignore") or "").split()
    is_named = any(line.removeprefix("**/").strip("/") == name for line in lines)
    is_cleaning = any("clean" in word for word in call.origin.argv)  # then ask git about files added by force
    return is_named and not is_cleaning and not any(line.startswith("!") and name in line for line in lines)
