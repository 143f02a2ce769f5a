import shutil

import pytest

from support.sandbox import CHECKOUT


@pytest.fixture
def clone(box):
    """A copy of the hooks and their code, with no .venv, under a path that is awkward for a shell."""
    root = box.root / "my 'tools' $HOME [x]" / "vannevar"
    for folder in ("util", "validate-bash", "validate-file-read-write-edit"):
        shutil.copytree(CHECKOUT / folder, root / folder)
    return root
