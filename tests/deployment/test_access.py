import ssl
import subprocess

import pytest
from harness import PROGRAM, Server, code_of, request_for, run

POST = b'{"posts": [{"text": "Orage sur Lyon"}]}'


def identity(pem, name):
    return ["--tls-cert", pem / f"{name}.crt", "--tls-key", pem / f"{name}.key"]


def locate(server, *flags):
    command = [PROGRAM, "locate", "--server", server.address, "--text", "Orage à Lyon", *flags]
    done = subprocess.run(command, capture_output=True, text=True)
    return done.stdout + done.stderr


def context_for(pem, name=None):
    context = ssl.create_default_context(cafile=pem / "ca.crt")
    if name:
        context.load_cert_chain(pem / f"{name}.crt", pem / f"{name}.key")
    return context


def test_tls_covers_grpc_and_http(pem):
    with Server(*identity(pem, "server")) as server:
        assert "Q456" in locate(server, "--tls-ca", pem / "ca.crt")
        assert "Q456" not in locate(server, "--tls-ca", pem / "stranger.crt")
        assert code_of(lambda: server.stub.Locate(request_for())) == "UNAVAILABLE"
        assert "Q456" in server.http("/v1/locate", POST, context=context_for(pem))[1]
        server.url = server.url.replace("https", "http")
        with pytest.raises(OSError):
            server.http("/healthz")


def test_client_certificates_guard_all_but_health(pem):
    trusting = ["--tls-ca", pem / "ca.crt"]
    with Server(*identity(pem, "server"), *trusting) as server:
        assert "Q456" in locate(server, *trusting, *identity(pem, "client"))
        assert "Q456" not in locate(server, *trusting, *identity(pem, "stranger"))
        assert "a client certificate is needed" in locate(server, *trusting)
        assert server.http("/v1/locate", POST, context=context_for(pem, "client"))[0] == 200
        assert server.http("/v1/locate", POST, context=context_for(pem))[0] == 401
        assert server.http("/metrics", context=context_for(pem))[0] == 401
        with pytest.raises(OSError):
            server.http("/v1/locate", POST, context=context_for(pem, "stranger"))
        assert server.http("/healthz", context=context_for(pem))[0] == 200
        health = [PROGRAM, "health", "--listen", server.address, "--tls-cert", pem / "server.crt"]
        run(*health)
    assert subprocess.run(health, capture_output=True).returncode == 1


def test_a_key_of_another_certificate_is_named(pem):
    flags = ["--tls-cert", pem / "server.crt", "--tls-key", pem / "client.key"]
    done = subprocess.run([PROGRAM, "serve", *flags], capture_output=True, text=True)
    assert done.returncode == 1 and "client.key is not usable" in done.stderr


def test_the_log_has_request_ids_and_no_secret():
    with Server("--token", "s3cret", "--log-level", "debug") as server:
        allowed = {"authorization": "Bearer s3cret", "x-request-id": "mine-1"}
        request = request_for("Confidentiel à Lyon")
        _, call = server.stub.Locate.with_call(request, metadata=allowed.items())
        assert ("x-request-id", "mine-1") in call.initial_metadata()
        assert server.http("/v1/locate", b'{"Confidentiel": 1}', allowed)[0] == 400
        refused = {"authorization": "Bearer s3creT", "x-request-id": 'a"b c'}
        status, _, headers = server.http("/v1/reload", b"", refused)
        assert status == 401
    calls = [(e["request_id"], e["transport"], e["code"]) for e in server.entries() if "code" in e]
    assert calls == [
        ("mine-1", "grpc", "OK"),
        ("mine-1", "http", "INVALID_ARGUMENT"),
        (headers["x-request-id"], "http", "UNAUTHENTICATED"),
    ]
    assert not any(secret in server.log() for secret in ["s3cre", "Confidentiel", "b c"])
