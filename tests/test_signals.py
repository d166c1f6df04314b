"""Ctrl-C and SIGTERM end a block, wherever in it they come."""

import contextlib
import os
import signal
import sys
import threading
import time

import pytest

from fleetrules import Undecided, signals
from fleetrules.cli.output import searching
from fleetrules.signals import Interrupt, handling, interruptible, uninterrupted

pytestmark = pytest.mark.skipif(os.name != "posix", reason="these need signals and their timer")


@pytest.fixture(autouse=True)
def quick_timer(monkeypatch):
    monkeypatch.setattr(signals, "_REPEAT_SECONDS", 0.002)


@pytest.fixture(params=[signal.SIGINT, signal.SIGTERM], ids=lambda number: number.name)
def number(request):
    return request.param


def swallowed(number):
    with contextlib.suppress(BaseException):
        signal.raise_signal(number)


def in_a_finalizer(number):
    type("Dropped", (), {"__del__": lambda _: signal.raise_signal(number)})()


def while_a_class_is_made(number):
    field = type("Field", (), {"__set_name__": lambda *_: signal.raise_signal(number)})
    type("Owner", (), {"field": field()})


PLACES = [signal.raise_signal, swallowed, in_a_finalizer, while_a_class_is_made]


@pytest.mark.parametrize("send", PLACES)
def test_a_signal_ends_the_block_without_a_word(send, number, monkeypatch):
    said = []
    monkeypatch.setattr(sys, "unraisablehook", said.append)
    with pytest.raises(Interrupt) as caught, interruptible(number.name):
        send(number)
        time.sleep(30)
        said.append("the block went on")
    assert (caught.value.status, said) == (128 + number, [])


@pytest.mark.parametrize("send", PLACES)
def test_ctrl_c_in_a_search_is_unknown_and_ends_nothing_else(send):
    with interruptible("SIGINT"):
        with pytest.raises(Undecided, match=r"^interrupted$"), searching("counting"):
            send(signal.SIGINT)
        time.sleep(0.05)


def test_the_clean_up_is_cut_short_only_by_another_signal(number):
    done = []
    with pytest.raises(Interrupt), interruptible(number.name):
        try:
            signal.raise_signal(number)
        finally:
            try:
                raise OSError
            except OSError:
                time.sleep(0.05)
            done.append("first")
            signal.raise_signal(number)
            done.append("second")
    assert done == ["first"]


def test_no_lock_is_left_held(number):
    for _ in range(50):
        lock = threading.Lock()
        condition = threading.Condition(lock)
        sender = threading.Timer(0.001, os.kill, (os.getpid(), number))
        with pytest.raises(Interrupt), interruptible(number.name):
            sender.start()
            while True:
                with condition:
                    pass
        assert not lock.locked()


def test_the_process_is_left_as_it_was(number):
    def state():
        handlers = signal.getsignal(number), signal.getsignal(signal.SIGALRM)
        return handlers, signal.getitimer(signal.ITIMER_REAL), sys.unraisablehook

    before = state()
    with pytest.raises(Interrupt), interruptible(number.name):
        signal.raise_signal(number)
    assert state() == before


def test_an_ignored_signal_stays_ignored(number):
    with handling(number.name, signal.SIG_IGN), interruptible(number.name):
        assert signal.getsignal(number) == signal.SIG_IGN


def test_a_signal_waits_for_the_end_of_an_uninterrupted_block(number):
    done = []
    with pytest.raises(Interrupt), interruptible(number.name):
        with uninterrupted():
            signal.raise_signal(number)
            time.sleep(0.05)
            done.append("inside")
        done.append("after")
    assert done == ["inside"]
