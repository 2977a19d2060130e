"""Every feature through the command line, Python and the studio, at a usual size and ten times it.

python benchmarks/features.py [--only FEATURE...] [--seed 0]

The chat model and the voices are stand-ins that answer at once, so this times twohander's own
work. Each input is made from the seed.
"""

import argparse
import json
import random
import shutil
import subprocess
import sys
import tempfile
import time
from datetime import date, timedelta
from itertools import count
from pathlib import Path
from types import SimpleNamespace

sys.path += [str(Path(__file__).parents[1] / folder) for folder in ("tests", "tests/sketch")]

import httpx2
from sketching import Playwright
from standins.chat import OpenAIChat
from standins.speech import OpenAISpeechServer
from standins.studio import running_studio

from twohander import Show
from twohander.core.wordlists import word_set

URL = "https://example.org/"
_WORDS = sorted(
    word_set(
        "the a our their small late honest winter harbour ledger engine garden letter ticket"
        " finds loses mends carries doubts before under beside never always"
    )
)


def sentence(chance):
    return " ".join(chance.choices(_WORDS, k=chance.randint(4, 20))).capitalize() + "."


def say(request):
    body, chance = request.json, random.Random(request.body)
    if schema := body.get("response_format", {}).get("json_schema", {}).get("schema"):
        messages = [SimpleNamespace(text=message["content"]) for message in body["messages"]]
        seed = chance.randrange(10**6)
        # The client leaves out the title, by which the playwright knows a shape.
        titles = {"premise": "Concept", "lines": "Pages", "entries": "Entries"}
        schema["title"] = next(filter(None, map(titles.get, schema["properties"])), None)
        return Playwright()(SimpleNamespace(messages=messages, schema=schema, seed=seed))
    return f"{sentence(chance)} {sentence(chance)}"


class Features:
    """Each method prepares a job, and gives it as CLI words, a call, and a studio request."""

    def __init__(self, show, seed):
        self.show, self.chance, self.numbers = show, random.Random(seed), count()

    def _script(self, scale):
        rows = (f"{('Ann', 'Bob')[n % 2]}: {sentence(self.chance)}" for n in range(40 * scale))
        (path := self.show.folder / f"script-{next(self.numbers)}.txt").write_text("\n".join(rows))
        return path

    def _episode(self, scale, **options):
        return self.show.render(self._script(scale), **options).episode

    def talk(self, scale):
        topic, minutes = sentence(self.chance), 3 * scale
        order = {"kind": "talk", "topic": topic, "minutes": minutes}
        return (
            ["talk", topic, "--minutes", minutes],
            lambda: self.show.talk(topic, minutes=minutes),
            order,
        )

    def sketch(self, scale):
        idea, minutes = sentence(self.chance), 2 * scale
        order = {"kind": "sketch", "topic": idea, "minutes": minutes}
        return (
            ["sketch", idea, "--minutes", minutes],
            lambda: self.show.sketch(idea, minutes=minutes),
            order,
        )

    def improve(self, scale):
        made = self.show.sketch(sentence(self.chance), minutes=2 * scale, audio=False).episode
        return ["improve", made, "--no-audio"], lambda: self.show.improve(made, audio=False), None

    def debrief(self, scale):
        (notes := self.show.folder / f"notes-{next(self.numbers)}").mkdir()
        for age in range(365 * scale):
            text = "\n".join(
                f"- {sentence(self.chance)}" for _ in range(10 * scale if age < 3 else 1)
            )
            (notes / f"{date.today() - timedelta(age)}.md").write_text(text)
        order = {"kind": "debrief", "notes": str(notes), "rerun": True}
        return (
            ["debrief", "--notes", notes, "--rerun"],
            lambda: self.show.debrief(notes, rerun=True),
            order,
        )

    def render(self, scale):
        made = self._episode(scale, audio=False)
        return ["render", made], lambda: self.show.render(made), {"kind": "render", "episode": made}

    def edit(self, scale):
        made, text = self._episode(scale), sentence(self.chance)
        script = self.show.folder / "episodes" / made / "script.fountain"
        script.write_text(f"{script.read_text()}\n@Ann\n{text}\n")
        return ["render", made], lambda: self.show.render(made), {"kind": "render", "episode": made}

    def critique(self, scale):
        made = self._episode(scale, audio=False)
        return (
            ["critique", made],
            lambda: self.show.critique(made),
            {"kind": "critique", "episode": made},
        )

    def topics(self, scale):
        for number in range(2 * scale):
            items = [{"title": sentence(self.chance)} for _ in range(50)]
            (self.show.folder / "news" / f"{number}.json").write_text(json.dumps(items))
        return ["topics"], self.show.topics, None

    def publish(self, scale):
        """One more, among 100 or 1,000 that have no audio: reading any would fail."""
        self._crowd(100 * scale)
        made = self._episode(1)
        return (
            ["publish", made],
            lambda: self.show.publish(made),
            {"kind": "publish", "episode": made},
        )

    def list(self, scale):
        self._crowd(100 * scale)
        return ["list"], self.show.episodes, "episodes"

    def _crowd(self, size):
        root = self.show.folder
        if not (root / "episodes" / "model").exists():
            self.show.publish(self._episode(1, episode="model"))
        for extra in [*root.glob("episodes/old-*"), *root.glob("site/episodes/old-*")]:
            if int(extra.name.removeprefix("old-")) >= size:
                shutil.rmtree(extra)
        for number in range(size):
            for folder in (root / "episodes", root / "site" / "episodes"):
                if not (copy := folder / f"old-{number}").exists():
                    shutil.copytree(folder / "model", copy, ignore=shutil.ignore_patterns("*.mp3"))


