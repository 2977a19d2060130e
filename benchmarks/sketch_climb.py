"""Ten two-minute sketches on the light kit: first draft, climb, and best-of-N at the same cost.

All work is kept in FOLDER, so running it again goes on where it stopped.
"""

import argparse
import json
import re
from functools import partial
from itertools import count
from pathlib import Path
from statistics import fmean

import numpy as np

from twohander import Show
from twohander.api.improve.history import candidate_file, read_history
from twohander.backends.embedding import MiniLM
from twohander.core.events import ignore
from twohander.core.script import Script
from twohander.core.scripts import read_script, write_fountain
from twohander.store.episodes import Episode

IDEAS = (
    "A zookeeper has to explain a missing penguin to the director",
    "A barber has cut off far too much",
    "A postman refuses to deliver a boring letter",
    "A farmer hires a scarecrow who is afraid of birds",
    "A judge recognises the defendant from a bad date",
    "A train driver asks a passenger for directions",
    "A wizard calls a helpline about a faulty wand",
    "A baker is accused of stealing a recipe by her sister",
    "An estate agent shows a buyer round a cave",
    "A lifeguard will only rescue people who book ahead",
)
# Six candidates, of which the first draft is one.
ROUNDS, CANDIDATES, SECONDS = 5, 1, 120
DIRECTION = re.compile(r"[\[\]()*_]|\b(?:SFX|MUSIC|laughs|sighs|pauses|nods|shrugs)\b|^\w+:")


def draft(folder: Path, idea: str, seed: int = 0) -> Episode:
    show, name = Show.open(folder), f"draft-{seed}"
    path = folder / "episodes" / name
    if not (path / "script.fountain").exists():
        show.sketch(idea, minutes=SECONDS / 60, kit="light", audio=False, seed=seed, episode=name)
    return Episode(path)


def climbed(folder: Path, idea: str) -> Episode:
    episode = draft(folder, idea)
    attempts = history.attempts if (history := read_history(episode)) else []
    if not attempts or attempts[-1].round < ROUNDS or "climb" in episode.record.frozen:
        Show.open(folder).improve(episode.id, rounds=ROUNDS, candidates=CANDIDATES, audio=False)
    return Episode(episode.folder)


def latest_climb(history):
    return history.since(max(each.number for each in history.attempts if each.outcome == "start"))


def best_of_n(folder: Path, idea: str, climb: Episode) -> tuple[Path, float, int, int]:
    """The script, its score, N, and the calls beyond the first draft.

    The climb's own fresh drafts owe nothing to its other candidates, so they count here too.
    """
    attempts = latest_climb(read_history(climb))
    fresh = [each for each in attempts if each.strategy in ("start", "best-of-n") and each.text]
    pool = {candidate_file(climb, each.number): each.text for each in fresh}
    calls, allowed = sum(each.calls for each in fresh), sum(each.calls for each in attempts)
    for seed in count(1):
        # To the nearest whole draft.
        if len(pool) > 1 and calls + calls / (len(pool) - 1) / 2 > allowed:
            break
        extra = draft(folder, idea, seed)
        calls += sum(usage.calls for usage in extra.record.usage)
        (critique,) = Show.open(folder).critique(extra.script, form="sketch", audio=False)
        pool[extra.script] = critique.text.score
    best = max(pool, key=pool.get)
    return best, pool[best], len(pool), calls


def on_premise(script: Script, idea: str, embedder: MiniLM) -> float:
    """How near the lines are in meaning to the idea, which the critic never sees."""
    vectors = np.asarray(embedder.embed([idea, *(line.text for line in script.lines)]))
    return float((vectors[1:] @ vectors[0]).mean())


def variety(script: Script) -> float:
    """The share of different words in each run of a hundred."""
    words = re.findall(r"[a-z']+", " ".join(line.text for line in script.lines).lower())
    return fmean(len(set(words[at : at + 100])) / 100 for at in range(len(words) - 99))


