"""Every table of docs/performance.md, each measured in a process of its own."""

import subprocess
import sys

for name, *sizes in [
    ("view",),
    ("first_picture",),
    ("pages",),
    ("classroom",),
    ("reading",),
    ("focus",),
    ("layers",),
    ("eigensolver",),
    ("lasso",),
    ("features",),
    ("rivals",),
    ("scale",),
    ("view", "1000000"),
]:
    print("\n##", name, *sizes, end="\n\n", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *sizes], check=True)
