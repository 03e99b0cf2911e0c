"""Time rivals in turns, so that a noisy machine slows them alike."""

import statistics
import time


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def medians(rivals, rounds=5):
    """The median seconds of each function in the dictionary `rivals`, under the same keys."""
    times = {name: [] for name in rivals}
    for _ in range(rounds):
        for name, work in rivals.items():
            times[name].append(seconds(work))
    return {name: statistics.median(taken) for name, taken in times.items()}


def show(title, times, peer=None):
    """Print each time and, if the peer ran, how many times as fast as the peer it is."""
    print(title)
    for name, taken in times.items():
        ratio = f"  {times[peer] / taken:.1f}× {peer}" if peer in times and name != peer else ""
        print(f"  {name:<36}{taken * 1000:>12,.1f} ms{ratio}", flush=True)
