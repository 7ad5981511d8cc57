"""Recordings for the tests: real ones from perf, and ones written record by record."""
import re
import struct
import subprocess
import unittest
from collections import Counter

from support import tool

PERF_WORKS = subprocess.run("perf record -q -N -e cpu-clock -o - -- true", shell=True,
                            capture_output=True).returncode == 0
needs_perf = unittest.skipUnless(PERF_WORKS, "this system does not let perf record")

ADDRESS, THREAD, TIME, COUNTS, CHAIN, PERIOD, COUNTER_FIRST = 1, 2, 4, 16, 32, 256, 1 << 16
USER, KERNEL = 2, 1
MAPPING = r" *(-?\d+) PERF_RECORD_MMAP2? .*\[(\w+)\((\w+)\) @ (\w+).*\]: ..x. (.*)"
USER_MARK, KERNEL_MARK = 2**64 - 512, 2**64 - 128


def perf_samples(recording):
    """By perf itself: how many samples each (event, binary, offset in its file) has."""
    text = tool("perf", "script", "-i", recording, "-G", "--show-mmap-events", "--show-task-events",
                "-F", "pid,event,ip,dso")
    mappings, found = {}, Counter()
    for line in text.splitlines():
        if mapped := re.search(MAPPING, line):
            mappings[mapped[1], mapped[5]] = int(mapped[4], 16) - int(mapped[2], 16)
        elif fork := re.search(r"PERF_RECORD_FORK\((\d+):\d+\):\((\d+):", line):
            mappings.update({(fork[1], path): shift for (pid, path), shift in mappings.items()
                             if pid == fork[2]})
        elif sample := re.fullmatch(r" *(\d+) +(\S+): +(\w+) \((.*)\)", line):
            pid, event, address, path = sample.groups()
            found[event, path, int(address, 16) + mappings.get((pid, path), 0)] += 1
    return found


def code_segment(program):
    """The offset in the file, and the address, of a program's code."""
    line = next(line.split() for line in tool("readelf", "-lW", program).splitlines()
                if "LOAD" in line and " E " in line)
    return int(line[1], 16), int(line[2], 16)


def offset_of(program, symbol):
    address = next(int(line.split()[0], 16) for line in tool("nm", program).splitlines()
                   if line.endswith(" " + symbol))
    offset, start = code_segment(program)
    return address - start + offset


class Recording:
    """Every event has the same fields, and event N has the counter 100 + N."""

    def __init__(self, events=((1, 0),), order="<", fields=0, read_format=0):
        self.events, self.order, self.read_format, self.records = events, order, read_format, []
        self.fields = COUNTER_FIRST | ADDRESS | THREAD | TIME | PERIOD | fields

    def pack(self, layout, *values):
        return struct.pack(self.order + layout, *values)

    def record(self, kind, misc, body):
        self.records.append(self.pack("IHH", kind, misc, 8 + len(body)) + body)

    def dated(self, kind, misc, body, pid, time):
        self.record(kind, misc, body + self.pack("IIQQ", pid, pid, time, 100))

    def map(self, path, start=0x10000, pid=1, time=1, build_id=b""):
        name = str(path).encode().ljust((len(str(path)) // 8 + 1) * 8, b"\0")
        self.dated(10, USER | bool(build_id) << 14, self.pack(
            "IIQQQB3x20sII", pid, pid, start, 1 << 20, 0, len(build_id), build_id, 5, 2) + name,
            pid, time)

    def fork(self, pid, parent, time):
        self.dated(7, 0, self.pack("IIIIQ", pid, parent, pid, parent, time), pid, time)

    def sample(self, address, pid=1, time=9, period=1, event=0, mode=USER, rest=()):
        self.record(9, mode, self.pack(f"QQIIQQ{len(rest)}Q", 100 + event, address, pid, pid, time,
                                       period, *rest))

    def attributes(self, kind, config):
        dates_all = 1 << (18 if self.order == "<" else 63 - 18)
        return self.pack("IIQQQQQ16x", kind, 64, config, 1, self.fields, self.read_format,
                         dates_all)

    def as_pipe(self):
        head = self.pack("QQ", int.from_bytes(b"PERFILE2", "little"), 16)
        for number, event in enumerate(self.events):
            head += self.pack("IHH", 64, 0, 80) + self.attributes(*event)
            head += self.pack("Q", 100 + number)
        return head + b"".join(self.records)
