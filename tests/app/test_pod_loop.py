import asyncio
import socket
import time

import pytest

from tabletally.app import pod_loop
from tabletally.pods.all_pods import Pods
from tests.support.waiting import until, wait_until


@pytest.mark.parametrize(("closed_for", "points"), [(0.0005, 0), (0.02, 1)])
async def test_edges_that_arrive_late_and_apart_are_judged_by_their_own_times(
    table, monkeypatch, closed_for, points
):
    monkeypatch.setattr(pod_loop, "SETTLE", 60)  # so that a busy machine cannot outlast it
    pods = Pods(table, glitch=0.002, show=lambda *_: None)
    pods.attach("seat1", keys=True)
    driver, closed_at = pod_loop.Driver(asyncio.get_running_loop(), pods), time.monotonic() - 0.05
    driver.on_edge("seat1", "gain", True, closed_at)
    await until(lambda: driver._known_until >= closed_at)
    driver.on_edge("seat1", "gain", False, closed_at + closed_for)
    monkeypatch.setattr(pod_loop, "SETTLE", 0)
    driver.on_edge("seat1", "spend", False, time.monotonic())
    await until(lambda: driver._known_until > closed_at + 0.05)
    driver.stop()
    assert table.view.seats[0].momentum == points


async def test_an_edge_that_waits_in_the_kernel_is_read_before_a_press_is_judged(table):
    loop = asyncio.get_running_loop()
    pods = Pods(table, glitch=0.002, show=lambda *_: None)
    pods.attach("seat1", keys=True)
    driver, closed_at = pod_loop.Driver(loop, pods), time.monotonic()
    kernel, queue = socket.socketpair()

    def read_release():
        loop.remove_reader(queue)
        driver.on_edge("seat1", "gain", False, closed_at + 0.0005)
        driver.on_edge("seat1", "gain", True, closed_at + 0.04)

    with kernel, queue:
        loop.add_reader(queue, read_release)
        driver.on_edge("seat1", "gain", True, closed_at)
        kernel.send(b"!")
        time.sleep(0.05)  # the loop is busy, for instance with a write to the disk
        await asyncio.to_thread(wait_until, lambda: table.view.seats[0].momentum)
        while pods.deadline is not None and pods.deadline < closed_at + 0.1:
            await asyncio.sleep(0)
    driver.stop()
    assert table.view.seats[0].momentum == 1


async def test_a_flood_of_commands_is_drawn_as_it_ends_and_a_press_within_it_at_once(table, monkeypatch):
    monkeypatch.setattr(pod_loop, "REST", 3600)
    drawn = []
    pods = Pods(table, glitch=0, show=lambda name, *_: drawn.append(table.view.threat))
    driver = pod_loop.Driver(asyncio.get_running_loop(), pods)
    driver.attach("seat1", True, False)
    await until(lambda: drawn)
    table.watch(lambda _: driver.note_change())
    for _ in range(5):
        table.submit("gm", "gain", device="mqtt")
        for _ in range(10):
            await asyncio.sleep(0)
    assert drawn == [0, 1]

    driver.on_edge("seat1", "gain", True, time.monotonic())
    await until(lambda: drawn[-1] == 5)

    monkeypatch.setattr(pod_loop, "REST", 0.01)
    driver._end_rest()
    for _ in range(5):
        await asyncio.sleep(0)
        table.submit("gm", "gain", device="mqtt")
    await until(lambda: drawn[-1] == 10)
    driver.stop()
