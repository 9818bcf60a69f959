"""Where a command's tasks run: in this process, in reused workers, or on a cluster."""

import threading
import traceback
from collections import deque
from collections.abc import Callable, Hashable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from ..core.errors import BakeError, BakehouseError
from ..core.progress import Listener, Progress
from .worker import Worker
from .writing import system_errors

Task = Callable[[Progress], Any]
Key = TypeVar("Key", bound=Hashable)
Watcher = Callable[[Mapping[Any, tuple[float, str]]], None]
"""Is told now and then, on the caller's thread, each running task's finished share and what it is doing."""


class Workers:
    """Lends an idle worker to each thread that has a task."""

    def __init__(self) -> None:
        self._guard, self._is_closed = threading.Lock(), False
        self._all: list[Worker[Any]] = []
        self._idle: list[Worker[Any]] = []

    def run(self, task: Task, time_limit: float, listener: Listener | None = None) -> Any:
        def report(share: float, label: str) -> None:
            if self._is_closed:
                raise BakeError("It was cancelled.")
            if listener:
                listener(share, label)

        with self._guard:
            if not self._idle:
                self._all.append(Worker())
            worker = self._idle.pop() if self._idle else self._all[-1]
        try:
            return worker.run(task, Progress(report), time_limit)
        finally:
            with self._guard:
                self._idle.append(worker)

    def cancel(self) -> None:
        """Each running task's thread returns within a moment."""
        self._is_closed = True

    def close_idle(self) -> None:
        with self._guard:
            for worker in self._idle:
                worker.close()
                self._all.remove(worker)
            self._idle.clear()


class Pool:
    """Runs tasks in this process, one at a time. The other pools keep its interface.

    A task that fails gives its exception as its outcome: a BakehouseError, or else a bug with its traceback.
    """

    def __init__(self) -> None:
        self.watcher: Watcher | None = None
        self.pending = 0
        self.is_started = False
        """Whether any worker has been started."""
        self._queued: deque[tuple[Any, Task]] = deque()

    def submit(self, key: Hashable, task: Task, time_limit: float = 0.0) -> None:
        self.pending += 1
        self._queued.append((key, task))

    def next(self) -> tuple[Any, Any]:
        """The key and the outcome of the next task to end."""
        key, task = self._queued.popleft()
        self.pending -= 1
        try:
            with system_errors():
                return key, task(Progress(lambda share, label: self._tell({key: (share, label)})))
        except BakehouseError as error:
            return key, error
        except Exception:
            return key, RuntimeError(traceback.format_exc())

    def each(self, tasks: Mapping[Key, Task], time_limit: float = 0.0) -> Iterator[tuple[Key, Any]]:
        """Keys and outcomes, as the tasks end."""
        for key, task in tasks.items():
            self.submit(key, task, time_limit)
        while self.pending:
            yield self.next()

    def close(self) -> None:
        """Stops whatever still runs."""

    def _tell(self, running: Mapping[Any, tuple[float, str]]) -> None:
        if self.watcher:
            self.watcher(running)


class WorkerPool(Pool):
    """Up to `size` background Blenders, each started when it is first needed."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self._threads, self._workers = ThreadPoolExecutor(size), Workers()
        self._ended: SimpleQueue[tuple[Any, Future[Any]]] = SimpleQueue()
        self._running: dict[Any, tuple[float, str]] = {}

    def submit(self, key: Hashable, task: Task, time_limit: float = 0.0) -> None:
        self.pending, self.is_started = self.pending + 1, True
        self._started(key, task, time_limit).add_done_callback(lambda future: self._ended.put((key, future)))

    def next(self) -> tuple[Any, Any]:
        while True:
            with suppress(Empty):
                key, future = self._ended.get(timeout=0.1)
                self.pending -= 1
                self._running.pop(key, None)
                return key, self._outcome(future)
            self._tell(self._running.copy())

    def close(self) -> None:
        self._workers.cancel()
        self._threads.shutdown(cancel_futures=True)
        self._workers.close_idle()

    def _started(self, key: Hashable, task: Task, time_limit: float) -> Future[Any]:
        return self._threads.submit(self._workers.run, task, time_limit, partial(self._note, key))

    def _note(self, key: Hashable, share: float, label: str) -> None:
        self._running[key] = share, label

    def _outcome(self, future: Future[Any]) -> Any:
        return future.exception() or future.result()
