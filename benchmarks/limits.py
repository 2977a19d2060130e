"""Input past each stated limit, through the command line, with 2 GB of memory and 20 s to refuse.

python benchmarks/limits.py
"""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests" / "sources"))

from source_files import docx, paragraph, pdf

RENDER, SOURCE = ("render",), ("talk", "Bees", "--kit", "light", "--no-audio", "--source")
HUGE = 20 * 10**9
CASES = {
    "huge.fountain": (RENDER, lambda: HUGE),
    "characters.txt": (RENDER, lambda: b"Ann: " + b"word " * 500_000),
    "lines.txt": (RENDER, lambda: b"Ann: Yes.\nBob: No.\n" * 11_000),
    "nested.json": (RENDER, lambda: b"[" * 1_000_000),
    "huge.pdf": (SOURCE, lambda: HUGE),
    "pages.pdf": (SOURCE, lambda: pdf([["Bees."]] * 2100)),
    "characters.md": (SOURCE, lambda: b"Bees dance. " * 500_000),
    "page.html": (SOURCE, lambda: b"<p>Bees dance.</p>" * 700_000),
    "packed.docx": (SOURCE, lambda: docx(paragraph(" " * 80_000_000))),
    "jobs.txt": (("jobs", "add", "--file"), lambda: b"render 1\n" * 110_000),
    "show.toml": (("list", "--show"), lambda: b"a = " + b"[" * 100_000),
}


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (2 * 10**9,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


def refuse(folder, name, words, content):
    with (path := Path(folder, name)).open("wb") as file:
        file.truncate(content) if isinstance(content, int) else file.write(content)
    command = [sys.executable, "-m", "twohander", *words, folder if name == "show.toml" else path]
    with subprocess.Popen(
        command, cwd=folder, stderr=subprocess.PIPE, text=True, preexec_fn=capped
    ) as process:
        said = process.stderr.read().strip().replace(f"{folder}/", "")
        _, status, usage = os.wait4(process.pid, 0)
    seconds = usage.ru_utime + usage.ru_stime
    print(f"status {os.waitstatus_to_exitcode(status)}, {seconds:4.1f} s: {said[-110:]}")


if __name__ == "__main__":
    for name, (words, make) in CASES.items():
        with tempfile.TemporaryDirectory() as scratch:
            refuse(scratch, name, words, make())
