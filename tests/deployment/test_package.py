import json
import os
import re
import stat
import subprocess
from pathlib import Path

import pytest
from harness import BUILD, PLACES, ROOT, run

EXAMPLE = re.search(r'locate --text "(.+)"', (ROOT / "README.md").read_text())[1]


def in_empty_root(tree, *arguments):
    """The image's settings, with nothing but the tree and the C library, read-only and offline."""
    command = ["bwrap", "--unshare-all", "--uid", "65532", "--gid", "65532", "--die-with-parent"]
    loaded = re.findall(r"(/\S+) \(", run("ldd", tree / "bin/zouave"))
    for library in {path for path in loaded if not path.startswith(str(tree))}:
        assert re.match(r"(ld-linux.*|lib(c|m|dl|pthread|rt|resolv|util))\.so", Path(library).name)
        command += ["--ro-bind", library, library]
    command += ["--ro-bind", tree, "/opt/zouave", "--proc", "/proc", "--dev", "/dev"]
    command += ["--remount-ro", "/", "--clearenv", "--setenv", "ZOUAVE_CACHE", "/tmp/zouave"]
    return [*command, *arguments]


def check_tree(tree, scratch):
    assert all(path.stat().st_mode & stat.S_IROTH for path in tree.rglob("*"))
    licences = tree / "share/doc/zouave/licences"
    assert "libtorch 2." in (licences / "packages.txt").read_text()
    assert "MIT License" in (licences / "faiss/LICENSE").read_text()
    assert "BSD 2-Clause" in next(licences.glob("leaflet*/package/LICENSE")).read_text()
    zouave = ["--bind", scratch, "/dev/shm", "/opt/zouave/bin/zouave"]
    address = "unix:/dev/shm/socket"
    serve = in_empty_root(tree, *zouave, "serve", "--listen", address)
    with subprocess.Popen(serve, stderr=subprocess.PIPE, text=True) as server:
        try:
            log = ""
            while "Listening on" not in log:
                log += (line := server.stderr.readline())
                assert line, log
            run(*in_empty_root(tree, *zouave, "health", "--listen", address))
            locate = in_empty_root(tree, *zouave, "locate", "--server", address, "--text", EXAMPLE)
            mentions = json.loads(run(*locate))["mentions"]
        finally:
            server.kill()
    assert [m["place"]["name"] for m in mentions if "place" in m] == ["Montélimar", "Le Teil"]


def build_example(folder, *options):
    source, toolchain = ROOT / "examples/library", ROOT / "scripts/toolchain"
    run(toolchain, "cmake", "-S", source, "-B", folder, *options)
    run(toolchain, "cmake", "--build", folder, "--parallel", str(os.cpu_count()))
    found = run(folder / "where", PLACES, EXAMPLE, env=os.environ | {"ZOUAVE_CACHE": str(folder)})
    assert found == "Montélimar\tmontelimar\nTeil\tle-teil\n"


@pytest.fixture
def folder(tmp_path):
    yield tmp_path
    run("rm", "-rf", tmp_path)  # A tree weighs over a gigabyte.


def test_the_installed_tree_serves_from_an_empty_root_and_can_be_linked(folder):
    run(ROOT / "scripts/package", "--gazetteer", PLACES, "--prefix", folder / "installed")
    run("cmake", "--install", BUILD, "--prefix", folder / "installed", "--component", "development")
    tree = (folder / "installed").rename(folder / "moved")
    check_tree(tree, folder)
    (folder / "own.csv").write_text("nom;lat;lon\ngymnase Perce-Neige;44,1;4,1\n")
    added = ["--add-gazetteer", folder / "own.csv", "--cache", folder / "cache"]
    done = subprocess.run([tree / "bin/zouave", "kb", "index", *added], capture_output=True)
    assert b"Embedding 1 of 31 places" in done.stderr
    for catalog in (tree / "share/zouave/cache/catalogs").iterdir():
        catalog.write_bytes(b"damaged")
    index = [tree / "bin/zouave", "kb", "index", "--cache", folder / "spare"]
    run(*index)
    remade = next((folder / "spare/catalogs").iterdir())
    inode = remade.stat().st_ino
    run(*index)
    assert remade.stat().st_ino == inode
    build_example(folder / "example", f"-Dzouave_ROOT={tree}", "-DCMAKE_CXX_FLAGS=-O0")


@pytest.mark.slow
def test_the_archive_serves_where_it_is_unpacked(folder):
    archive = run(ROOT / "scripts/package", "--offline").strip()
    run("cmake", "-E", "tar", "xf", archive, cwd=folder)
    check_tree(next(folder.iterdir()), folder)


@pytest.mark.slow
def test_a_project_builds_from_a_git_url(folder):
    build_example(folder, f"-DZOUAVE_GIT_URL={ROOT.as_uri()}")
