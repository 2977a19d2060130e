"""How much of the machine the embedded models may use."""

import psutil

_BYTES_PER_WORKER = 2 * 10**9


def cores() -> int:
    """Physical ones, since two threads on a core share its vector units."""
    process = psutil.Process()
    allowed = process.cpu_affinity() if hasattr(process, "cpu_affinity") else None
    physical = psutil.cpu_count(logical=False) or 1
    return min(physical, len(allowed)) if allowed else physical


def worker_count() -> int:
    """One for each core, as far as memory allows."""
    return min(cores(), psutil.virtual_memory().total // _BYTES_PER_WORKER + 1)
