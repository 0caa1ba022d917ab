#!/usr/bin/env python3
"""Print the places in posts, through a running server. Needs `pip install grpcio-tools`."""

import argparse
import os
import sys
from pathlib import Path

import grpc

sys.path.append(str(Path(__file__).resolve().parents[1] / "proto"))
messages, services = grpc.protos_and_services("zouave/v1/geolocator.proto")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", nargs="+")
    parser.add_argument("--server", default="127.0.0.1:50051")
    args = parser.parse_args()

    token = os.environ.get("ZOUAVE_TOKEN")
    metadata = [("authorization", f"Bearer {token}")] if token else []
    request = messages.LocateRequest(posts=[{"text": text} for text in args.texts])
    with grpc.insecure_channel(args.server) as channel:
        try:
            response = services.GeolocatorStub(channel).Locate(request, 30, metadata)
        except grpc.RpcError as failure:
            sys.exit(f"{failure.code().name}: {failure.details()}")
    for result in response.results:
        if result.error:
            print(result.error, file=sys.stderr)
        for mention in result.mentions:
            if mention.HasField("place"):
                place = mention.place
                print(mention.text, place.id, place.latitude, place.longitude, sep="\t")


if __name__ == "__main__":
    main()
