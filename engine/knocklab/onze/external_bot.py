"""Someone's bot, as a process at one seat. Whatever it does, no wait for it is without an end."""

import os
import select
import signal
import subprocess
import time
from collections import Counter
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from knocklab.model.errors import InputError, quoted
from knocklab.onze import COMPILE_SECONDS, MOVE_MILLISECONDS, START_SECONDS

STANDARD_ERROR = 2
MAX_LINE = 4096  # bytes
GRACE_SECONDS = 1.0  # past the limit, before a late bot counts as hung
EXIT_SECONDS = 0.1
MAX_LATE = 10  # moves of one seat in one game, before it counts as hung
MAX_HANGS = 4  # before it is no longer started: two games, at both its seats


def _end(process: subprocess.Popen[bytes]) -> None:
    """It leads a process group of its own, so its children go with it."""
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def compile_bot(folder: Path) -> None:
    if not (folder / "compile").is_file():
        return
    try:
        process = subprocess.Popen(
            ["./compile"],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=STANDARD_ERROR,
            start_new_session=True,
        )
    except OSError as error:
        raise InputError(f"Cannot start {folder / 'compile'}: {error.strerror}.") from None
    try:
        if status := process.wait(COMPILE_SECONDS):
            raise InputError(f"{folder / 'compile'} failed, with status {status}.")
    except subprocess.TimeoutExpired:
        raise InputError(f"{folder / 'compile'} took over {COMPILE_SECONDS} s.") from None
    finally:
        _end(process)


@dataclass
class Bot:
    """A folder, and how it has behaved over all its seats and games."""

    folder: Path
    move_seconds: float = MOVE_MILLISECONDS / 1000
    start_seconds: float = START_SECONDS
    faults: Counter[str] = field(default_factory=Counter)
    examples: dict[str, str] = field(default_factory=dict)  # the first of each kind of fault
    slowest: float = 0.0  # seconds, of its replies after the first

    def sit(self, seat: int) -> "ExternalPlayer":
        return ExternalPlayer(self, seat)

    def blame(self, fault: str, example: str) -> None:
        self.faults[fault] += 1
        self.examples.setdefault(fault, example)


class ExternalPlayer:
    def __init__(self, bot: Bot, seat: int) -> None:
        self._bot, self._heard, self._log, self._late = bot, b"", b"", 0
        self._ready_by: float | None = time.monotonic() + bot.start_seconds
        self._process: subprocess.Popen[bytes] | None = None
        if bot.faults["hung"] >= MAX_HANGS:
            bot.blame("withdrawn", f"not started again after {MAX_HANGS} hangs")
            return
        pipe = subprocess.PIPE
        try:
            self._process = process = subprocess.Popen(
                ["./run"], 0, None, pipe, pipe, pipe, cwd=bot.folder, start_new_session=True
            )
        except OSError as error:
            bot.blame("died", f"run does not start: {error.strerror}")
            return
        self._pipes = [each for each in (process.stdin, process.stdout, process.stderr) if each]
        self._input, self._output, self._errors = (each.fileno() for each in self._pipes)
        self._open = [self._output, self._errors]
        os.set_blocking(self._input, False)
        self.tell(f"player {seat}")

    def tell(self, line: str) -> None:
        if self._process is None:
            return
        try:
            os.write(self._input, f"{line}\n".encode())
        except BlockingIOError:
            self._drop("hung", "it does not read its input")
        except BrokenPipeError:
            pass  # its next turn finds out why

    def ask(self, line: str, legal: Collection[str], read: Callable[[str], str]) -> str | None:
        """One of the legal actions, or None with the fault noted."""
        self.tell(line)
        bot, asked, starting = self._bot, time.monotonic(), self._ready_by
        due = max(asked, starting or 0) + bot.move_seconds
        if (reply := self._reply(line, due + GRACE_SECONDS)) is None:
            return None
        self._ready_by, now = None, time.monotonic()
        if not starting:
            bot.slowest = max(bot.slowest, now - asked)
        if now > due:
            bot.blame("late", f"{1000 * (now - asked):.0f} ms for {quoted(line)}")
            self._late += 1
            if self._late == MAX_LATE:
                self._drop("hung", f"late {MAX_LATE} times in one game")
        elif read(reply) not in legal:
            bot.blame("invalid", f"{quoted(reply)} for {quoted(line)}")
        else:
            return read(reply)
        return None

    def _reply(self, question: str, deadline: float) -> str | None:
        while self._process is not None:
            line, ended, rest = self._heard.partition(b"\n")
            if ended:
                self._heard = rest
                return line.decode(errors="replace")
            if len(line) > MAX_LINE:
                self._drop("invalid", f"a line of over {MAX_LINE} bytes")
            elif self._output not in self._open:
                self._listen(0)
                last = self._log.decode(errors="replace").strip().rpartition("\n")[2]
                self._drop("died", f"before {quoted(question)}" + f", saying {last!r}" * bool(last))
            elif (left := deadline - time.monotonic()) <= 0:
                self._drop("hung", f"no reply to {quoted(question)}")
            else:
                self._listen(left)
        return None

    def _listen(self, seconds: float) -> None:
        for pipe in select.select(self._open, [], [], seconds)[0]:
            if not (data := os.read(pipe, 1 << 16)):
                self._open.remove(pipe)
            elif pipe == self._output:
                self._heard += data
            else:
                self._log = (self._log + data)[-200:]

    def _drop(self, fault: str, example: str) -> None:
        """The referee plays for it until the game ends."""
        self._bot.blame(fault, example)
        self._close()

    def _close(self) -> None:
        if self._process is not None:
            _end(self._process)
            for pipe in self._pipes:
                pipe.close()
            self._process = None

    def dismiss(self) -> None:
        self.tell("end")
        if self._process is not None:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(EXIT_SECONDS)
        self._close()
