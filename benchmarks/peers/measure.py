"""Time the paper's pipeline on other runtimes. Prints each pass's task and posts a second."""

import gzip
import itertools
import json
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import faiss
import numpy as np
import runtimes
import sentencepiece
import spacy
from runtimes import Batch, Encoder, Factory

CONTEXT_CHARACTERS = 100
EMBEDDING_WIDTH = 128
PASSES = itertools.count()
PLACE_LABELS = {"GEOLOC", "TRANSPORT", "FACILITY"}


def read(path: str) -> list[dict[str, Any]]:
    with (gzip.open if path.endswith(".gz") else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def report(task: str, posts: int, action: Callable[[], object]) -> None:
    """Time one pass, then leave the machine to the caller until it sends a line."""
    rate = posts / seconds_for(action)
    time.sleep(0.3)  # Some runtimes' threads spin for a while after their work.
    print(f"pass {next(PASSES)}: {task}\t{rate}", flush=True)
    input()


def seconds_for(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def sorted_batches(sequences: Batch, max_tokens: int) -> list[Batch]:
    batches: list[Batch] = [[]]
    for tokens in sorted(sequences, key=len):
        if batches[-1] and (len(batches[-1]) + 1) * len(tokens) > max_tokens:
            batches.append([])
        batches[-1].append(tokens)
    return batches


class Workload:
    def __init__(self, posts: str, results: str, gazetteer: str, model: str, threads: str) -> None:
        self.threads = int(threads)
        self.texts: list[str] = [post["text"] for post in read(posts)]
        self.places = {place["id"]: place for place in read(gazetteer)}
        self.tokenizer = sentencepiece.SentencePieceProcessor(f"{model}/sentencepiece.model")
        self.mentions = [
            (text, mention)
            for text, result in zip(self.texts, read(results), strict=True)
            for mention in result["mentions"]
            if mention["label"] in PLACE_LABELS
        ]
        random = np.random.default_rng(1)
        self.index = faiss.IndexFlatIP(EMBEDDING_WIDTH)
        self.index.add(random.random((len(self.places), EMBEDDING_WIDTH), dtype=np.float32))
        self.queries = random.random((len(self.mentions), EMBEDDING_WIDTH), dtype=np.float32)

    def post_tokens(self) -> Batch:
        return [[1, *ids[:510], 2] for ids in self.tokenizer.encode(self.texts)]

    def pair_tokens(self) -> Batch:
        pairs: Batch = []
        for text, mention in self.mentions:
            start, end = max(mention["start"] - CONTEXT_CHARACTERS, 0), mention["end"]
            context = self.tokenizer.encode(text[start : end + CONTEXT_CHARACTERS])
            for candidate in mention["candidates"]:
                place = self.places[candidate["place"]["id"]]
                entity = self.tokenizer.encode(f"{place['name']} {place.get('description', '')}")
                # The three markers are one token each; where they stand does not change the cost.
                pairs.append([1, *context, 3, 3, 2, 2, *entity, 3, 2])
        return pairs


def encode_all(encoder: Encoder, callers: int, max_tokens: int, sequences: Batch) -> None:
    with ThreadPoolExecutor(callers) as pool:
        for _ in pool.map(encoder, sorted_batches(sequences, max_tokens)):
            pass


def fastest_setting(factory: Factory, work: Workload) -> Callable[[Batch], None]:
    trial = work.post_tokens()[::3]
    timed = []
    for callers in {1, work.threads}:
        encoder = factory(callers, work.threads // callers)
        for max_tokens in (256, 1024):
            run = partial(encode_all, encoder, callers, max_tokens)
            run(trial)
            timed.append((seconds_for(partial(run, trial)), run))
    return min(timed, key=lambda entry: entry[0])[1]


def measure(name: str, factory: Factory, work: Workload) -> None:
    run = fastest_setting(factory, work)

    def pipeline() -> None:
        run(work.post_tokens())
        work.index.search(work.queries, 10)
        run(work.pair_tokens())

    tokens = work.post_tokens()
    run(tokens + work.pair_tokens()[::10])
    for _ in range(8):
        report(f"{name}, the bare mention encoder", len(tokens), partial(run, tokens))
    report(f"{name}, the paper's pipeline", len(tokens), pipeline)


def measure_spacy(work: Workload) -> None:
    nlp = spacy.load("fr_core_news_md", enable=["ner"])
    by_name = {place["name"].lower(): id for id, place in work.places.items()}
    texts = work.texts * 10

    def link() -> list[list[str | None]]:
        documents = nlp.pipe(texts, batch_size=250, n_process=work.threads)
        return [[by_name.get(entity.text.lower()) for entity in doc.ents] for doc in documents]

    report("spaCy, NER and a name lookup", len(texts), link)


def main() -> None:
    work = Workload(*sys.argv[1:])
    faiss.omp_set_num_threads(work.threads)
    measure_spacy(work)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        onnx = runtimes.export_onnx(folder)
        calibration = sorted_batches(work.post_tokens()[::10], 256)
        measure("PyTorch int8", runtimes.pytorch(), work)
        measure("ONNX Runtime int8", runtimes.onnx_runtime(onnx), work)
        measure("OpenVINO int8", runtimes.open_vino(onnx, calibration), work)
        measure("CTranslate2 int8", runtimes.c_translate2(folder), work)
    print(f"pass {next(PASSES)}: none")


if __name__ == "__main__":
    main()
