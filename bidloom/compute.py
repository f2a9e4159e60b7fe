"""Keeps work that holds a processor away from the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import partial

# Python runs one thread at a time, so more of these would only starve the event loop.
_THREADS = ThreadPoolExecutor(2, thread_name_prefix="compute")


async def compute[**P, T](function: Callable[P, T], *args: P.args, **named: P.kwargs) -> T:
    call = partial(copy_context().run, partial(function, *args, **named))
    return await asyncio.get_running_loop().run_in_executor(_THREADS, call)
