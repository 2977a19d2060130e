"""Twohander beside podcast-creator, as whole processes, on one speech stand-in.

uv venv peer && uv pip install -p peer podcast-creator==0.13.1
python benchmarks/peer_speed.py peer/bin/python [--runs 3]

docs/speed.md explains the set-up.
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from standins.speech import OpenAISpeechServer

from twohander.audio.samples import RATE, decode_blocks

LINES, WORDS = 60, 1500
_VOCABULARY = ("about", "small", "hives", "never", "sleep", "under", "three", "green", "trees")


def script():
    """Lines of 10 to 40 words, which the stand-in speaks in about 600 s in all."""
    chance, mean = random.Random(0), WORDS // LINES
    swings = [chance.randint(0, 15) for _ in range(LINES // 2)]
    sizes = [mean + sign * swing for swing in swings for sign in (1, -1)]
    chance.shuffle(sizes)
    return "\n".join(
        f"{('Ann', 'Bob')[number % 2]}: {' '.join(chance.choices(_VOCABULARY, k=size))}."
        for number, size in enumerate(sizes)
    )


def ours(path, url, folder):
    voices = ["--voice", "Ann=openai:nova", "--voice", "Bob=openai:onyx", "--speech-url", url]
    return [sys.executable, "-m", "twohander", "render", path, "--show", folder, *voices]


def timed(command, latency):
    with (
        tempfile.TemporaryDirectory() as folder,
        OpenAISpeechServer(latency=latency, latency_per_second=latency / 5) as server,
    ):
        (path := Path(folder, "script.txt")).write_text(script())
        started = time.perf_counter()
        arguments = command(path, server.base_url, Path(folder, "out"))
        done = subprocess.run(arguments, capture_output=True, text=True, cwd=folder)
        seconds = time.perf_counter() - started
        if done.returncode or len(server.posts) != LINES or server.most_at_once > 5:
            sys.exit(f"{len(server.posts)} calls, {server.most_at_once} at once:\n{done.stderr}")
        (audio,) = Path(folder).rglob("episode.mp3")
        return seconds, sum(map(len, decode_blocks(audio))) / RATE


def compare_help(python):
    commands = [Path(sys.executable).with_name("twohander"), python.with_name("podcast-creator")]

    def seconds(command):
        started = time.perf_counter()
        subprocess.run([command, "--help"], capture_output=True, check=True)
        return time.perf_counter() - started

    own, theirs = map(median, zip(*(map(seconds, commands) for _ in range(7)), strict=True))
    print(f"--help: {own:.2f} s against {theirs:.2f} s, {theirs / own:.1f} times as fast")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", type=Path, help="The Python that has podcast-creator.")
    parser.add_argument("--runs", type=int, default=3)
    given = parser.parse_args()
    compare_help(given.python.absolute())
    peer = [given.python.absolute(), Path(__file__).absolute().with_name("peer_episode.py")]
    sides = {"twohander": ours, "podcast-creator": lambda *arguments: [*peer, *arguments]}
    for command in sides.values():
        # Untimed: it compiles each side's modules, and has the stand-in encode its replies.
        timed(command, latency=0)
    times = {name: [] for name in sides}
    for _ in range(given.runs):
        for name, command in sides.items():
            seconds, audio = timed(command, latency=0.5)
            times[name].append(seconds)
            print(f"{name}: {seconds:.1f} s for {audio:.0f} s of audio", flush=True)
    print(f"{median(times['podcast-creator']) / median(times['twohander']):.2f} times as fast")


if __name__ == "__main__":
    main()
