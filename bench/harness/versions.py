"""Prints the versions of Python and of the peers that are installed."""

import platform
from importlib.metadata import distributions
from pathlib import Path

requirements = (Path(__file__).parent.parent / "peers" / "requirements.txt").read_text().split()
wanted = {line.split("==")[0] for line in requirements}
found = sorted(f"{each.name} {each.version}" for each in distributions() if each.name in wanted)
print(", ".join([f"Python {platform.python_version()}", *found]) + ".")