def through_cli(words, folder):
    command = [sys.executable, "-m", "twohander", *map(str, words), "--show", folder]
    subprocess.run(command, check=True, capture_output=True)


def through_studio(order, client):
    if isinstance(order, str):
        client.get(order).raise_for_status()
        return
    job = client.post("jobs", json=order).raise_for_status().json() | {"state": "queued"}
    while job["state"] in ("queued", "running"):
        time.sleep(0.1)
        job = client.get(f"jobs/{job['id']}?skip=1000000").json()["job"]
    assert job["state"] == "done", job["message"]


def seconds(work, *arguments):
    began = time.perf_counter()
    work(*arguments)
    return f"{time.perf_counter() - began:.2f}"


def row(prepare, folder, client):
    for scale in (1, 10):
        yield seconds(through_cli, prepare(scale)[0], folder)
        yield seconds(prepare(scale)[1])
        order = prepare(scale)[2]
        yield seconds(through_studio, order, client) if order else ""


def main():
    names = [name for name in vars(Features) if not name.startswith("_")]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        OpenAIChat(say) as chat,
        OpenAISpeechServer() as speech,
    ):
        model = f'model = "openai:writer"\nbase_url = "{chat.base_url}"\ncontext_tokens = 100000\n'
        Path(folder, "news").mkdir()
        Path(folder, "show.toml").write_text(
            f'site_url = "{URL}"\nvoice_engine = "openai"\nnews.feeds = ["news"]\n'
            f'speech.openai.base_url = "{speech.base_url}"\n'
            f"[writer]\n{model}[debrief]\n{model}synthesize = false\n"
        )
        features = Features(show := Show.open(folder), given.seed)
        with (
            running_studio(folder) as url,
            httpx2.Client(base_url=url.replace("?token=", "") + "/api/", timeout=60) as client,
        ):
            # Python and the studio are timed warm, as a program or a producer meets them.
            show.talk("Warming up", turns=2)
            through_studio({"kind": "talk", "topic": "Warming up", "minutes": 0.3}, client)
            print("| Seconds | CLI | Python | Studio | CLI, 10x | Python, 10x | Studio, 10x |")
            print("|---" * 7 + "|")
            for name in (each for each in names if each in given.only):
                print(
                    f"| `{name}` | {' | '.join(row(getattr(features, name), folder, client))} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
