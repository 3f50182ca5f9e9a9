"""Builds the pinned environment for `./run`, with nothing but the system's Python 3."""

from __future__ import annotations

import asyncio
import fcntl
import importlib
import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

PINS = Path(__file__).parent
INSTALLER = "py-rattler==0.30.0"


def say(message: str) -> None:
    print(f"cali_nav: {message}", file=sys.stderr, flush=True)


def call(*command: str | Path, cwd: Path | None = None) -> None:
    # Standard output belongs to the user's command.
    subprocess.run(command, check=True, cwd=cwd, stdin=subprocess.DEVNULL, stdout=sys.stderr)


def find_pip(scratch: Path) -> list[str | Path]:
    """The command that runs pip, which many systems leave out of their Python."""
    if importlib.util.find_spec("pip"):
        return [sys.executable, "-m", "pip"]
    if importlib.util.find_spec("ensurepip"):
        call(sys.executable, "-m", "venv", scratch / "venv")
        return [scratch / "venv/bin/pip"]
    # Debian and Ubuntu strip both. Their pip can be downloaded and unpacked without root.
    (scratch / "partial").mkdir()
    apt = ["apt-get", "-qq", "-o", f"Dir::State::Lists={scratch}", "-o", f"Dir::Cache={scratch}"]
    call(*apt, "update")
    call(*apt, "download", "python3-pip", cwd=scratch)
    call("dpkg-deb", "--extract", next(scratch.glob("python3-pip_*.deb")), scratch)
    return [sys.executable, scratch / "usr/lib/python3/dist-packages/pip"]


async def install_conda_packages(prefix: Path) -> None:
    rattler = importlib.import_module("rattler")
    lines = (PINS / "conda.txt").read_text().splitlines()
    specs = [line for line in lines if line and not line.startswith("#")]
    machine = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], specs, virtual_packages=machine)
    # pip brings NumPy: this one would load MKL, and its memory, into every node.
    records = [record for record in records if record.name.normalized != "numpy"]
    say(f"      {len(records)} packages, {sum(r.size for r in records) / 1e9:.1f} GB")
    await rattler.install(records, prefix, show_progress=True)


def build(prefix: Path) -> None:
    # A half-linked prefix cannot be trusted. Downloads are cached elsewhere, so little is lost.
    shutil.rmtree(prefix, ignore_errors=True)
    say(f"building the environment in {prefix}. This happens once.")
    with tempfile.TemporaryDirectory(dir=prefix.parent, prefix="scratch-") as folder:
        scratch = Path(folder)
        say("[1/3] the installer")
        call(*find_pip(scratch), "install", "-q", "--target", scratch / "lib", INSTALLER)
        sys.path.insert(0, str(scratch / "lib"))
        say("[2/3] Gazebo and torch")
        asyncio.run(install_conda_packages(prefix))
    say("[3/3] ROS 2 and ONNX Runtime")
    pip: list[str | Path] = [prefix / "bin/python", "-I", "-m", "pip"]
    call(*pip, "install", "-q", "--root-user-action=ignore", "-r", PINS / "pip.txt")
    (prefix / ".complete").touch()
    say("the environment is ready")


def main(prefix: Path) -> None:
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with (prefix.parent / "build.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            say("waiting for another ./run, which is building the environment")
            fcntl.flock(lock, fcntl.LOCK_EX)
        for leftover in prefix.parent.glob("scratch-*"):
            shutil.rmtree(leftover)
        if not (prefix / ".complete").exists():
            build(prefix)


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]))
        status = 0
    except KeyboardInterrupt:
        say("interrupted. Run the same command to go on.")
        status = 130
    except Exception as error:
        say(f"the environment could not be built: {error}")
        say("check the network and that 7 GB are free, then run the same command again.")
        status = 1
    # The installer's threads can crash an interpreter that shuts down normally.
    os._exit(status)
