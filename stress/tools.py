"""Starts compilers and programs, and reads the compilers' messages."""

import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

LLVM = Path("/usr/lib/llvm-22")

# Umlaut alone gets these: both readers of subjects must agree, and the line table must show no silent loss.
UMLAUT_FLAGS = ["--umlaut-subjects=compare", "--umlaut-audit"]


class Failed(Exception):
    """A step failed, so that the later ones cannot run."""


@dataclass(frozen=True)
class Message:
    line: int
    text: str


def clang(cxx: bool) -> list[str]:
    """The one that umlaut wraps."""
    name = "clang++" if cxx else "clang"
    return [shutil.which(name) or str(LLVM / "bin" / name)]


def umlaut(cxx: bool, flags: list[str]) -> list[str]:
    return ["umlaut-cxx" if cxx else "umlaut-cc", *UMLAUT_FLAGS, *flags]


def attempt(command: list[str], folder: Path, seconds: int = 900) -> subprocess.CompletedProcess[str]:
    """Runs `command` in `folder`. Latin-1 keeps one character to a byte, which is what clang's offsets count."""
    try:
        return subprocess.run(
            command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, encoding="latin-1", timeout=seconds
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Failed(str(error)) from error


def failure(process: subprocess.CompletedProcess[str]) -> Failed:
    errors = [line for line in process.stderr.splitlines() if "error" in line] or process.stderr.splitlines()
    return Failed("\n".join([f"{' '.join(process.args)} ended with {process.returncode}", *errors[:5]]))


def output(command: list[str], folder: Path, seconds: int = 900) -> str:
    """What `command` prints. It must succeed."""
    process = attempt(command, folder, seconds)
    if process.returncode != 0:
        raise failure(process)
    return process.stdout


def messages(log: str, file: str, severity: str) -> list[Message]:
    pattern = rf"^(?:\S*/)?{re.escape(file)}:(\d+):\d+: (?:fatal )?{severity}: (.*)"
    return [Message(int(line), text) for line, text in re.findall(pattern, log, re.MULTILINE)]
