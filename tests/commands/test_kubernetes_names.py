"""What `kubectl get` prints when it is asked only for names."""

import pytest

CLUSTER = {"allowEffects": ["remote-read:cluster"]}


@pytest.mark.parametrize(
    "arguments",
    [
        "",
        "-A -o wide",
        "db -n shop -o name",
        "-o custom-columns=NS:.metadata.namespace,NAME:.metadata.name,TYPE:.type --no-headers",
        """db -o 'jsonpath={.metadata.name}{"\\n"}'""",
        """-o 'jsonpath={range .items[*]}{.metadata.namespace}/{.metadata.name}{"\\n"}{end}'""",
    ],
)
def test_a_list_of_secrets_shows_none(pristine, arguments):
    assert pristine.bash(f"kubectl get secrets {arguments}", settings=CLUSTER).decision == "allow"


@pytest.mark.parametrize(
    "arguments",
    [
        "-o yaml",
        "-o name -o json",
        "-v=8",
        "-o name --v 9",
        "--sort-by=.data.password",
        "--template '{{.}}'",
        "-o custom-columns=A:.metadata.name,B:.data",
        "-o custom-columns=A:.metadata.annotations",
        "-o 'jsonpath={.metadata}'",
        "-o 'jsonpath={.metadata.name}{.data}'",
        "-o 'jsonpath={.items[9].metadata.name}'",
        "-o 'jsonpath={.metadata.name}{end}'",
        "db -o 'jsonpath={range .items[*]}{.metadata.name}{end}'",
        "-o 'jsonpath={.metadata.name}' --allow-missing-template-keys=false",
        "$(cat README.md)",
    ],
)
def test_any_other_view_of_secrets_is_a_hazard(pristine, arguments):
    assert pristine.bash(f"kubectl get secrets {arguments}", settings=CLUSTER).hazard


@pytest.mark.parametrize(
    ("source", "decision"),
    [
        ("pod -l app=shop -o 'jsonpath={.items[0].metadata.name}'", "allow"),
        ("pods -o name | head -1", "allow"),
        ("pods -o 'jsonpath={.items[*].metadata.name}'", "allow"),
        ("pod -o 'jsonpath={.items[0].metadata.labels.app}'", "ask"),
        ("clusterroles -o 'jsonpath={.items[0].metadata.name}'", "ask"),
        ("ns -o name", "ask"),
    ],
)
def test_a_name_is_no_option(pristine, source, decision):
    assert pristine.bash(f'pod=$(kubectl get {source}); kubectl logs "$pod"', settings=CLUSTER).decision == decision


def test_a_name_may_still_be_the_word_secrets(pristine):
    assert pristine.bash("kubectl get $(kubectl get po -o 'jsonpath={.items[0].metadata.name}') -o yaml").hazard
