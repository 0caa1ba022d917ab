#!/usr/bin/env python3
"""Train without a tenth of the communes, then compare their recall with that of the others."""

import argparse
import hashlib
import json
import random
import subprocess
from collections import Counter
from pathlib import Path

from labelled_posts import Record, is_linked, read


def write(path: Path, records: list[Record]) -> Path:
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def is_tenth(text: str) -> bool:
    """The same choice as training makes of the posts that the encoders never learn from."""
    return int(hashlib.sha256(text.encode()).hexdigest()[:8], 16) % 10 == 0


def renamed(posts: list[Record], places: list[Record], withheld: set[str]) -> list[Record]:
    """Each post about one commune, about others of both groups, so that only the group differs."""
    by_id = {place["id"]: place for place in places}
    names = Counter(place["name"] for place in places)
    unique = [p for p in places if p["kind"] == "commune" and names[p["name"]] == 1]
    groups = [[p for p in unique if (p["id"] in withheld) == side] for side in (True, False)]
    chance = random.Random(1)
    made = []
    for post in posts:
        located = [mention for mention in post["mentions"] if "entity" in mention]
        old = by_id.get(located[0]["entity"]) if len(located) == 1 else None
        if not old or old["kind"] != "commune":
            continue
        start, end = located[0]["start"], located[0]["end"]
        for new in map(chance.choice, groups * 4):
            text = post["text"][:start] + new["name"] + post["text"][end:]
            gold = {"start": start, "end": start + len(new["name"]), "entity": new["id"]}
            made.append({"text": text, "mentions": [gold], "source": "renamed"})
    return made


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--program", default=Path(__file__).with_name("zouave"))
    args, train_flags = parser.parse_known_args()
    args.work.mkdir(parents=True, exist_ok=True)

    gazetteer = args.data / "gazetteer.jsonl.gz"
    places = read(gazetteer)
    communes = {place["id"]: place for place in places if place["kind"] == "commune"}
    withheld = {id for id in communes if int(hashlib.sha256(id.encode()).hexdigest(), 16) % 10 == 0}

    taught: list[Record] = []
    dev = read(args.data / "dev.jsonl") + read(args.data / "witness-dev.jsonl")
    unseen = [post | {"source": "dev files"} for post in dev]
    for post in read(args.data / "train.jsonl.gz") + read(args.data / "witness-train.jsonl"):
        names_one = any(mention.get("entity") in withheld for mention in post["mentions"])
        if not names_one:
            taught.append(post)
        if names_one or is_tenth(post["text"]):
            # Counting the other communes of all these posts would favour them: each has a
            # neighbour there, to tell it from its namesakes.
            only = not is_tenth(post["text"])
            unseen.append(post | {"source": "training files", "withheld_only": only})
    unseen += renamed(unseen, places, withheld)

    model = args.work / "model"
    known = write(args.work / "places.jsonl", [p for p in places if p["id"] not in withheld])
    train = [args.program, "train", write(args.work / "taught.jsonl", taught), "--output", model]
    train += ["--gazetteer", known, "--work", args.work, "--base", "FacebookAI/xlm-roberta-base"]
    subprocess.run(train + train_flags, check=True)
    locate = [args.program, "locate", write(args.work / "unseen.jsonl", unseen), "--model", model]
    lines = subprocess.check_output([*locate, "--gazetteer", gazetteer]).splitlines()

    mentions: Counter[str] = Counter()
    linked: Counter[str] = Counter()
    for post, result in zip(unseen, map(json.loads, lines), strict=True):
        for gold in post["mentions"]:
            commune = communes.get(gold.get("entity"))
            if commune and (commune["id"] in withheld or not post.get("withheld_only")):
                group = "withheld" if commune["id"] in withheld else "others"
                # The dev files are easier, and the two groups have different shares of them.
                mentions[f"{post['source']}, {group}"] += 1
                linked[f"{post['source']}, {group}"] += is_linked(gold, result)
    for name, count in sorted(mentions.items()):
        print(f"{name}: {linked[name] / count:.3f} of {count} mentions")


if __name__ == "__main__":
    main()
