"""A process that runs users' code, and can be stopped whatever that code does.

It starts afresh. A fork would inherit the store's locks, and `multiprocessing` would run the
user's script again.
"""

import faulthandler
import mmap
import os
import pickle
import queue
import re
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, TypeVar

from knocklab.model.errors import one_line, tame_warnings
from knocklab.plugins.outside import is_local

Answer = TypeVar("Answer")

SHARED_BYTES = 2**22
POLL_SECONDS = 0.05
IDLE_SECONDS = 60
START = (
    "import sys; sys.path[:] = sys.argv[3:]; import knocklab.user_strategies.worker as w; w.serve()"
)
# A worker that is stuck in C notices nothing. So a tiny process waits for the end of its input,
# which comes however this one ends, and kills the worker with all that it has started.
KEEP = "import os, sys; sys.stdin.read(); getattr(os, 'killpg', os.kill)(int(sys.argv[1]), 9)"

shared: mmap.mmap | None = None  # in a worker: the memory that its parent can read


class WorkerEndedError(Exception):
    """Its process is gone."""


def _receive(pipe: IO[bytes], inbox: "queue.SimpleQueue[bytes | None]") -> None:
    with suppress(EOFError, OSError, pickle.UnpicklingError), pipe:
        while True:
            inbox.put(pickle.load(pipe))
    inbox.put(None)


def _send(pipe: IO[bytes], message: bytes) -> None:
    """Pickled twice, so that the thread that receives it runs nobody's code."""
    pickle.dump(message, pipe)
    pipe.flush()


class Worker:
    _idle: dict["Worker", threading.Timer] = {}
    _lending = threading.Lock()

    def __init__(self, guarded: bool) -> None:
        """One that is `guarded` plays all of a run's deals, so its sets can have a fixed order."""
        self.guarded, self.prepared_for = guarded, ""
        self._folder = tempfile.TemporaryDirectory(prefix="knocklab-", ignore_cleanup_errors=True)
        memory, stack = (Path(self._folder.name) / name for name in ("memory", "stack"))
        with memory.open("w+b") as file:
            file.truncate(SHARED_BYTES)
            self.shared: mmap.mmap | bytes = mmap.mmap(file.fileno(), SHARED_BYTES)
        self._stack = stack.open("w+", errors="replace")
        self._process = subprocess.Popen(
            [sys.executable, "-c", START, memory, stack, *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={"PYTHONHASHSEED": "0"} | os.environ if guarded else None,
            start_new_session=True,  # Ctrl-C is for the parent
        )
        self._keeper = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", KEEP, str(self._process.pid)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self._answers = queue.SimpleQueue[bytes | None]()
        threading.Thread(
            target=_receive, args=(self._process.stdout, self._answers), daemon=True
        ).start()

    @classmethod
    def borrow(cls, guarded: bool) -> "Worker":
        with cls._lending:
            for worker in cls._idle:
                if worker.guarded == guarded and worker.is_alive:
                    cls._idle.pop(worker).cancel()
                    return worker
        return cls(guarded)

    @classmethod
    def is_waiting(cls, guarded: bool) -> bool:
        with cls._lending:
            return any(worker.guarded == guarded for worker in cls._idle)

    def give_back(self) -> None:
        """Starting one takes seconds, so it waits a while for the next run."""
        if not self.is_alive:
            self.stop()
            return
        with self._lending:
            timer = self._idle[self] = threading.Timer(IDLE_SECONDS, self._retire)
            timer.daemon = True
            timer.start()

    def _retire(self) -> None:
        with self._lending:
            if self._idle.pop(self, None):
                self.stop()

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def call(
        self, work: Callable[..., Answer], *arguments: object, watch: Callable[[], None]
    ) -> Answer:
        """`watch` is called while it waits. Whatever that raises stops the worker."""
        assert self._process.stdin is not None
        with suppress(OSError):  # it has ended, which the lack of an answer says
            _send(self._process.stdin, pickle.dumps((work, arguments)))
        try:
            while True:
                with suppress(queue.Empty):
                    if (message := self._answers.get(timeout=POLL_SECONDS)) is None:
                        raise WorkerEndedError(self._ending())
                    break
                watch()
        except BaseException:
            self.stop()
            raise
        self._folder.cleanup()  # both ends have its files open by now
        answer: Answer
        answer, error = pickle.loads(message)
        if error is not None:
            raise error
        return answer

    def _ending(self) -> str:
        if (code := self._process.wait()) < 0:
            return f"It crashed its process: {signal.strsignal(-code)}"
        return f"It ended its process, with exit code {code}"

    def stop(self) -> None:
        assert self._process.stdin is not None
        self._process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        if self._keeper.returncode is None:
            self._keeper.communicate()
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            self._process.stdin.close()
        if not self._stack.closed:
            with self._stack:
                self._last_stack = self._stack.read()
        if isinstance(memory := self.shared, mmap.mmap):  # Windows deletes no file that is mapped
            self.shared = memory[:]  # the position at which it stopped
            memory.close()
        self._folder.cleanup()

    @property
    def last_line(self) -> str:
        """Once it has stopped: where it was in the user's code, to follow a cause."""
        places = re.findall(r'File "([^<].*)", line (\d+)', self._last_stack)
        named = (
            (file.encode().decode("unicode_escape") if os.sep == "/" else file, n)
            for file, n in places
        )
        found = (f" ({Path(file).name}, line {line})" for file, line in named if is_local(file))
        return one_line(next(found, ""))


def _answer(message: bytes) -> bytes:
    try:
        work, arguments = pickle.loads(message)
        return pickle.dumps((work(*arguments), None))
    except Exception as error:
        return pickle.dumps((None, error))
    finally:
        sys.stdout.flush()


def serve() -> None:
    """The worker's side. What users' code prints goes to standard error, and it reads nothing."""
    global shared
    orders, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    with Path(sys.argv[1]).open("r+b") as file:
        shared = mmap.mmap(file.fileno(), SHARED_BYTES)
    stack = Path(sys.argv[2]).open("a")  # noqa: SIM115
    del sys.argv[1:]
    tame_warnings()
    faulthandler.enable(stack)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGTERM, stack, chain=True)
    try:
        while True:
            _send(answers, _answer(pickle.load(orders)))
    finally:
        os._exit(1)
