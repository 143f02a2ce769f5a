"""package.json scripts count as what they run, in the package that runs them."""

import pytest

from support.outcomes import outcome

SCRIPTS = {
    "test": "vitest run",
    "test:upload": "vitest run",
    "test:own": "node scripts/check.js && some-tool --flag",
    "test:odd": "echo (((",
    "lint": "eslint .",
    "prelint:pushy": "git push",
    "lint:pushy": "eslint .",
    "lint:nested": "npm run lint:pushy",
    "build": "rimraf build && tsc",
    "postbuild": "echo done",
    "build:lossy": "rm -rf src",
    "build:ship": "tsc && npm run deploy",
    "build:all": "run-s 'lint:*'",
    "ci:release": "node scripts/ci.js",
    "check": "cross-env CI=1 concurrently npm:lint npm:test",
    "check:loop": "npm run check:loop",
    "clean": "rm -rf build",
    "deploy": "node scripts/ship.js",
    "generate": "node scripts/generate.js",
    "prettier": "git push",
    "prune": "echo harmless",
}


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("npm test", "allow"),
        ("cd src && npm run build", "allow"),
        ("npm run check", "allow"),
        ("npm run clean", "allow"),
        ("npm run test:own", "allow"),
        ("npm run test:odd", "allow"),
        ("npm run test:own -- -t /api/users", "allow"),
        ("yarn typecheck", "allow"),
        ("npx prettier --check .", "allow"),
        ("pnpm lint --config=.github/workflows/ci.yml", "allow"),
        ("git checkout -b next && npm test", "allow"),
        ("npm run lint:pushy", "remote-write"),
        ("bun run lint:nested", "remote-write"),
        ("npm run build:all", "remote-write"),
        ("pnpm prettier --check .", "remote-write"),
        ("npm run build:lossy", "discard"),
        ('npm run build:lossy -- "a $(cat README.md)"', "discard"),
        ("npm run build:ship", "run-project"),
        ("npm run test:upload", "run-project"),
        ("npm run ci:release", "run-project"),
        ("npm run generate", "run-project"),
        ("npm run docker:build", "run-project"),
        ("pnpm prune", "install"),
        ("npm run check:loop", "unknown"),
        ("npm test -- --outputFile ../other/a", "write"),
        ("npm test -- --reporter 'data:text/javascript,0'", "unknown"),
        ("npm run test:own -- --out=../other/a", "write"),
        ("npm run test:own -- -exec a", "unknown"),
        ("npm run lint -- --fix .github", "write"),
        ("npm --prefix ../other test", "read"),
        ("echo {} > package.json && npm test", "unknown"),
        ("npm pkg set scripts.test=a && npm test", "unknown"),
        ("bun run rm -rf src", "discard"),
        ("bun -e 'f()' test", "unknown"),
    ],
)
def test_script(box, command, expected):
    box.write("package.json", {"scripts": SCRIPTS})
    assert outcome(box, command) == expected


@pytest.mark.parametrize("declared_in", ["package.json", "pnpm-workspace.yaml"])
@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("pnpm --filter @demo/web test", "allow"),
        ("pnpm -F web test", "allow"),
        ("pnpm -F ./packages/web test", "allow"),
        ("npm test -w packages/web", "allow"),
        ("yarn workspace @demo/web run test", "allow"),
        ("pnpm -C packages/web test", "allow"),
        ("pnpm -F web exec tsc", "allow"),
        ("pnpm build", "allow"),
        ("yarn workspaces foreach -A run build", "allow"),
        ("pnpm -F api test", "remote-write"),
        ("pnpm -F 'web...' test", "remote-write"),
        ("pnpm -r test", "remote-write"),
        ("npm test --workspaces", "remote-write"),
        ("yarn workspaces run test", "remote-write"),
        ("yarn --cwd packages/api test", "remote-write"),
        ("bun --filter @demo/api test", "remote-write"),
        ("bun --cwd packages/api test", "remote-write"),
        ("lerna run test", "remote-write"),
        ("nx run-many -t build test", "remote-write"),
        ("turbo run typecheck", "remote-write"),
        ("pnpm -F web lint", "discard"),
        ("pnpm -F web exec rm notes.txt", "discard"),
        ("pnpm -F ../other test", "read"),
    ],
)
def test_workspace(box, declared_in, command, expected):
    workspaces = ["packages/*"] * (declared_in == "package.json")
    box.write("package.json", {"workspaces": workspaces, "scripts": {"build": "turbo run build"}})
    box.write("pnpm-workspace.yaml", "" if workspaces else "packages:\n  # all\n  - 'packages/**'\n")
    box.write("turbo.json", '{"tasks": {"typecheck": {"dependsOn": ["^test"]}, // needs them\n"build": {}}}')
    web = {"test": "vitest", "build": "tsc", "lint": "rm draft.txt"}
    box.write("packages/web/package.json", {"name": "@demo/web", "scripts": web})
    box.write("packages/web/draft.txt", "unsaved")
    box.write("packages/web/notes.txt", "unsaved")
    box.write("packages/api/package.json", {"name": "@demo/api", "scripts": {"test": "git push"}})
    assert outcome(box, command) == expected


@pytest.mark.parametrize(
    ("content", "expected"),
    [(b'\xef\xbb\xbf{\r\n"scripts": {"test": "git push"}}\r\n', "remote-write"), (b"{", "unknown"), (b"[]", "unknown")],
)
def test_manifest_as_saved(box, content, expected):
    box.write("package.json", content)
    assert outcome(box, "npm test") == expected


def test_npx_installs_only_what_is_not_there(box):
    assert outcome(box, "npx vite build", cwd="src") == "install"
    box.write("node_modules/.bin/vite", "", mode=0o755)
    assert outcome(box, "npx vite build", cwd="src") == "allow"


def test_a_json_file_that_links_to_code_is_not_proved(box):
    (box.project / "data.json").symlink_to("node_modules/x/index.js")
    assert outcome(box, "node -p \"require('./data.json').version\"") == "unknown"


@pytest.mark.parametrize(
    ("pattern", "command", "expected"),
    [
        ("npm run deploy", "npm run deploy", "allow"),
        ("npm run deploy", "npm run generate", "run-project"),
        ("npm run dev", "npm run dev", "allow"),
        ("npm run:*", "npm run build:lossy", "discard"),
        ("node:*", "node -e 'f()'", "allow"),
        ("npx:*", "npx some-tool", "allow"),
        ("npx:*", "npx git push", "remote-write"),
        ("uv run:*", "uv run src/app.py", "allow"),
        ("uv run:*", "uv run git push", "remote-write"),
    ],
)
def test_pattern(box, pattern, command, expected):
    box.write("package.json", {"scripts": {**SCRIPTS, "dev": "cross-env A=1 concurrently vite 'node a.js'"}})
    box.settings(bashCommands=[pattern])
    assert outcome(box, command) == expected


def test_node_may_print_the_version_of_an_installed_package(box):
    command = "node -p \"require('y/package.json').version\""
    assert outcome(box, command) == "unknown"
    box.write("node_modules/y/package.json", {"version": "1"})
    assert outcome(box, command, cwd="src") == "allow"
