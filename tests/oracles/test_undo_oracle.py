"""The quick form of the undo oracle, and proof that it notices a loss."""

import pytest

from oracles.undo_oracle import Oracle, commands
from support.bubblewrap import obstacle
from vannevar.model.effects import Kind
from vannevar.policy import destruction
from vannevar.undo import limits, restoring

pytestmark = pytest.mark.skipif(bool(obstacle("git", "perl")), reason=str(obstacle("git", "perl")))


@pytest.fixture(scope="module")
def oracle(tmp_path_factory):
    return Oracle(tmp_path_factory.mktemp("undo"))


def test_every_unsaved_byte_comes_back(oracle):
    assert list(oracle.search(commands(seed=1), 60)) == []


def restoring_without_modes(path, mode, content, put=restoring._put):
    put(path, mode | 0o644, content)


@pytest.mark.parametrize(
    ("module", "name", "mistake"),
    [
        (limits, "IGNORED_FILE_BYTES", 0),
        (destruction, "OPAQUE_KINDS", destruction.OPAQUE_KINDS - {Kind.UNKNOWN}),
        (restoring, "_put", restoring_without_modes),
    ],
    ids=["ignored files are not saved", "unknown programs count as harmless", "modes are not restored"],
)
def test_a_mistake_is_caught(oracle, monkeypatch, module, name, mistake):
    monkeypatch.setattr(module, name, mistake)
    assert any("is not back" in faults[0] for _, faults in oracle.search(commands(seed=1), 60))
