import time


def until(check, seconds=60, what=None):
    """Poll until `check` gives something true, and return it."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, f"timed out: {what() if what else check}"
        time.sleep(0.03)
    return result
