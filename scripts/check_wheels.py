"""Checks that a plain install resolves to wheels for each supported Python and system.

    python -m scripts.check_wheels

pip evaluates markers for the Python that it runs on, so those of our own dependencies are applied here.
"""

import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.tags import mac_platforms

PYTHONS = ("3.11", "3.12", "3.13", "3.14")
GLIBC = ["manylinux2014", *(f"manylinux_2_{minor}" for minor in range(17, 29))]
SYSTEMS = {
    "Linux x86-64": [f"{each}_x86_64" for each in GLIBC],
    "Linux arm64": [f"{each}_aarch64" for each in GLIBC],
    "macOS 14 arm64": list(mac_platforms((14, 0), "arm64")),
    "macOS 14 x86-64": list(mac_platforms((14, 0), "x86_64")),
    "Windows x86-64": ["win_amd64"],
}


def missing(python: str, platforms: list[str]) -> str | None:
    """pip's complaint, if it has one."""
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))["project"]
    system = {"macosx": "darwin", "win": "win32"}.get(platforms[0].partition("_")[0], "linux")
    machine = "x86_64" if platforms[0].endswith(("x86_64", "amd64")) else "arm64"
    environment = {"python_version": python, "sys_platform": system, "platform_machine": machine}
    wanted = [
        f"{each.name}{each.specifier}"
        for each in map(Requirement, project["dependencies"])
        if not each.marker or each.marker.evaluate(environment)
    ]
    with tempfile.TemporaryDirectory() as folder:
        command = [
            sys.executable,
            "-m",
            "pip",
            "download",
            "--quiet",
            "--only-binary=:all:",
            "--dest",
            folder,
        ]
        command += [f"--python-version={python}", *(f"--platform={each}" for each in platforms), *wanted]
        done = subprocess.run(command, capture_output=True, text=True)
    errors = [line for line in done.stderr.splitlines() if line.startswith("ERROR")]
    return (errors or [done.stderr])[-1] if done.returncode else None


def main() -> None:
    faults = 0
    for system, platforms in SYSTEMS.items():
        for python in PYTHONS:
            fault = missing(python, platforms)
            faults += bool(fault)
            print(f"{system}, Python {python}: {fault or 'wheels'}", flush=True)
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
