"""Which text is read as commands, and which is refused because bash and zsh may disagree on it."""

import pytest


@pytest.mark.parametrize(
    "command",
    [
        "echo 'a'$(cat .env)'b'",
        "echo ${x:-$(cat .env)}",
        'echo "$(true\ncat .env)"',
        "echo `echo \\`cat .env\\``",
        "echo $((1 + $(cat .env)))",
        "cat <<EOF\n$(cat .env)\nEOF",
        "cat <<'EOF'\ntext\nEOF\ncat .env",
        "cat <<-EOF\n\ttext\n\tEOF\ncat .env",
        "cat <<A <<B\na\nA\n`cat .env`\nB",
        "diff README.md <(cat .env)",
        "echo a#b; cat .env",
        "echo a # note \\\ncat .env",
        "cat $'\\x2eenv'",
        "cat .e'n'\"v\"",
        "cat \\\n  .env",
        "case a in (b|c) ;; *) cat .env ;; esac",
        "[[ -n $(cat .env) ]]",
        "names=(a $(cat .env))",
        "if false; then :; elif false; then :; elif false; then :; else cat .env; fi",
        "show()\n{\n  cat .env\n}\nshow",
        "until (true) do cat .env; done",
        "time cat .env",
    ],
)
def test_a_command_is_found(pristine, command):
    assert "reads the secret file .env" in pristine.bash(command).reason


@pytest.mark.parametrize(
    "command",
    [
        "echo '$(cat .env)'",
        'echo "\\$(cat .env)"',
        "echo a # $(cat .env)",
        "cat <<'EOF'\n$(cat .env)\nEOF",
        "echo \"$(cat <<'EOF'\nit's (a) `cat .env`\nEOF\n)\"",
        "ls &&\\\nls",
        "ls &&\n\n  # next\n  ls",
        "ls |\n  wc -l",
        "for f in a b\ndo\n  echo $f\ndone",
        "function show\n{ ls; }\nshow",
        "[[ a =~ ^(a|b)$ ]]",
        "for i in 1; do time ls; time (ls); done\ntime ls | wc -l",
        "ls 2>&1 >&2 2>&-",
        'grep -E "a$|b$" README.md',
    ],
)
def test_text_stays_text(pristine, command):
    assert pristine.bash(command).decision == "allow"


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("echo 'a", "not closed"),
        ("if true; then ls", "do not fit"),
        ("ls; }", "closes nothing"),
        ("l\\\ns", "splits a word"),
        ("ls &\\\n& ls", "splits an operator"),
        ("cat <<EOF\nE\\\nOF\nls\nEOF", "may move the end"),
        ("cat <<-EOF\na\\\n\tb\nEOF", "a tab after"),
        ("echo $(cat <<EOF\nEOF)", "heredoc ends"),
        ("echo $(cat <<EOF\nEOF\nls; ls)", "join the commands"),
        ('echo "${x+"{a,b}"}"', "inner quotes"),
        ("echo ${!x}", "evaluates data"),
        ("echo ${x@P}", "evaluates data"),
        ("echo ${(e)x}", "evaluates data"),
        ("x=a; echo $~x", "differs between shells"),
        ("echo $#-", "differs between shells"),
        ("x=a; echo $x[y]", "subscript"),
        ("a['$(touch made) ']=1", "subscript"),
        ("1='a b'", "odd name"),
        ("echo {fd} >out", "descriptor"),
        ("ls >&-n", "new word"),
        ("{'a b'}", "as a group"),
        ("cat <()", "empty"),
        ("\\export a=(b)", "cannot be read"),
        ("cat <(ls)1", "follows a process substitution"),
        ("f ( )\n{ ls; }", "cannot be read"),
        ("f() { ls; } >$1", "own redirects"),
    ],
)
def test_doubtful_syntax_asks(pristine, command, cause):
    verdict = pristine.bash(command)
    assert verdict.decision == "ask"
    assert any(cause in finding.description for finding in verdict.effects)