def measure(folder: Path, idea: str) -> dict:
    episode = climbed(folder / "climb", idea)
    history, embedder = read_history(episode), MiniLM(ignore)
    path, score, drafts, calls = best_of_n(folder / "drafts", idea, episode)
    made = Show.open(folder / "climb").render(episode.id)
    heard = json.loads((made.dir / "transcript.json").read_text(encoding="utf-8"))["lines"]
    scripts = [read_script(each) for each in (candidate_file(episode, 0), made.script, path)]
    return {
        "score": [history.attempts[0].text, history.best.text, score],
        "on premise": [on_premise(script, idea, embedder) for script in scripts],
        "variety": [variety(script) for script in scripts],
        "calls": [0, sum(each.calls for each in history.attempts), calls],
        "drafts": drafts,
        "seconds": made.seconds,
        "speakers": len({line["speaker"] for line in heard}),
        "directions": sum(bool(DIRECTION.search(line["text"])) for line in heard),
        "strategies": [(each.strategy, each.gain) for each in latest_climb(history)[1:]],
    }


def one_line_edit(folder: Path, source: Path) -> dict:
    """Speech calls for 60 lines, and then for a change to one of them."""
    scripts = map(read_script, sorted(source.glob("candidates/*.fountain")))
    lines = {line.text: line for script in scripts for line in script.lines}
    folder.mkdir(exist_ok=True)
    sixty = Script("Sixty", tuple(lines.values())[:60])
    (path := folder / "sixty.fountain").write_text(write_fountain(sixty), encoding="utf-8")
    show = Show.open(folder)
    made = show.render(path, kit="light")
    edited = show.edit(made.episode, line=30, text=list(lines)[60], rerender=True)
    return {"lines": len(sixty.lines), "whole": made.calls.speech, "edit": edited.calls.speech}


def kept(path: Path, work) -> dict:
    if not path.exists():
        path.write_text(json.dumps(work()), encoding="utf-8")
    return json.loads(path.read_text(encoding="utf-8"))


def report(results: list[dict], edit: dict) -> None:
    for idea, result in zip(IDEAS, results, strict=False):
        print(*(f"{x:5.2f}" for x in result["score"]), f"{result['seconds']:4.0f} s", idea)
    print(f"\n{'':12}{'first':>8}{'climb':>8}{'best-of-N':>11}   climb - first (standard error)")
    for name in ("score", "on premise", "variety", "calls"):
        table = np.array([result[name] for result in results])
        first, climb, best = table.mean(axis=0)
        gains = table[:, 1] - table[:, 0]
        error = gains.std(ddof=1) / len(gains) ** 0.5
        print(
            f"{name:12}{first:8.3f}{climb:8.3f}{best:11.3f}   {gains.mean():+.3f} ({error:.3f}),"
            f" higher in {(gains > 0).sum()}, lower in {(gains < 0).sum()}"
        )
    print(f"Mean N: {fmean(result['drafts'] for result in results):.1f}")
    print("Two speakers:", sum(result["speakers"] == 2 for result in results))
    print("Directions read aloud:", sum(result["directions"] for result in results))
    print("Within 15%:", sum(abs(result["seconds"] / SECONDS - 1) <= 0.15 for result in results))
    tried = [pair for result in results for pair in result["strategies"]]
    for name in dict(tried):
        gains = [gain for strategy, gain in tried if strategy == name]
        print(f"{name}: {len(gains)} tries, {sum(map(bool, gains))} kept, {sum(gains):+.2f}")
    print(f"One line of {edit['lines']}: {edit['edit']} speech calls in place of {edit['whole']}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--only", type=int, nargs="+", metavar="N", help="These ideas; no report.")
    arguments = parser.parse_args()
    root = arguments.folder.resolve()
    numbers = arguments.only or range(1, len(IDEAS) + 1)
    ideas = {root / f"{number:02}": IDEAS[number - 1] for number in numbers}
    for folder, idea in ideas.items():
        climbed(folder / "climb", idea)
    results = [
        kept(folder / "result.json", partial(measure, folder, idea))
        for folder, idea in ideas.items()
    ]
    if arguments.only:
        return
    source = root / "01" / "climb" / "episodes" / "draft-0"
    report(results, kept(root / "edit.json", lambda: one_line_edit(root / "edit", source)))


if __name__ == "__main__":
    main()
