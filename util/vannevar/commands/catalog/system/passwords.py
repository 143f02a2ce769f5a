"""Programs that take passwords as arguments. Only where those stand is described: each program stays unknown."""

from __future__ import annotations

from vannevar.commands.catalog.shared.secret_words import (
    SECRET_SETTING,
    assigned,
    following,
    of_inner_command,
    within_words,
)
from vannevar.commands.engine.matcher import Match
from vannevar.commands.engine.notation import command


def _batch_password(match: Match) -> list[str]:
    return match.operands[-1:] if any("-b" in given.option.names for given in match.given) else []


# Keys, certificates and archives
command(
    "ssh-keygen",
    flags="-C= -f= -t= -b= -I= -n= -O= -m= -F= -R= -E= -s= -V=",
    options={
        "-N": "secret",
        "-P": "secret",
    },
    secrets_only=True,
)
command(
    "keytool|jarsigner",
    options={"-storepass|-keypass|-srcstorepass|-srckeypass|-deststorepass|-destkeypass|-new": "secret"},
    syntax="long",
    secrets_only=True,
)
command("apksigner|bundletool", secrets_only=True, secrets=[within_words(r"\bpass:(.+)")])
command("gpg|gpg2|gpgsm", options={"--passphrase|--override-session-key": "secret"}, secrets_only=True)
command("pkcs11-tool", options={"-p|--pin|--so-pin|--new-pin": "secret"}, secrets_only=True)
command("oathtool", operands="secret*", secrets_only=True)
command("pk12util", options={"-W|-K": "secret"}, secrets_only=True)
command("7z|7za|7zr|7zz|rar|unrar", options={"-p*|-hp*": "secret"}, secrets_only=True)
command("pdftk", secrets_only=True, secrets=[following("input_pw|owner_pw|user_pw")])
command("qpdf", options={"--encrypt": "secret secret"}, secrets_only=True)

# Accounts
command("htpasswd", flags="-b -C= -r=", secrets_only=True, secrets=[_batch_password])
command("smbpasswd", options={"-w": "secret"}, secrets_only=True)
command("drush", secrets_only=True, secrets=[following("user:password|upwd", 2)])
command("mkpasswd", flags="-m|--method= -R|--rounds= -S|--salt=", operands="secret? text*", secrets_only=True)
command("dscl", secrets_only=True, secrets=[following("-P"), following("-passwd", 2), following("-passwd", 3)])
command(
    "ldapsearch|ldapadd|ldapmodify|ldapdelete|ldapwhoami|ldapcompare|ldapmodrdn",
    flags="-D= -H= -b= -f= -h=",
    options={"-w": "secret"},
    secrets_only=True,
)
command("ldappasswd|slappasswd", flags="-D= -H= -h=", options={"-w|-a|-s": "secret"}, secrets_only=True)

# Other machines
command(
    "sshpass",
    flags="-f= -d= -P=",
    options={"-p": "secret"},
    options_first=True,
    secrets_only=True,
    secrets=[of_inner_command],
)
command("smbclient|rpcclient|smbget", secrets_only=True, secrets=[within_words(r"^[^%\s]+%(.+)")])
command("lftp", options={"-u": "secret"}, secrets_only=True)
command("ncftp|ncftpget|ncftpput|rdesktop|yt-dlp|youtube-dl", options={"-p": "secret"}, secrets_only=True)
command("xfreerdp|xfreerdp3", secrets_only=True, secrets=[within_words(r"^/(?:p|gp|pth):(.+)")])
command("plink|pscp|psftp", options={"-pw": "secret"}, syntax="long", secrets_only=True)
command("ipmitool", flags="-H= -U= -I=", options={"-P|-k|-y": "secret"}, secrets_only=True)
command("snmpget|snmpset|snmpwalk|snmpbulkwalk", flags="-v= -u= -l=", options={"-c|-A|-X": "secret"}, secrets_only=True)
command("nmcli", secrets_only=True, secrets=[following(r"password|.*\.(psk|password)")])
command("iwconfig", secrets_only=True, secrets=[following("key|enc")])
command("wpa_passphrase", operands="text secret?", secrets_only=True)
command("ab", options={"-A|-P|-C": "secret"}, secrets_only=True)
command("hey|oha", options={"-a": "secret"}, secrets_only=True)
command("swaks", options={"-ap|--auth-password": "secret"}, syntax="long", secrets_only=True)

# Databases and brokers
command("sqlcmd|bcp|tsql|mosquitto_pub|mosquitto_sub", flags="-S= -U= -Q=", options={"-P": "secret"}, secrets_only=True)
command("snowsql", options={"-p|--password|--mfa-passcode": "secret"}, secrets_only=True)
command("mosquitto_passwd", flags="-b -H=", secrets_only=True, secrets=[_batch_password])
command("sqlplus|expdp|impdp", secrets_only=True, secrets=[within_words(r"^\w+/([^@\s]+)")])
command(
    "mongodump|mongorestore|mongoexport|mongoimport|mongostat|mongotop|cqlsh|cypher-shell|rabbitmqadmin|mycli",
    flags="-u= -h= -d= -c=",
    options={"-p|--password": "secret"},
    secrets_only=True,
)
command(
    "mysqlimport|mysqlshow|mysqlcheck|mysqlpump|mysqlbinlog|mysqlslap|mysqlsh|mariadb-dump|mariadb-check",
    flags="-u= -h=",
    options={"-p|--password": "secret?"},
    secrets_only=True,
)
command("redis-benchmark|valkey-benchmark|keydb-cli", options={"-a": "secret"}, secrets_only=True)
command("redis-server|valkey-server", options={"--requirepass|--masterauth": "secret"}, secrets_only=True)
command("influx", options={"-t|--token|-p|-password|--password": "secret"}, syntax="long", secrets_only=True)
command("etcdctl", options={"--user|--password": "secret"}, secrets_only=True)
command("rabbitmqctl", secrets_only=True, secrets=[following("add_user|change_password|authenticate_user", 2)])

# Registries, clouds and stores of secrets
command(
    "skopeo|buildah|crane|oras|regctl|cosign",
    options={"-p|--password|--pass|--creds|--src-creds|--dest-creds": "secret"},
    secrets_only=True,
)
command("cf", options={"-p": "secret"}, secrets_only=True, secrets=[following("auth", 2)])
command("nuget", secrets_only=True, secrets=[following("(?i)-?(set)?apikey|-password")])
command("mc", secrets_only=True, secrets=[following("set", 4)])
command("rclone", secrets_only=True, secrets=[following(f"{SECRET_SETTING}|obscure|pass")])
command("vault|bao", secrets_only=True, secrets=[assigned, following("login|unseal|unwrap")])
command("heroku|railway|dokku", secrets_only=True, secrets=[assigned])
command("ngrok", secrets_only=True, secrets=[following("(add-|--)?(authtoken|api-key|basic-auth)")])
command("tailscale", options={"--authkey|--auth-key": "secret"}, secrets_only=True)
command("doctl", options={"-t|--access-token": "secret"}, secrets_only=True)
command("bw", secrets_only=True, secrets=[following("unlock|--session"), following("login", 2)])
