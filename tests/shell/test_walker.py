"""Which values and directories can reach a command. In each case `$f` is, or may be, a secret file."""

import pytest


@pytest.mark.parametrize(
    "command",
    [
        "f=a; ls && f=.env; cat $f",
        "f=.env; ls || f=a; cat $f",
        "f=.env; (f=a); cat $f",
        "f=.env; echo | f=a; cat $f",
        "f=a; echo .env | read f; cat $f",
        "f=.env; f=a ls; cat $f",
        "f=.env; f=a & wait; cat $f",
        "f=.env; { f=a; } <missing; cat $f",
        "f=a; while ls; do cat $f; f=.env; done",
        "for f in a .env b; do ls || break; done; cat $f",
        "for i in 1 2; do for j in 1; do f=.env; break 2; done; f=a; done; cat $f",
        "g() { break; }; for i in 1; do f=.env; g; f=a; done; cat $f",
        "g() { f=.env; ls || return; f=a; }; g; cat $f",
        "f=a; g() { f=.env; local f=b; }; g; cat $f",
        "g() { cat $f; }; h() { local f=.env; g; }; f=a; h",
        "f=.env; case a in b) f=a ;; esac; cat $f",
        "f=.env; trap 'cat $f' EXIT; ls; f=a",
        "readonly f=.env; f=a\ncat $f",
        "f=.env; echo $((1 / 0)); f=a\ncat $f",
        "f=.env; eval 'ls *.none; f=a'; cat $f",
        'f=.env; cat "$f$(: *.none; echo a)"',
        'f=.env; x=; cat "$f$(: ${x:?}; echo a)"',
        'f=.env; cat "$f$(set -e; false; echo a)"',
        'cat "$(printf .e; { printf nv; exit; } </dev/null)"',
        "cd missing; cat .env",
        "cd src; cd -; cat .env",
        "pushd src; popd; cat .env",
        "cd src && command cd ..; cat ../.env",
        "cat() { command cat .env; }; >out",
    ],
)
def test_every_path_is_followed(pristine, command):
    secrets = [finding.path for finding in pristine.bash(command).effects if finding.rule == "secrets"]
    assert f"{pristine.project}/.env" in secrets


@pytest.mark.parametrize(
    "command",
    [
        "f=.env; f=a; cat $f",
        "f=a; (f=.env); cat $f",
        "f=.example; f= ls; cat .env$f",
        "f=.env; if ls; then f=a; else f=b; fi; cat $f",
        "f=.env; case a in b) f=a ;; *) f=b ;; esac; cat $f",
        "for f in .env a; do :; done; cat $f",
        "f=.env; ls || exit; f=a; cat $f",
        "f=.env; n=4; echo $((n / 2 + 1)); f=a\ncat $f",
        "cd src; cat ../README.md",
        "(cd src); cat README.md",
        'set -euo pipefail; here=$(cd src && pwd); cat "$here/app.py"',
        "n=0; while [ $n -lt 3 ]; do n=$((n + 1)); done; echo $n",
        "for ((i = 0; i < 3; i++)); do echo $i; done; for i in 1 2; do echo $i; done",
    ],
)
def test_no_path_is_made_up(pristine, command):
    verdict = pristine.bash(command)
    assert verdict.decision == "allow", verdict.reason
