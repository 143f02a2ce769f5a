"""Compilers, build systems and linters, judged as a user meets them."""

import pytest

from support.tables import lines


@lines(r"""
    go test -v -run 'TestA|TestB' -count=1 -timeout 5m ./src/... 2>&1 | tail -5
    go test ./... -short -coverprofile=/tmp/c.out && go tool cover -func=/tmp/c.out
    go test $(go list ./... | grep -v /e2e)
    go test -bench=. -benchmem -run '^$' ./src -args -update
    GOOS=linux GOARCH=arm64 CGO_ENABLED=0 go build -trimpath -ldflags="-s -w" -o /dev/null ./...
    go build -ldflags "-X 'main.name=a b' -X main.commit=$(git rev-parse HEAD)" .
    ls "$(go env GOMODCACHE)/github.com"; grep -rn Open $(go env GOPATH)/pkg/mod/example.com
    $(go env GOPATH)/bin/golangci-lint run --new-from-rev=HEAD~1 ./...
    gofmt -l $(git ls-files '*.go')
    gofmt -w . && go vet ./... && go doc net/http.Client
    cargo +1.80.0 clippy --workspace --all-targets -- -D warnings -Aclippy::pedantic
    cargo +nightly fmt --all -- --check --config imports_granularity=Crate
    cargo test -p core --test api -- --exact a::b --ignored --skip slow
    cargo test --manifest-path src/Cargo.toml --features a,b -j4
    RUSTDOCFLAGS='-D warnings' cargo doc --no-deps
    dotnet test src/A.csproj --logger:trx --collect:"XPlat Code Coverage" -- RunConfiguration.MaxCpuCount=1
    dotnet test /p:CollectCoverage=true /p:CoverletOutputFormat=cobertura -l "trx;LogFileName=a.trx"
    dotnet build -warnaserror -p:NoWarn=CS1591%3BCS0168 -p:EnableWindowsTargeting=true /v:m -m:1
    ./gradlew --no-daemon :app:assembleDebug :app:lintDebug ktlintCheck -x test -Dorg.gradle.jvmargs=-Xmx4g
    ./gradlew :core:dependencies --configuration runtimeClasspath
    ./mvnw -B -ntp verify -Dit.test=ApiIT -Dsurefire.failIfNoSpecifiedTests=false -T1C
    mvn -q test -Dtest=com.example.ATest#works -Dspring.profiles.active=test -DargLine=-Xmx1g
    mvn help:evaluate -Dexpression=project.version -q -DforceStdout
    RAILS_ENV=test bundle exec rspec spec/a_spec.rb:3 'spec/b_spec.rb[1:2]' --format documentation
    bundle exec rake test TEST=test/a_test.rb TESTOPTS="-n /works/"
    bundle exec ruby -Ilib:test test/a_test.rb --name /works/
    xcodebuild -project A.xcodeproj -scheme A -destination 'generic/platform=iOS' build 2>&1 | xcbeautify
    swift build -c release -Xswiftc -warnings-as-errors
    g++ -std=c++20 -Wall -Wextra -g -fno-omit-frame-pointer -march=native -DN=1 -I src src/a.cc -o /tmp/a
    cmake -B build -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_CXX_FLAGS='-Wall -O2' -DA:BOOL=ON
    mkdir -p build && cd build && cmake .. && cmake --build . --parallel -- -j4 && ctest -V
    php artisan test --compact tests/Feature/ATest.php
    ./vendor/bin/phpstan analyse --no-progress && vendor/bin/pint --test
    MIX_ENV=test mix compile && mix format --check-formatted
    find src -name '*.sh' | xargs shellcheck
    actionlint .github/workflows/ci.yml && yamllint .github
""")
def test_everyday_use_is_approved(pristine, command):
    assert pristine.bash(command).decision == "allow"


