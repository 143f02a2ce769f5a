"""Commands that print from a password or secret manager, or send files away. `Signs` explains the tables."""

from __future__ import annotations

import re
from collections.abc import Sequence

from vannevar.commands.hazards.words import Hazard, Signs, is_name, parts, program_name, without_prose
from vannevar.model.effects import Kind

_PRINTERS = Signs(r"""
    pass|gopass|passage [^-].* !ls|list|find|search|init|insert|add|edit|rm|mv|cp|git|sync|help|version
    vault|bao read|unwrap|login
    vault|bao kv get
    vault|bao write .*/(secret-id|login(/.*)?|decrypt/.*)
    vault|bao token create|lookup
    op read|signin
    op item|document get
    op inject !-o|--out-file
    bw|rbw get|export|unlock|code
    bw list items
    bws secret list
    lpass|keepassxc-cli|kpcli show|export|clip
    dcli password|p|note|n|secret|otp|read
    secret-tool lookup|search
    keyring get
    kwallet-query -r|--read-password
    keyctl read|print|pipe
    sops -d|decrypt !-i|--in-place|--output
    age|rage|gpg|gpg2 -[a-z]*d[a-z]* !-o|--output
    gpg|gpg2 --export-secret-(sub)?keys
    ansible-vault view|decrypt
    git-crypt export-key
    doppler secrets !set|delete|upload|--only-names|notes
    doppler configure !set|unset|reset|options|flags
    infisical secrets|export !set|delete|folders
    dotenvx get|decrypt|keypair
    dotenv-vault keys|decrypt
    chamber read|export|env
    credstash get|getall
    conjur variable get
    keeper get|export|find-password
    neon|neonctl cs
    doctl databases|db connection|get
    sf|sfdx (force:)?org(:display)? (force:org:)?display
    berglas access
    summon|teller show|env|sh|export
    aws-vault export|login|--json
    direnv export|dump
    envchain -v|--show-value
    heroku config|config:get|pg:credentials(:url)?|redis:credentials|authorizations:(create|info)
    railway variables?|vars? !set|--set|delete
    netlify env:(list|get)
    vercel env pull
    convex env get|list
    kamal secrets print|fetch|extract
    supabase api-keys
    pulumi env open|get
    esc open|get
    terraform|tofu|terragrunt output --?(json|raw)
    terraform|tofu|terragrunt state pull
    rclone config show|dump
    stripe config --list
    wg showconf|private-key|dump
    firebase functions:config:get
    dotnet user-secrets list
    oc whoami -t
    oc extract secrets?/.*
    kubeseal --recovery-unseal
    nmcli -s|show-password
""")
_SENDERS = frozenset(
    """rclone gsutil s3cmd s5cmd azcopy mc b2 croc wormhole ffsend transfer pastebinit gist mail mailx mutt neomutt
    sendmail msmtp swaks ftp lftp tftp ncftpput smbclient socat websocat grpcurl""".split()
)
_PUT = re.compile(r"(?m)(?:^|;) *m?put +(?:-\w+ +)*([^\s;]+)")
_SECRET = re.compile(r"secrets?|passwords?|credentials?|creds|tokens?|keychain|apikeys?|kubeconfig")
_PRINTS = frozenset(
    "get show display read view print reveal export dump decrypt access cat download fetch value".split()
)
# A subcommand that is only a secret's name prints it.
_NAMES_A_SECRET = re.compile(r"(initial|admin|root|access|api|oauth)-(password|tokens?|key)|connection-(string|ur[il])")
_SHOWN_ONCE = re.compile(r"(tokens?|passwords?|api-?keys?)")  # the command that makes one prints it
_STORES = frozenset("set add put run test list".split())
_REVEALING_OPTION = re.compile(
    r"--?(reveal|(with-)?decrypt(ion)?|(show|print|include|with)-(secrets?|tokens?|passwords?|sensitive))(=true)?"
)
_DEPTH = 4  # the most words in a subcommand
_SAFER = "Hand the secret straight to the program that needs it, as the manager's own `run` or `exec` does."


def printed_secret(argv: Sequence[str]) -> Hazard | None:
    word = _PRINTERS.find(argv) or _asks_for_secret(argv)
    return Hazard(Kind.SECRET_READ, "prints secrets", word, _SAFER) if word else None


def _asks_for_secret(argv: Sequence[str]) -> str | None:
    """As in `secrets get`, `credentials:show`, `auth token` and `--reveal`."""
    arguments = without_prose(argv[1:])
    names = [word for word in arguments if is_name(word) and "." not in word][:_DEPTH]
    said = [part for name in (program_name(argv[0]), *names) for part in parts(name)]
    for pair in zip(said, said[1:]):
        is_secret = any(map(_SECRET.fullmatch, pair))
        if names and ((is_secret and not _PRINTS.isdisjoint(pair)) or pair == ("auth", "token")):
            return next((name for name in names if pair[1] in parts(name)), names[0])
    if (named := next(filter(_NAMES_A_SECRET.fullmatch, names[:2]), None)) and _STORES.isdisjoint(names):
        return named
    if any(_SHOWN_ONCE.fullmatch(noun) and verb == "create" for noun, verb in zip(names, names[1:])):
        return "create"
    if names[:1] == ["decrypt"] and not {"-i", "--in-place", "-o", "--output"}.intersection(arguments):
        return "decrypt"
    if program_name(argv[0]).startswith(("docker-credential-", "git-credential-")) and "get" in names:
        return "get"
    return next(filter(_REVEALING_OPTION.fullmatch, arguments), None)


def sent_paths(argv: Sequence[str], lines: Sequence[str]) -> list[str]:
    """The words that may name what a program for sending files sends. The last of a copy's is where they go."""
    name = program_name(argv[0])
    if name in ("sftp", "ftp", "lftp", "smbclient") and (put := _PUT.findall("\n".join([*argv, *lines]))):
        return put
    if name not in _SENDERS and not (name == "az" and "upload-batch" in argv):
        return []
    words = [word for word in argv[1:] if not word.startswith("-")]
    if {"cp", "copy", "copyto", "sync", "rsync", "mirror"}.intersection(words):
        words = words[:-1]
    return [re.sub(r"^(@|(?i:file|open):)", "", word).strip('"') for word in words]
