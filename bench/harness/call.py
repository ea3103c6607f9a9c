"""Calls one function of a module in bench/peers, and writes what it returned and what it cost."""

import importlib
import json
import resource
import sys
import time
from pathlib import Path

module, name, request, answer = sys.argv[1:]
sys.path.insert(0, str(Path(__file__).parent.parent / "peers"))
function = getattr(importlib.import_module(module), name)
arguments = json.loads(Path(request).read_text())

cpu_start, start = time.process_time(), time.perf_counter()
figures = function(**arguments) or {}
cost = {
    "seconds": time.perf_counter() - start,
    "cpuSeconds": time.process_time() - cpu_start,
    "peakBytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024),
}
Path(answer).write_text(json.dumps({**cost, **figures}, default=float))
