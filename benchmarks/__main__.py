"""Every table of docs/performance.md, each measured in a process of its own."""

import subprocess
import sys

for name in ("view", "eigensolver", "reading", "classroom", "scale"):
    print(f"\n## {name}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
