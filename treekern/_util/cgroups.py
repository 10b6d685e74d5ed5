"""The limits of this process's Linux control group, and of each group above it."""

import math
import os
from collections.abc import Iterator

MEMBERSHIP, ROOT = "/proc/self/cgroup", "/sys/fs/cgroup"


def core_quotas() -> list[int]:
    settings = _settings("cpu", ["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"])
    return [math.ceil(quota / period) for quota, period in settings]


def memory_limits() -> list[int]:
    return [limit for (limit,) in _settings("memory", ["memory.max"], ["memory.limit_in_bytes"])]


def _settings(controller: str, version_2: list[str], version_1: list[str]) -> Iterator[list[int]]:
    for line in _read(MEMBERSHIP).splitlines():
        _, controllers, path = line.split(":", 2)
        if controllers and controller not in controllers.split(","):
            continue
        names = [name for name in path.split("/") if name]
        for depth in range(len(names) + 1):
            folder = os.path.join(ROOT, controllers, *names[:depth])
            files = version_1 if controllers else version_2
            fields = " ".join(_read(os.path.join(folder, file)) for file in files).split()
            if fields and fields[0].isdecimal():  # "max" and -1 mean no limit
                yield [int(field) for field in fields]


def _read(path: str) -> str:
    try:
        with open(path, encoding="utf-8", errors="surrogateescape") as file:
            return file.read()
    except OSError:
        return ""
