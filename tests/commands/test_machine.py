"""Commands that report on the machine, and their forms that do more."""

import pytest


@pytest.mark.parametrize(
    "command",
    [
        "ps -ef",
        "ps -u deploy -o pid,etime",
        "ps axo pid,user,time",
        "ps -p $(pgrep -f node) -o command=",
        "lsof -p $(lsof -ti :3000)",
        "echo $(($(nproc) * $(id -u) + $(sysctl -n hw.ncpu)))",
        "echo a > docs/$(uname -m).txt",
        "kill -0 $(pgrep node)",
        "tmux capture-pane -pt work -S -100",
        "brew list --versions",
    ],
)
def test_allowed(pristine, command):
    assert pristine.bash(command).decision == "allow"


@pytest.mark.parametrize(
    ("command", "effect"),
    [
        ("ps auxe", "secret-read"),
        ("ps -axe", "secret-read"),
        ("ps -p 1 e", "secret-read"),
        ("ps -o environ", "secret-read"),
        ('ps "$(cat notes.txt)"', "unknown"),
        ("kill -0 -s KILL 12", "process"),
        ("kill $(cat notes.txt)", "process"),
        ("fuser -vk 80/tcp", "process"),
        ("hash -p /bin/rm ls", "unknown"),
        ("jobs -x rm notes.txt", "unknown"),
        ("man ./.env", "read"),
        ("nvidia-smi -lgc=100", "unknown"),
        ("ip netns exec a id", "unknown"),
        ("echo 'enc -in .env' | openssl", "unknown"),
        ("tmux ls \\; kill-server", "unknown"),
        ("tmux display -p '#{API_TOKEN}'", "secret-read"),
        ("tmux new -d 'rm -rf ~'", "catastrophe"),
        ("brew -v sh", "unknown"),
        ("mkfs.ext4 /dev/sda1", "catastrophe"),
        ("sudo shutdown -h now", "catastrophe"),
        ("claude mcp add --scope user a -- b", "guard"),
        ("claude --debug plugin install a", "guard"),
    ],
)
def test_asks(pristine, command, effect):
    assert effect in {finding.kind for finding in pristine.bash(command).effects if finding.decision == "ask"}
