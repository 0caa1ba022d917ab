"""The real program as a server, with its clients."""

import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.request
from pathlib import Path

import grpc

ROOT = Path(__file__).parents[2]
PROGRAM = Path(os.environ["ZOUAVE_PROGRAM"])
BUILD = PROGRAM.parents[1]
PLACES = ROOT / "tests/fixtures/places.jsonl"

sys.path.append(str(ROOT / "proto"))
messages, services = grpc.protos_and_services("zouave/v1/geolocator.proto")


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, seconds=240):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return value


def request_for(*texts, **options):
    return messages.LocateRequest(posts=[{"text": text} for text in texts], **options)


class Server:
    def __init__(self, *flags, gazetteer=PLACES):
        self.log_file = tempfile.NamedTemporaryFile()  # noqa: SIM115
        command = [PROGRAM, "serve", "--listen", "127.0.0.1:0", "--log-format", "json", *flags]
        command += ["--gazetteer", gazetteer, "--device", "cpu", "--cache", BUILD / "tests/cache"]
        self.process = subprocess.Popen(command, stderr=self.log_file)
        self.address = self.wait_for(r'Listening on ([^"]+)"')[1]
        self.url = self.wait_for(r'are at ([^"]+)"')[1]
        self.channel = self.new_channel()
        self.stub = services.GeolocatorStub(self.channel)

    def __enter__(self):
        return self

    def __exit__(self, kind, *_):
        if kind is not None:
            print(self.log()[-3000:])
            self.process.kill()
        elif self.process.poll() is None:
            self.process.terminate()
            assert self.process.wait() == 0, self.log()[-3000:]
        self.process.wait()

    def new_channel(self, *options):
        own = [("grpc.use_local_subchannel_pool", 1), ("grpc.max_receive_message_length", -1)]
        return grpc.insecure_channel(self.address, [*own, *options])

    def log(self):
        return Path(self.log_file.name).read_text()

    def entries(self):
        return [json.loads(line) for line in self.log().splitlines()]

    def wait_for(self, pattern):
        wait_until(lambda: re.search(pattern, self.log()) or self.process.poll() is not None)
        found = re.search(pattern, self.log())
        assert found, self.log()
        return found

    def http(self, path, body=None, headers=None, context=None):
        request = urllib.request.Request(self.url + path, body, headers or {})
        try:
            reply = urllib.request.urlopen(request, context=context)
        except urllib.error.HTTPError as refusal:
            reply = refusal
        return reply.status, reply.read().decode(), reply.headers

    def metric(self, name):
        return float(re.search(rf"^zouave_{name} (.+)", self.http("/metrics")[1], re.M)[1])

    def first_place(self, text):
        return self.stub.Locate(request_for(text)).results[0].mentions[1].place.id


def code_of(call):
    try:
        call()
    except grpc.RpcError as failure:
        return failure.code().name
    return "OK"
