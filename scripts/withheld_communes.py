#!/usr/bin/env python3
"""Train without a tenth of the communes, then compare their recall with that of the others."""

import argparse
import hashlib
import json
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
    unseen = read(args.data / "dev.jsonl") + read(args.data / "witness-dev.jsonl")
    for post in read(args.data / "train.jsonl.gz") + read(args.data / "witness-train.jsonl"):
        names_one = any(mention.get("entity") in withheld for mention in post["mentions"])
        if not names_one:
            taught.append(post)
        if names_one or is_tenth(post["text"]):
            # Counting the other communes of all these posts would favour them: each has a
            # neighbour there, to tell it from its namesakes.
            unseen.append(post | {"withheld_only": not is_tenth(post["text"])})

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
                source = "training files" if "withheld_only" in post else "dev files"
                for name in (f"all, {group}", f"{source}, {group}"):
                    mentions[name] += 1
                    linked[name] += is_linked(gold, result)
    for name, count in sorted(mentions.items()):
        print(f"{name}: {linked[name] / count:.3f} of {count} mentions")


if __name__ == "__main__":
    main()
