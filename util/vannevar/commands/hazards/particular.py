"""Tools whose destructive uses no verb gives away. `Signs` explains the tables."""

from __future__ import annotations

from collections.abc import Sequence

from vannevar.commands.hazards.safer import BACK_UP, PREVIEW, READ_FIRST
from vannevar.commands.hazards.words import Hazard, Signs
from vannevar.model.effects import Kind

_DATABASES = Signs(r"""
    alembic|aerich|piccolo|pw_migrate downgrade|backwards !--sql
    flask db downgrade
    drizzle-kit push(:\w+)? --force
    django|django-admin|manage migrate zero
    flyway clean|undo
    mvn|mvnw|gradle|gradlew .*(flyway:?([cC]lean|[uU]ndo)|liquibase:(dropAll|rollback))
    liquibase rollback(-?([cC]ount|[tT]o-?[dD]ate|[oO]ne-?\w+))?
    goose|dbmate|migrate|sql-migrate|db-migrate|node-pg-migrate|soda|mikro-orm|yoyo down(-to)?|redo|rollback
    sqitch revert|rebase
    diesel|sqlx|sea-orm-cli redo|revert
    rails|rake db:(schema:load|structure:load|setup|migrate:redo)|db:migrate:to_zero
    rails|rake db:migrate VERSION=0
    dotnet|dotnet-ef database update 0
    typeorm schema:sync
    atlas schema apply --auto-approve
    php|console doctrine:fixtures:load !--append
    wp site empty
    drush si|site[:-]install|sql[:-]sync
    dbt --full-refresh
    bq --replace
    bq cp -f|--force
    pg_restore -[a-zA-Z]*c[a-zA-Z]*|--clean
    dropuser|pg_dropcluster|pg_resetwal
    redis-cli|valkey-cli|keydb-cli (?i:shutdown|unlink|swapdb|replicaof|slaveof|debug|[xl]trim|[hx]del)
    nodetool clearsnapshot|removenode|assassinate
    heroku pg:(backups:restore|copy|push)|config:unset
    supabase migration repair|squash
    supabase stop --no-backup
    supabase db push !--local
    prisma --shadow-database-url
    firebase database:set|hosting:disable
    sequel -M 0
    rq empty
    convex import --replace(-all)?
    hasura migrate apply --down|--goto|down
    skeema push --allow-unsafe
    sqlpackage (?i:[/-]p:(BlockOnPossibleDataLoss=false|(CreateNewDatabase|DropObjectsNotInSource)=true))
    pgloader (?i:.*\b(include\sdrop|truncate|drop\sschema)\b.*)
    pgbench -[a-z]*i[a-z]*|--initialize
    pg_rewind|pg_archivecleanup !-n
    patronictl reinit
    pt-table-sync --execute
    myloader -o
    etcdctl compact(ion)?
    rpk trim(-prefix)?
    dokku \w+:import
    php|artisan key:generate --force
""")
_INFRASTRUCTURE = Signs(r"""
    terraform|tofu|terragrunt|cdktf apply|deploy --?auto-approve|--?replace|--?destroy|--non-interactive
    terraform|tofu|terragrunt taint|force-unlock
    terraform|tofu|terragrunt state push
    atmos terraform deploy|clean|taint
    pulumi down|dn
    pulumi up|update -[a-z]*y[a-z]*|--yes|-f|--skip-preview
    helm|helmfile|flux|istioctl|linkerd|velero uninstall|un|rollback !plugin
    helm upgrade --force|--reset-values
    kubectl|oc drain
    kubectl|oc taint .*:NoExecute
    kubectl|oc scale --replicas=0|0
    ansible .*\bstate=(absent|removed)\b.*
    aws .*"?Action"?\s*[:=]\s*"?DELETE\b.*
    aws schedule-key-deletion|close-account|release-address|unsubscribe|leave-organization|disable-key
    aws put-bucket-lifecycle(-configuration)? .*Expiration.*
    supabase config push
    az deployment --mode [cC]omplete|--mode=[cC]omplete
    gsutil rsync -[a-zA-Z]*d[a-zA-Z]*
    gcloud rsync --delete-unmatched-destination-objects
    s3cmd|s5cmd|azcopy|b2|az sync --delete(-removed|-destination)?
    hdfs|hadoop -rmr?|-format
    rclone sync|bisync|move|moveto|dedupe|cleanup|rmdirs|deletefile !-n
    dvc|mlflow gc
    tarsnap -d
    postsuper -d
    k3s-uninstall|rke2-uninstall
    borg compact|recreate
    restic rewrite --forget
    duplicity cleanup --force
    pgbackrest expire|restore
    tmutil delete\w+|thinlocalsnapshots
    vault|bao secrets|auth|audit disable
    railway down
    railway volume detach
    modal app stop
    fly|flyctl|supabase secrets unset
    netlify env:unset
    deck sync
    stripe cancel|roll
    gh|glab repo archive|transfer
    gh repo sync --force
    gh api .*/git/refs/.* force=true
    lftp .*\bmirror\b.*\s(-e|--delete)\b.*
    adb (.*\s)?clear(\s.*)? (.*\s)?pm(\s.*)?
    gh repo edit --visibility
    docker|podman|nerdctl swarm leave
    docker|podman|nerdctl|docker-compose|podman-compose rm|down -[a-z]*v[a-z]*|--volumes
    docker|podman|nerdctl volume|system|secret|stack|service|machine rm|remove|prune|reset
    docker|podman|nerdctl container|pod prune
    docker|podman|nerdctl prune -a|-af|-fa|--all
    virsh undefine
    openstack|nova|hcloud|doctl|linode-cli|scw|vultr-cli|incus|lxc rebuild|reinstall
    git filter-(branch|repo) !--analyze
    git lfs prune|import|export
    git send-pack -f|--force|--mirror|\+.+
    git push remote\..*\.(push=[+:].*|mirror(=true)?)
    git update-ref --stdin
    git --hard
    splunk clean
    trash-empty
    gio trash --empty
    7z|7za|7zz -sdel
    crontab [^-].*|- !-l
    pwsh|powershell (?i:-e(nc\w*|c)?)
    pwsh|powershell (?i:(.*\W)?(remove-\w+|clear-(content|disk)|format-volume|(stop|restart)-computer|iex)\b.*)
    cmd (?i:(.*\W)?(rd|rmdir|del|format)\b.*)
    nomad system gc
    argocd sync --replace|--force
    crictl rmp?|rmi -[a-z]*a[a-z]*|--all
    qm|pct rollback|restore
    lxc|incus restore
    snapper undochange|rollback
    timeshift --restore
    unison -force|-force=.*|-prefer
    octodns-sync --doit --force
    aws put-bucket-versioning .*Suspended.*
    qemu-img resize --shrink
    nix-collect-garbage -d
    home-manager expire-generations
""")
_UNSAVED_FILES = Signs(r"""
    hg|sl purge|strip|rollback
    hg|sl|svn|bzr|brz|darcs|fossil|p4 revert !-n
    hg|cvs update|up -C|--clean
    fossil|p4|bzr|brz clean|clean-tree !-n
    svn cleanup --remove-(unversioned|ignored)
    jj abandon|restore
    repo|gclient sync --force(-\S+)?|--reset|-[fDR]
    dvc checkout|pull -f|--force
    git annex drop|dropunused|dropkey -f|--force|dropunused
    git town delete|kill
    git-crypt lock -f|--force
    bfg --(strip|replace|convert)-\S+|-(b|B|bi|D|rt)
    chezmoi apply|update|init --force
    stow --adopt
    copier|cookiecutter|degit|tiged|giget|yo|hygen|plop -f|--force(-clean)?|--overwrite(-if-exists)?
    fdupes|jdupes -[a-zA-Z]*d[a-zA-Z]*
    rdfind -deleteduplicates true
    tmpwatch|tmpreaper !-t|--test
    fallocate -[pcz]|--(punch-hole|collapse-range|zero-range)
    mogrify !-path|-format
    exiftool -overwrite_original\w*
""")
_RELEASES = Signs(r"""
    npm|pnpm|yarn|bun|cargo|poetry|uv|pdm|rye|hatch|flit|maturin|lerna|changeset|deno|jsr|vsce publish !run
    dart|flutter pub publish
    twine upload
    gem push
    dotnet|nuget push
    mix hex\.publish
    npm|pnpm|yarn|cargo|gem owner add|rm|remove|-[ar].*|--add|--remove
""")
_MACHINE = Signs(r"""
    nwipe|scrub|cgdisk|sg_format|sg_sanitize|mkexfatfs|newfs_exfat|lvreduce|vgreduce|pvcreate|pvmove|killall5|kexec
    lvm (lv|vg|pv)(remove|reduce)
    lvresize -[0-9].*|-[Ll]-.*|--size=-.*
    lvconvert --merge
    zfs rollback
    zfs receive|recv -[a-z]*F[a-z]*
    zpool labelclear|create
    btrfs --repair|rescue|--init-(csum|extent)-tree
    xfs_repair -L
    mdadm --(zero-superblock|create|stop|fail|remove|grow)|-[CSfrG]
    dmsetup clear|load|reload
    cryptsetup luks(Format|Erase|KillSlot|RemoveKey)|reencrypt
    hdparm --(security-erase.*|trim-sector-ranges.*|write-sector|make-bad-sector|dco-restore)
    nvme format|sanitize|write-zeroes
    badblocks -[a-z]*w[a-z]*
    ddrescue -f|--force
    asr restore
    resize2fs -M|\d+[KMGTs]?
    flashrom -[wE]|--write
    efibootmgr -B
    tpm2_clear
    fastboot -w|flash(all)?|format
    init 0|6
    iptables|ip6tables -[FX]|--flush
    ufw disable
    csrutil disable
    spctl --master-disable
    setenforce 0
    setfacl -R|--recursive /\w*/?
    systemctl stop|disable|mask|kill (sshd?|[nN]etwork\w*|firewalld|ufw|dbus|auditd|docker|systemd-\w+)(\.\w+)?
    service sshd?|network(ing)?|firewalld|ufw|dbus|auditd|docker stop
""")
_FETCHED_CODE = Signs(r"""
    deno https?://.*\.[cm]?[jt]sx? !add|cache|check|doc|info|install
    pipx run https?://.*\.py
    jbang https?://.*
    fish .*\b(curl|wget)\b.*\|\s*source\b.*
    pwsh|powershell (?i:(?=.*(scriptblock|invoke-expression)).*\b(irm|iwr|invoke-(rest|web)\w+|downloadstring)\b.*)
""")
_ACCOUNTS = Signs(r"""
    deluser|delgroup|groupdel|chpasswd|gpasswd|vipw|chattr|sysadminctl
    dscl -?(delete|passwd|create|append)
""")
_KEYS = Signs(r"""
    gpg|gpg2 --delete-secret-(and-public-)?keys?
    ssh-add -[dD]
    ssh-keygen -R
""")

_TABLES = (
    (_DATABASES, Kind.DISCARD, "can wipe a database", BACK_UP),
    (_INFRASTRUCTURE, Kind.DISCARD, "can destroy data or infrastructure", PREVIEW),
    (_UNSAVED_FILES, Kind.DISCARD, "can destroy files or history that are saved nowhere else", PREVIEW),
    (
        _RELEASES,
        Kind.DISCARD,
        "publishes or hands over a package, which cannot be taken back",
        "Try it with --dry-run.",
    ),
    (_MACHINE, Kind.CATASTROPHE, "can wreck a disk or cut off the machine", ""),
    (_FETCHED_CODE, Kind.CATASTROPHE, "runs a download as a program", READ_FIRST),
    (_ACCOUNTS, Kind.PRIVILEGE, "changes accounts or what they may do", ""),
    (_KEYS, Kind.DISCARD, "removes keys", ""),
)


def particular_hazard(argv: Sequence[str]) -> Hazard | None:
    for signs, kind, detail, safer in _TABLES:
        if word := signs.find(argv):
            return Hazard(kind, detail, word, safer)
    return None
