"""Makes the imports of a start quicker."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def importing_for_good() -> Iterator[None]:
    """Modules are never garbage. Searching them for some slows the start, and later holds up a press."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
