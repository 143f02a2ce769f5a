"""Less common tools whose destructive use no verb gives away, each beside a use that is left alone."""

import pytest

PAIRS = """
    aerich downgrade | aerich upgrade
    hasura migrate apply --down 1 | hasura migrate apply
    skeema push --allow-unsafe | skeema push
    sqlpackage /a:Publish /p:CreateNewDatabase=True | sqlpackage /a:Extract
    pgbench -i -s 10 shop | pgbench -T 60 shop
    pg_archivecleanup wal 0001 | pg_archivecleanup -n wal 0001
    pt-table-sync --execute h=a h=b | pt-table-sync --print h=a h=b
    etcdctl compaction 5 | etcdctl endpoint status
    php artisan key:generate --force | php artisan key:generate --show
    acmedb database load --overwrite-destination | acmectl fetch --overwrite
    acmectl rollback --yes | acmectl rollback
    rbd snap rollback pool/a@old | rbd snap ls pool/a
    qm rollback 100 old | qm snapshot 100 new
    argocd app sync api --replace | argocd app sync api
    p4 revert //... | p4 revert -n //...
    fossil clean | fossil status
    svn cleanup --remove-unversioned | svn cleanup
    jj restore | jj log
    git annex drop --force a | git annex drop a
    dvc checkout -f | dvc checkout
    cookiecutter -f template | cookiecutter template
    fdupes -rdN . | fdupes -r .
    mogrify -resize 50% a.png | mogrify -path small -resize 50% a.png
    resize2fs disk.img 1G | resize2fs disk.img
    flashrom -w a.bin | flashrom -r a.bin
"""


@pytest.mark.parametrize(("destructive", "harmless"), [line.split(" | ") for line in PAIRS.strip().splitlines()])
def test_only_the_destructive_use_is_stopped(pristine, destructive, harmless):
    assert pristine.bash(destructive, mode="bypassPermissions").decision == "ask"
    assert pristine.bash(harmless, mode="bypassPermissions").decision == "pass"
