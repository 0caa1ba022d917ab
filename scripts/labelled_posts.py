"""What the measuring scripts share."""

import gzip
import json
from pathlib import Path
from typing import Any

Record = dict[str, Any]


def read(path: Path) -> list[Record]:
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [json.loads(line) for line in content.splitlines() if line.strip()]


def is_linked(gold: Record, result: Record) -> bool:
    return any(
        found["start"] < gold["end"]
        and gold["start"] < found["end"]
        and found.get("place", {}).get("id") == gold["entity"]
        for found in result["mentions"]
    )
