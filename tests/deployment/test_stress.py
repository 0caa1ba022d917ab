import itertools
import queue
import shutil
import signal
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from harness import PLACES, ROOT, Server, code_of, messages, request_for, services, wait_until

NUMBERS = itertools.count()


def fresh(count, **options):
    return request_for(*(f"Orage à Lyon, message {next(NUMBERS)}" for _ in range(count)), **options)


def endless_work():
    return fresh(50_000, rerank="RERANK_ALWAYS")


def test_a_full_queue_refuses_large_calls_and_still_answers_small_ones():
    with Server("--queue-tokens", "1000", "--threads", "1") as server:
        bulk = server.stub.Locate.future(endless_work())
        wait_until(lambda: server.metric("queue_tokens") > 0)
        assert code_of(lambda: server.stub.Locate(fresh(500))) == "RESOURCE_EXHAUSTED"
        assert server.metric("refusals_total") == 1
        assert server.first_place("Orage à Brest") == "brest"
        assert not bulk.done()
        bulk.cancel()
        wait_until(lambda: code_of(lambda: server.stub.Locate(fresh(500))) == "OK")


def test_an_expired_call_leaves_the_queue():
    with Server() as server:
        assert code_of(lambda: server.stub.Locate(endless_work(), 2)) == "DEADLINE_EXCEEDED"
        wait_until(lambda: server.metric("queue_tokens") == 0, seconds=20)
        assert server.metric("posts_total") == 0


def test_a_stream_that_is_not_read_is_held_back_and_delays_nobody():
    with Server() as server:
        sent = itertools.count()
        request = request_for(*["Orage à Lyon"] * 100, candidates=10)
        channel = server.new_channel(("grpc.http2.bdp_probe", 0))
        stalled = services.GeolocatorStub(channel).LocateStream(request for _ in sent)
        counts = [-1]

        def is_held_back():
            assert server.first_place("Orage à Brest") == "brest"
            counts.append(server.metric("posts_total") - len(counts))
            return len(counts) > 20 and counts[-1] == counts[-20] > 0

        wait_until(is_held_back)
        for _ in range(int(counts[-1]) // 100 + 50):
            assert len(next(stalled).results) == 100
        stalled.cancel()


def test_streams_are_limited_in_number():
    with Server() as server:
        release = threading.Event()

        def one_then_silence():
            yield request_for()
            release.wait()

        streams = [server.stub.LocateStream(one_then_silence()) for _ in range(257)]
        codes = Counter(code_of(stream.__next__) for stream in streams)
        release.set()
        assert codes == {"OK": 256, "RESOURCE_EXHAUSTED": 1}


def test_reloads_and_a_sigterm_under_load_drop_no_accepted_call():
    with ThreadPoolExecutor(6) as pool, Server("--log-level", "debug") as server:
        # Without this channel's own health check, the state would be seen only after the exit.
        health = health_pb2_grpc.HealthStub(server.new_channel())
        states = health.Watch(health_pb2.HealthCheckRequest())
        assert next(states).status == health_pb2.HealthCheckResponse.SERVING

        def call_until_refused():
            answered = set()
            for number in NUMBERS:
                metadata = [("x-request-id", f"call-{number}")]
                try:
                    response = server.stub.Locate(fresh(8, feed="f"), metadata=metadata)
                except grpc.RpcError as failure:
                    assert failure.code() == grpc.StatusCode.UNAVAILABLE
                    assert failure.details() == "the server is stopping"
                    return answered
                assert [r.mentions[1].place.id for r in response.results] == ["Q456"] * 8
                answered.add(f"call-{number}")

        callers = [pool.submit(call_until_refused) for _ in range(4)]
        stop = threading.Event()

        def stream_until_stopped():
            # One request at a time: a backlog could outlast the grace that streams get.
            requests = queue.SimpleQueue()
            responses = server.stub.LocateStream(iter(requests.get, None))
            while not stop.wait(0.05):
                requests.put(fresh(4))
                assert len(next(responses).results) == 4
            requests.put(None)
            return list(responses)

        stream = pool.submit(stream_until_stopped)
        for _ in range(100):
            server.stub.Reload(messages.ReloadRequest())
        assert [future.result() for future in [*callers, stream] if future.done()] == []
        assert server.metric("reloads_total") == 100

        bulk = server.stub.Locate.future(fresh(2000))
        wait_until(lambda: server.metric("queue_tokens") > 2000)
        server.process.terminate()
        assert next(states).status == health_pb2.HealthCheckResponse.NOT_SERVING
        states.cancel()
        answered = set().union(*(caller.result() for caller in callers))
        stop.set()
        assert len(bulk.result().results) == 2000
        assert stream.result() == []
        assert server.process.wait() == 0
        calls = [e for e in server.entries() if e.get("request_id", "").startswith("call-")]
        assert {e["request_id"] for e in calls if e["code"] != "UNAVAILABLE"} == answered


def test_a_quiet_stream_does_not_hold_up_a_stop():
    with Server() as server:
        release = threading.Event()
        stream = server.stub.LocateStream(
            itertools.chain([fresh(1)], iter(release.wait, True))  # Then silence.
        )
        next(stream)
        server.process.terminate()
        assert code_of(stream.__next__) == "UNAVAILABLE"
        assert stream.details() == "the server is stopping"
        release.set()
        assert server.process.wait() == 0


@pytest.mark.parametrize("damaged", ["places.jsonl", "model/encoder.safetensors"])
def test_a_bad_reload_leaves_the_old_files_in_service(tmp_path, damaged):
    shutil.copytree(ROOT / "models/zouave-1", tmp_path / "model")
    places = shutil.copy(PLACES, tmp_path)
    with Server("--model", tmp_path / "model", gazetteer=places) as server:
        with open(places, "a") as file:
            file.write('{"id": "new", "name": "Montargis", "lat": 48.0, "lon": 2.7}\n')
        assert server.first_place("Orage à Montargis") == ""
        server.process.send_signal(signal.SIGHUP)
        server.wait_for("Reloaded")
        assert server.first_place("Orage à Montargis") == "new"

        (tmp_path / damaged).write_text("{")
        status, body, _ = server.http("/v1/reload", b"")
        assert status == 409 and damaged in body
        server.process.send_signal(signal.SIGHUP)
        wait_until(lambda: server.metric("failed_reloads_total") == 2)
        assert server.first_place("Grêle à Montargis") == "new"
