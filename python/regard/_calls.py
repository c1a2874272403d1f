"""Calls into C++ that Ctrl-C can stop, and that are over before the interpreter exits."""

import atexit
import logging
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from regard import _core

Result = TypeVar("Result")

_lock = threading.Lock()
_running: dict[_core.Call, threading.Thread] = {}
_exiting = False


def _log(line: str) -> None:
    is_routine = line.endswith(" 0 to review")  # the summary of an update
    logging.getLogger("regard").log(logging.INFO if is_routine else logging.WARNING, line)


def run(work: Callable[[_core.Call], Result]) -> Result:
    """Runs `work` on another thread, since Python cannot interrupt one that is inside C++."""
    call = _core.Call(_log)
    future: Future[Result] = Future()

    def answer() -> None:
        try:
            future.set_result(work(call))
        except BaseException as error:
            future.set_exception(SystemExit() if _exiting else error)
        finally:
            _running.pop(call, None)

    if _exiting and threading.current_thread() is threading.main_thread():
        return work(call)  # for another exit handler
    try:
        with _lock:
            if _exiting:
                raise SystemExit  # which ends a daemon thread quietly
            thread = _running[call] = threading.Thread(target=answer, name="regard", daemon=True)
            thread.start()
        return future.result()
    finally:
        if not future.done():
            call.stop()


@atexit.register
def _stop_all() -> None:
    """A thread that came back from C++ during the interpreter's shutdown would abort it."""
    global _exiting
    with _lock:
        _exiting = True
    for call, thread in _running.copy().items():
        call.stop()
        if thread.is_alive():
            thread.join()


def _forget_threads() -> None:
    global _lock
    _lock = threading.Lock()
    _running.clear()


os.register_at_fork(after_in_child=_forget_threads)