@lines(r"""
    go test ./... -exec=./x
    go test --exec ./x
    go build -toolexec ./x
    go vet -vettool=./x
    go build -ldflags=-extld=./x
    go build -ldflags '-X a=b -extldflags "-B /tmp"'
    go build -ldflags "-X main.version=$(cat notes.txt)"
    go build -gcflags '-cpuprofile ../other/a'
    go build -o ~/bin/a
    go test -coverprofile ../other/c.out
    go test ./src -args -out=../other/a
    go test ../other/...
    go -C ../other test
    go list -m example.com/a@latest
    go mod vendor -o src
    go tool dlv debug
    gofmt -w "$(go env GOMODCACHE)/a.go"
    rm -rf $(go list ./...)
    cat "$(GOMODCACHE=/etc go env GOMODCACHE)/passwd"
    cat "$(go env GOPATH)/../.bashrc"
    cat "$(go list -f '{{.Dir}}' ./...)/a"
    gofmt .env
    gotestsum -- -exec ./x
    cargo +nightly run
    cargo +nightly --config 'target.x.runner="./x"' test
    cargo test --config a.toml
    cargo test -- --logfile ../other/a
    cargo clippy -- -Clinker=./x
    cargo clippy -- @arguments
    cargo fmt -- ../other/a.rs
    cargo build --manifest-path ../other/Cargo.toml
    cargo fmt --manifest-path ~/.cargo/registry/a/Cargo.toml
    cargo install --list ripgrep
    CARGO_TARGET_DIR=src cargo clean
    cargo my-alias
    rustc --emit=asm=../other/a a.rs
    dotnet build /p:OutDir=../other/
    dotnet build /P:CustomAfterMicrosoftCommonTargets=/tmp/a.targets
    dotnet build -p:DeployOnBuild=true
    dotnet build /logger:A,a.dll
    dotnet build @arguments
    dotnet build -t:Publish
    dotnet test -e LD_PRELOAD=a.so
    dotnet test --logger 'trx;LogFileName=../other/a'
    dotnet format ../other/a.sln
    dotnet new console -o ../other
    dotnet ef database drop
    ./gradlew test publish
    ./gradlew :app:installDebug
    ./gradlew build --scan
    ./gradlew -I a.gradle test
    ./gradlew -p ../other test
    ./gradlew properties
    mvn test -DargLine=-javaagent:a.jar
    mvn test -Djvm=./x
    mvn org.example:a:1:test
    mvn help:evaluate -Dexpression=project.name -Dexpression=settings.servers
    mvn help:evaluate -Dexpression=project.name -D expression=settings.servers
    java A.java
    javac @arguments
    sbt 'test; publish'
    sbt 'testOnly A' run
    bazel test --run_under=./x //...
    ruby /tmp/test/a_test.rb
    ruby test/../bin/a_test.rb
    ruby -c -r ./a.rb b.rb
    rake test RUBYOPT=-r./a
    rake test TEST='a.rb;id'
    rake test db:reset
    rake --trace deploy
    rails test db:drop
    bundle exec rails console
    rubocop -A ../other
    rspec -o ../other/a
    xcodebuild -derivedDataPath ~/a build
    xcodebuild build OTHER_CFLAGS=-fplugin=a
    xcrun simctl erase all
    plutil -convert xml1 .github/workflows/ci.yml
    gcc -E .env
    gcc -include .env a.c
    gcc a.c -o../other/a
    gcc -B/tmp a.c
    gcc -fdump-tree-all=../other/a a.c
    gcc -Wp,-MD,../other/a a.c
    gcc @arguments
    clang-tidy a.c -- -Xclang -load -Xclang a.so
    cmake -E rm -rf src
    cmake -P a.cmake
    cmake --install build
    cmake --build build --target all install
    cmake --build build -- install
    cmake -DCMAKE_PROJECT_INCLUDE=/tmp/a.cmake
    ninja -C build deploy
    php -d auto_prepend_file=a.php vendor/bin/phpunit
    php -d extension=a.so artisan test
    php artisan migrate:fresh
    php -v -S localhost:8000
    php -S localhost:8000 -v
    mix do compile, ecto.drop
    mix cmd rm -rf src
    nix run nixpkgs#hello
    nix eval --impure --expr 'builtins.readFile ~/.bashrc'
    shfmt -w ../other/a.sh
    yamlfmt .github/workflows/ci.yml
    shellcheck .env
    codespell -C2 .
    semgrep -e '$X' -l generic --no-git-ignore
    gitleaks detect -v --redact=0
    ruby -W1e'exit' test/a_test.rb
    rake test TESTOPTS='-n /a/|id'
    php artisan schedule:test
    ktlint installGitPreCommitHook
    stylua '{.github,src}/a.lua'
""")
def test_anything_more_asks(pristine, command):
    assert pristine.bash(command).decision == "ask"


