from contextlib import ExitStack

import pytest

from tests.virtual_pi import cards
from tests.virtual_pi.machine import VirtualPi
from tests.virtual_pi.phone import gm_key


@pytest.fixture(scope="module")
def make_pi(request):
    """A Pi, switched off, with a copy of a card. Its console.log stays in the cache."""
    folder = cards.CACHE / "runs" / request.path.stem
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "console.log").write_text("")
    with ExitStack() as stack:

        def make(card):
            stack.close()  # the Pi before it had the same folder
            cards.copy_card(card, folder)
            return stack.enter_context(VirtualPi(cards.kernel(), folder))

        yield make


@pytest.fixture(scope="module")
def key(pi):
    return gm_key(pi)
