import os
import subprocess
import sys

from slepwidget.report.writing import replacing

KILLED = """
import os, sys
from slepwidget.report.writing import replacing
with replacing(sys.argv[1]) as file:
    os._exit(0)
"""


def test_a_save_removes_abandoned_drafts_and_leaves_those_in_use(tmp_path):
    subprocess.run([sys.executable, "-c", KILLED, tmp_path / "a"], check=True)
    assert len(list(tmp_path.glob(".*.part"))) == 1
    old, recent = (tmp_path / f".slepwidget-elsewhere{n}.part" for n in (1, 2))
    old.touch()
    recent.touch()
    os.utime(old, (0, 0))
    with replacing(tmp_path / "a") as first, replacing(tmp_path / "b") as second:
        first.write(b"1")
        second.write(b"2")
    assert {path.name for path in tmp_path.iterdir()} == {"a", "b", recent.name}
