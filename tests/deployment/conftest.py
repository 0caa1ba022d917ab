import pytest
from harness import run


@pytest.fixture(scope="session")
def pem(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pem")

    def make(name, *more):
        files = ["-keyout", f"{name}.key", "-out", f"{name}.crt", "-subj", f"/CN={name}"]
        key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-noenc"]
        run("openssl", "req", "-x509", *key, *files, *more, cwd=folder)

    make("ca", "-addext", "keyUsage=critical,keyCertSign")
    make("stranger")
    for name in ["server", "client"]:
        signed = ["-CA", "ca.crt", "-CAkey", "ca.key", "-addext", "basicConstraints=CA:FALSE"]
        make(name, *signed, "-addext", "subjectAltName=IP:127.0.0.1")
    return folder
