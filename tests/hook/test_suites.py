"""The suites that sit beside the hooks, run as their READMEs say."""

import re
import subprocess
import sys

import pytest

from support.sandbox import CHECKOUT


@pytest.mark.parametrize(
    "suite", ["validate-bash/test.py", "validate-file-read-write-edit/test.py", "util/hook_utils_test.py"]
)
def test_the_suite_passes(suite):
    script = CHECKOUT / suite
    done = subprocess.run([sys.executable, script.name], cwd=script.parent, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert re.search(r"Ran [1-9]", done.stderr)