@pytest.mark.parametrize(
    ("module", "files", "decision"),
    [
        ("example.com/Lib", {}, "allow"),
        ("example.com/absent", {}, "ask"),
        ("example.com/unlisted", {}, "ask"),
        ("example.com/Lib", {"go.work": "use .\n"}, "ask"),
        ("example.com/Lib", {"vendor/modules.txt": ""}, "ask"),
        ("example.com/Lib", {"go.mod": "require example.com/Lib v1.2.0\nreplace example.com/Lib => /etc\n"}, "ask"),
        ("example.com/Lib", {"go.mod": "\ufeffmodule a\r\nrequire example.com/Lib v1.2.0\r\n"}, "allow"),
    ],
)
def test_a_go_module_is_found_in_the_cache(box, module, files, decision):
    box.write("../go/pkg/mod/example.com/!lib@v1.2.0/a.go", "package lib\n")
    box.write("go.mod", "require (\n\texample.com/Lib v1.2.0 // indirect\n\texample.com/absent v1.0.0\n)\n")
    for path, text in files.items():
        box.write(path, text)
    assert box.bash(f"cat $(go list -m -f '{{{{.Dir}}}}' {module})/a.go").decision == decision


@pytest.mark.parametrize("name", ["GOPATH", "GOMODCACHE"])
def test_go_env_follows_the_environment(box, name):
    environment = {**box.env, name: str(box.home / "elsewhere")}
    assert box.bash("cat $(go env GOMODCACHE)/a.go", environment=environment).decision == "allow"
    assert box.bash("cat ~/go/pkg/mod/a.go", environment=environment).decision == "ask"


@pytest.mark.parametrize(
    ("rakefile", "decision"),
    [
        ("task default: :test\n", "allow"),
        ("task :default => [:spec, :rubocop]\n", "allow"),
        ("\ufefftask default: %i[spec standard]\r\n", "allow"),
        ("task default: %i[spec deploy]\n", "ask"),
        ("task default: :test\ntask default: :deploy\n", "ask"),
        ("task default: :test do\n  sh 'git push'\nend\n", "ask"),
        ("", "ask"),
    ],
)
def test_rake_alone_runs_the_default_task(box, rakefile, decision):
    box.write("Rakefile", rakefile)
    assert box.bash("bundle exec rake").decision == decision


@pytest.mark.parametrize(
    ("scripts", "decision"),
    [
        ({"test": ["Composer\\Config::disableProcessTimeout", "@php artisan test"]}, "allow"),
        ({"test": ["@test", "@style"], "style": "pint --test"}, "allow"),
        ({"test": ["phpunit", "@after"], "after": "git push"}, "ask"),
        ({"test": "@after ../other", "after": "rm -r"}, "ask"),
        ({"test": "@composer install"}, "ask"),
    ],
)
def test_a_composer_script_counts_as_its_steps(box, scripts, decision):
    box.write("composer.json", {"scripts": scripts})
    assert box.bash("composer test").decision == decision


@pytest.mark.parametrize(
    ("pattern", "command", "decision"),
    [
        ("cargo run:*", "cargo +nightly run --release", "allow"),
        ("go test:*", "go test -exec ./x", "ask"),
        ("go build:*", "go build -ldflags=-extld=./x", "ask"),
        ("rake:*", "rake db:migrate", "allow"),
        ("rake:*", "rake db:drop", "ask"),
        ("rake db:drop:*", "rake db:drop", "allow"),
    ],
)
def test_a_pattern_covers_only_ordinary_use(box, pattern, command, decision):
    box.settings(bashCommands=[pattern])
    assert box.bash(command).decision == decision
