"""The pool of worker processes that the server, `simulate` and the language server share."""

import os
import signal
import time
from functools import partial
from multiprocessing.process import BaseProcess
from pathlib import Path

import pytest

from fleetrules.processes import JobStopped, Setup, WorkerLost, Workers
from tests.processes import eventually, with_proc

# It never returns to Python, so no signal handler could end it.
ENDLESS = partial(sum, range(10**15))


def is_alive(pid):
    try:
        return " Z " not in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False


@pytest.fixture
def workers():
    with Workers(2, Setup()) as pool:
        yield pool


def test_jobs_go_to_the_worker_that_was_used_last(workers):
    workers.start(wait=True)
    assert len({workers.submit(os.getpid).result() for _ in range(20)} - {os.getpid()}) == 1


@pytest.mark.skipif(os.name != "posix", reason="it needs signal masks")
def test_ctrl_c_while_workers_start_is_kept_for_the_parent(workers, monkeypatch, capfd):
    start = BaseProcess.start

    def interrupted(process):
        start(process)
        # The signal is sent again and again, so that it meets the new Python's imports too.
        for _ in range(10):
            os.kill(process.pid, signal.SIGINT)
            time.sleep(0.01)
        os.kill(os.getpid(), signal.SIGINT)
        started.append(process.pid)

    started = []
    monkeypatch.setattr(BaseProcess, "start", interrupted)
    with pytest.raises(KeyboardInterrupt):
        workers.start()
    monkeypatch.undo()
    assert len(started) == 2
    assert workers.submit(os.getpid).result() in started
    assert capfd.readouterr().err == ""


def test_a_job_s_error_is_raised_and_its_worker_stays(workers):
    pid = workers.submit(os.getpid).result()
    with pytest.raises(FileNotFoundError, match="absent"):
        workers.submit(os.stat, "absent").result()
    assert workers.submit(os.getpid).result() == pid


@with_proc
@pytest.mark.parametrize("reason", ["late", "dropped", "shut down"])
def test_a_running_job_is_stopped(workers, reason):
    pid = workers.submit(os.getpid).result()
    with workers.running(ENDLESS, 0.01 if reason == "late" else 600) as future:
        eventually(lambda: future.running() or future.done())
        if reason == "late":
            future.exception(30)
        elif reason == "shut down":
            workers.shutdown()
    assert isinstance(future.exception(30), JobStopped)
    assert not is_alive(pid)


def test_the_start_of_a_worker_is_not_counted_against_its_job():
    with Workers(1, Setup(partial(time.sleep, 0.6))) as pool, pool.running(int, 0.3) as future:
        assert future.result() == 0


@with_proc
def test_a_worker_that_dies_is_replaced_whether_it_was_busy_or_idle(workers):
    with pytest.raises(WorkerLost, match="status 3"):
        workers.submit(os._exit, 3).result()
    pid = workers.submit(os.getpid).result()
    os.kill(pid, signal.SIGKILL)
    eventually(lambda: not is_alive(pid) and len(os.listdir(f"/proc/{pid}/task")) == 1)
    assert workers.submit(os.getpid).result() != pid


def test_an_idle_worker_gets_to_save_its_files(workers, tmp_path):
    keep_open = f"import sys; sys.log = open({str(tmp_path / 'log')!r}, 'w'); sys.log.write('kept')"
    workers.submit(exec, keep_open).result()
    workers.shutdown()
    assert (tmp_path / "log").read_text() == "kept"
