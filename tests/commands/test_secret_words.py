"""Which of a command's words the catalog knows to be secrets."""

import pytest

WITH_A_SECRET = """
curl -vu me:PW example.com
curl --frobnicate -ume:PW example.com
curl -b session=PW example.com
curl -E client.p12:PW example.com
/opt/elsewhere/curl -u me:PW example.com
wget --http-password=PW example.com
http -a me:PW example.com
openssl enc -aes-256-cbc -k PW -in a
openssl aes-256-cbc -K PW
openssl pkcs12 -export -passout pass:PW
openssl passwd -6 PW
ssh-keygen -t ed25519 -N PW -f key
ssh-keygen -p -P PW -N ''
redis-cli AUTH PW
redis-cli -a PW ping
redis-cli config set requirepass PW
redis-cli acl setuser me on '>PW'
htpasswd -b f me PW
htpasswd -nbB me PW
mysql -uroot -pPW app
mysqladmin -u root password PW
mysql -e "create user me identified by 'PW'"
psql -c "alter role me password 'PW'"
sshpass -p PW ssh -p 22 host
sshpass -e ssh host mysql -pPW
ssh host 'cd app && mysql -pPW app'
docker login -u me -p PW
docker exec -it db mysql -uroot -pPW
docker compose exec db sh -c 'redis-cli -a PW ping'
kubectl exec db -- redis-cli -a PW
kubectl create secret generic db --from-literal=a=PW
oc login -u me -p PW
keytool -list -storepass PW
gpg --batch --passphrase PW -c a
zip -P PW a.zip a
unzip -P PW a.zip
7z a -pPW a.7z a
sqlcmd -S db -U sa -P PW
ldapsearch -x -D cn=me -w PW
smbclient //host/share -U me%PW
rabbitmqctl add_user me PW
vault login PW
aws configure set aws_secret_access_key PW
az login -u me -p PW
npm config set //registry.example.com/:_authToken PW
poetry config http-basic.mine me PW
twine upload -u me -p PW a.whl
cargo login PW
gh secret set NAME -b PW
glab variable set NAME PW
fly secrets set NAME=PW
dotnet user-secrets set Name PW
security unlock-keychain -p PW
sudo -u me timeout 5 mysql -pPW
"""


def secrets(box, command):
    verdict = box.bash(command)
    return [secret for invocation in verdict.analysis.invocations for secret in invocation.secrets]


@pytest.mark.parametrize("command", WITH_A_SECRET.strip().splitlines())
def test_the_secret_is_found_and_nothing_else(pristine, command):
    (found,) = secrets(pristine, command)
    assert found.endswith("PW")


@pytest.mark.parametrize(
    "command",
    ["curl -b jar.txt example.com", "mysql -p app", "htpasswd f me", "ssh -p 22 host ls -p", "docker run -p 80:80 web"],
)
def test_other_words_are_no_secrets(pristine, command):
    assert secrets(pristine, command) == []


def test_a_program_described_only_for_its_secrets_stays_unknown(pristine):
    assert "is not a known command" in pristine.bash("htpasswd -b f me PW").reason
