"""The one asyncio loop, with timers that are exact enough for a key's glitch filter."""

import asyncio
import select
import selectors
import sys

_TIMER_SLACK = 0.00005  # Linux adds this to every wait


def new_loop() -> asyncio.AbstractEventLoop:
    # Windows's usual loop cannot watch the MQTT client's socket, so every system gets this kind.
    return asyncio.SelectorEventLoop(_ExactSelector() if sys.platform == "linux" else None)


class _ExactSelector(selectors.DefaultSelector):
    """epoll rounds a wait up to whole milliseconds, which would add up to half again to the filter's two."""

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        if timeout and timeout < 0.01:
            select.select([self], [], [], max(0, timeout - _TIMER_SLACK))
            timeout = 0
        return super().select(timeout)
