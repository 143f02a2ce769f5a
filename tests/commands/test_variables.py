"""Variables that a command sets for the programs that it runs."""

from support.tables import lines


@lines("""
    CI=1 NODE_ENV=test npm test
    DATABASE_URL=postgres://me:pw@localhost:5432/test?sslmode=disable pytest
    DATABASE_URL=sqlite:///:memory: pytest
    DB_HOST=127.0.0.1 pytest
    JAVA_HOME=/usr/lib/jvm/java-21-openjdk mvn test
    CFLAGS='-O1 -fsanitize=address,undefined' make test
    RUSTFLAGS='-C target-cpu=native' cargo test
    PATH=/opt/homebrew/opt/node@20/bin:$PATH npm test
    export PATH="$HOME/.nvm/versions/node/v22.1.0/bin:$PATH" && npm test
    export ANDROID_HOME=~/Library/Android/sdk JAVA_HOME=~/.sdkman/candidates/java/current && ./gradlew test
    DEVELOPER_DIR=/Applications/Xcode-beta.app/Contents/Developer swift build
""")
def test_harmless(pristine, command):
    assert pristine.bash(command).decision == "allow"


@lines("""
    DATABASE_URL=postgres://db.example.com/shop pytest
    export TEST_STORE=mongodb+srv://localhost@db.example.com/shop; pytest
    DB_HOST=db.example.com pytest
    PGHOST=db.example.com pytest
    JAVA_HOME=/usr/lib/jvm/../../../tmp/a mvn test
    PATH=/opt/kit/bin:$PATH npm test
    PATH=/opt/homebrew/opt/../../../tmp/bin:$PATH npm test
    PATH='~/.volta/bin':$PATH npm test
    ANDROID_HOME=/tmp/sdk ./gradlew test
    XDG_CONFIG_HOME=~/.local git status
    CFLAGS=-fplugin=a.so make test
    RUSTFLAGS='-C linker=a' cargo test
""")
def test_steering(pristine, command):
    assert pristine.bash(command).cause.description.startswith("sets ")


def test_an_interpreter_in_a_toolchains_folder_is_judged_by_its_name(pristine):
    verdict = pristine.bash("/opt/homebrew/opt/node@20/bin/node src/index.ts")
    assert verdict.cause.fix.value.endswith("node src/index.ts:*")
