import shlex

import pytest

from support.secret_forms import PASSWORDS, forms
from vannevar.masking import holds_secret, mask

RANDOM = "aB3dE5gH7jK9mN1pQ2sT4vW6yZ8cF0xL2k"


@pytest.mark.parametrize(
    "template",
    [
        "TOKEN=@@ ./deploy.sh",
        "export AWS_SECRET_ACCESS_KEY='@@'",
        'PGPASSWORD="@@" psql',
        "MYSQL_PWD=@@ DB_PASS=@@ SECRET_KEY_BASE=@@ STRIPE_KEY=@@ make",
        "tool --password @@ --api-key=@@ --client-secret '@@' -token @@",
        "curl -H 'Authorization: Bearer @@' -H \"X-Api-Key: @@\" -H 'Cookie: @@' localhost",
        "curl -H 'Authorization: token @@' -H 'Authorization: @@' localhost",
        "curl -u @@ 'localhost/?access_token=@@&page=2&key=@@'",
        """curl -d '{"password":"@@", "apiKey": "@@"}' -d "{\\"token\\": \\"@@\\"}" localhost""",
        "psql postgres://me:@@@localhost/db && redis-cli -u redis://:@@@localhost",
        "mysql -u root -p@@ db; sshpass -p @@ ssh box; docker login -u me -p @@; redis-cli -a @@",
        "echo '@@' | sudo -S true; echo @@ | docker login --password-stdin",
        "sudo -S true <<< '@@'; gh auth login --with-token <<<@@",
        "curl -sSu @@ -H 'X-Auth-Token:@@' localhost",
        "mysql -u root \\\n  -p@@; tool --token \\\n  @@",
        "KEY=@@ JWT=@@ DB_PW=@@ tool --encryptionKey @@ -storepass @@ 'Server=db;Pwd=@@;AccountKey=@@'",
        """python -c "os.environ['API_KEY'] = '@@'"; node -e "f({token:'@@'}, {'password' : '@@'})" """,
        "git config --global github.token @@; fly secrets set A=@@; kubectl create secret --from-literal=@@",
        "aws configure set aws_secret_access_key @@; gh secret set NAME --body @@",
        "psql -c \"alter user me password '@@'\"; openssl rsa -passin @@",
        "echo '-----BEGIN RSA PRIVATE KEY-----\n@@\n-----END RSA PRIVATE KEY-----'",
    ],
)
def test_a_secret_is_known_by_its_context(template):
    assert mask(template.replace("@@", "hunter22")) == template.replace("@@", "REDACTED")
    assert not holds_secret(template.replace("@@", "REDACTED"))


@pytest.mark.parametrize("prefix", ["ghp_", "github_pat_", "sk-ant-api03-", "xoxb-", "glpat-", "npm_", "AIza", ""])
def test_a_token_is_known_by_its_shape(prefix):
    assert mask(f"./login {prefix}{RANDOM} now") == "./login REDACTED now"


@pytest.mark.parametrize("password", PASSWORDS)
def test_no_form_of_a_password_reaches_the_log(box, hook, password):
    commands = forms(password)
    for command in commands:
        hook(command)
    entries = (box.home / ".claude/vannevar-state/decisions.jsonl").read_text().splitlines()
    assert len(entries) == len(commands)
    assert [entry for entry in entries if password in entry] == []


@pytest.mark.parametrize("password", PASSWORDS)
def test_a_masked_command_keeps_its_quotes_and_is_masked_for_good(password):
    for command in forms(password):
        masked = mask(command)
        assert len(shlex.split(masked)) > 1
        assert mask(masked) == masked


def test_the_parse_finds_a_password_that_comes_through_a_variable(box, hook):
    hook('for p in planted; do mysql -p"$p"; done')
    assert "planted" not in (box.home / ".claude/vannevar-state/decisions.jsonl").read_text()


@pytest.mark.parametrize("command", ["frob build --pin 4821", "sqlcmd build -P planted", "frob build TENANT=planted"])
def test_a_masked_call_can_still_be_approved(box, cli, hook, command):
    assert hook(command) == "ask"
    assert cli("allow", "--last").status == 0
    assert hook(command) == "allow"


def test_a_value_that_is_only_not_known_to_be_harmless_may_stand_in_a_typed_rule():
    assert mask("TENANT=northwind make") == "TENANT=REDACTED make"
    assert not holds_secret("TENANT=northwind make")


def test_a_word_that_looks_like_a_password_is_masked_anywhere():
    assert mask("frob Tr0ub4dor Base64Input") == "frob REDACTED Base64Input"


def test_a_quoted_secret_is_masked_whole():
    assert mask("PASSWORD='two words' x --token \"a \\\" b") == "PASSWORD='REDACTED' x --token \"REDACTED"


@pytest.mark.parametrize(
    "text",
    [
        "git show 9fceb02d0ae598e95dc970b74767f19372d61af8 --author=me",
        'TOKEN=$TOKEN curl -H "Authorization: Bearer $TOKEN" --token "$(cat file)" localhost',
        "sort --key=2 a; jest --passWithNoTests src; llm --max-tokens 100 --token-file a; mkdir -p src",
        "docker run -u 1000:1000 -p 80:80 image; docker login --password-stdin host; npm run token:refresh",
        "grep -rn 'token=' src; grep password README.md; git clone ssh://git@localhost:22/a",
        "go test -run TestParsesVeryLongIdentifiersWithBase64Input; git switch sk-fix-the-long-branch-name",
        "grep 'token:' a | sort -su; git config credential.helper store; rsync -avu host:src .; echo $KEY",
        "CI=1 NODE_ENV=test PORT=3000 OUT=build/a F=notes.txt RUST_LOG=my_crate GOFLAGS=-mod=mod make",
        'curl -XPUT -H "Accept: text/html" -u "me:$TOKEN" -ooutput localhost; mysql -uapp -p shop',
        "git commit -m 'Fix the password reset and the token refresh'; dd if=input of=output",
        "tool --token *",
        "gh auth token:*",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert mask(text) == text


@pytest.mark.parametrize(
    "word",
    [
        "hunter22",
        "Summer2024!",
        "P@ssw0rd",
        "9f86d081884c7d659a2feaa0c55ad015",
        "k3j5h2g8f9d0s7a6q1w4",
        "123e4567-e89b-12d3-a456-426614174000",
    ],
)
def test_a_bare_word_is_masked_by_its_shape(word):
    assert mask(f"./connect bob '{word}' now") == "./connect bob 'REDACTED' now"


@pytest.mark.parametrize(
    "text",
    [
        "frob python312 float128 issue1234 react@18 main.go user@host1.example.com",
        """curl -d '{"name": "Ada", "count": 123456, "on": true, "page": 2, "v": "$VALUE"}' localhost""",
        "jq '{a: .first, b: .second}' data.json; grep -n reset_password src/app.py; echo done > tokens.md",
    ],
)
def test_names_and_plain_fields_are_left_alone(text):
    assert mask(text) == text
