#!/usr/bin/env python3
"""Measure a feed's memory on generated events around real namesakes."""

import argparse
import json
import math
import random
import subprocess
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from pathlib import Path

from labelled_posts import Record, is_linked, read

FEEDS = 200
EVENT = ["Inondations à {}", "Gros orage sur {}", "Les pompiers sont à {}", "{} : routes coupées"]
CHATTER = ["Belle journée à {}", "Concert ce soir à {}", "Je rentre de {} demain"]
BARE = ["{} est sous l'eau", "ça déborde à {}", "Plus de courant à {}", "Des nouvelles de {} ?"]


def distance_km(a: Record, b: Record) -> float:
    east = (a["lon"] - b["lon"]) * math.cos(math.radians(a["lat"]))
    return 111.2 * math.hypot(a["lat"] - b["lat"], east)


def generate(places: list[Record], seed: int) -> list[Record]:
    """Each has 3 to 10 posts near one namesake, up to as many from afar, then the bare post."""
    chance = random.Random(seed)
    communes = [place for place in places if place["kind"] == "commune"]
    cities = [place for place in communes if place.get("population", 0) > 50_000]
    by_name = defaultdict(list)
    for commune in communes:
        by_name[commune["name"]].append(commune)
    shared = [commune for commune in communes if len(by_name[commune["name"]]) > 1]
    posts: list[Record] = []
    for feed, town in enumerate(chance.sample(shared, FEEDS)):
        others = (place for place in communes if place["name"] != town["name"])
        near = sorted(others, key=lambda place: distance_km(place, town))[:40]
        count = chance.randint(3, 10)
        texts = [chance.choice(EVENT).format(p["name"]) for p in chance.sample(near, count)]
        for city in chance.sample(cities, chance.randint(0, count)):
            texts.append(chance.choice(CHATTER).format(city["name"]))
        chance.shuffle(texts)
        # A week apart, the events are as separate as feeds.
        start = datetime(2020, 1, 1, tzinfo=UTC) + timedelta(weeks=feed)
        for step, text in enumerate([*texts, chance.choice(BARE).format(town["name"])]):
            time = start + timedelta(minutes=3 * step)
            posts.append({"text": text, "created_at": time.isoformat(), "mentions": []})
        posts[-1]["mentions"] = [{"start": 0, "end": len(text), "entity": town["id"]}]
    return posts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gazetteer", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--program", default=Path(__file__).with_name("zouave"))
    args = parser.parse_args()
    posts = generate(read(args.gazetteer), args.seed)
    for name, flags in (("alone", []), ("in a feed", ["--feed", "generated"])):
        lines = subprocess.check_output(
            [args.program, "locate", "-", "--gazetteer", args.gazetteer, *flags],
            input="".join(json.dumps(post) + "\n" for post in posts).encode(),
        ).splitlines()
        right = pinned = 0
        for post, result in zip(posts, map(json.loads, lines), strict=True):
            for gold in post["mentions"]:
                right += is_linked(gold, result)
                pinned += any("place" in mention for mention in result["mentions"])
        print(f"{name}: {right} right, {pinned - right} wrong, {FEEDS - pinned} without a place")


if __name__ == "__main__":
    main()
