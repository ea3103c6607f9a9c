"""Times a whole process, from its start to its end."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path


def run(command, remove=None):
    if remove:
        shutil.rmtree(remove) if Path(remove).is_dir() else Path(remove).unlink(missing_ok=True)
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    said = process.stderr.read()
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status != 0:
        sys.exit(said.decode())
    return {
        "seconds": seconds,
        "cpuSeconds": usage.ru_utime + usage.ru_stime,
        "peakBytes": usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024),
    }
