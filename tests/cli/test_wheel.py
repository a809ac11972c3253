"""What is installed from a wheel works without the checkout."""

import os
import shutil
import site
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PACKAGES = {"harvest": "harvest", "api": "harvest_api", "patterns": "harvest_patterns"}


def run(*command: object, **options) -> str:
    done = subprocess.run([str(part) for part in command], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def source(tmp_path_factory) -> Path:
    """A copy, since setuptools builds in place and packs what an earlier build left."""
    folder = tmp_path_factory.mktemp("source")
    for name in PACKAGES:
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    for path in (ROOT / "pyproject.toml", *ROOT.glob("*.md")):
        shutil.copy(path, folder)
    return folder


@pytest.fixture(scope="module")
def wheel(source) -> Path:
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", source / "dist", source)
    return next((source / "dist").glob("*.whl"))


def test_the_wheel_holds_every_file_and_claims_only_its_own_names(source, wheel):
    expected = {
        f"{installed}/{path.relative_to(source / name).as_posix()}"
        for name, installed in PACKAGES.items()
        for path in (source / name).rglob("*")
        if path.is_file() and path.suffix != ".md"
    }
    packed = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    assert expected <= packed
    assert {name.partition("/")[0] for name in packed} == set(PACKAGES.values())


def test_the_demo_runs_from_an_installed_wheel(wheel, tmp_path):
    venv.create(home := tmp_path / "venv")
    python = home / "bin" / "python"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", "--no-index", wheel)
    # The dependencies are borrowed. Their own .pth files are not read, so the checkout stays out of reach.
    borrowed = [path for path in (*site.getsitepackages(), *sys.path) if path.endswith("site-packages")]
    Path(sysconfig.get_path("purelib", "venv", {"base": home}), "borrowed.pth").write_text("\n".join(borrowed))
    options = {"cwd": tmp_path, "env": {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}}
    assert run(python, "-c", "import harvest; print(harvest.__file__)", **options).startswith(str(home))
    printed = run(home / "bin" / "harvest", "demo", "--out", "kb", **options)
    assert "English mathematician" in printed
    assert "\nNorth Sea" in printed
