"""Pseudo probes as llvm-profgen prints them: (descriptors, probes with their addresses)."""
import re
import subprocess
from collections import Counter


def descriptors_in(text):
    return set(re.findall(r"(?m)^GUID: .*\nHash: \d+$", text))


def peer_probes(program):
    text = subprocess.run(["llvm-profgen-22", f"--binary={program}", "--output=/dev/null",
                           "--show-disassembly-only", "--show-pseudo-probe"],
                          capture_output=True, text=True, check=True).stdout
    probes, waiting = Counter(), []
    for line in text.split("\n"):
        if line.startswith(" [Probe]:"):
            waiting.append(line.strip())
        elif instruction := re.match(r" *([0-9a-f]+):", line):
            probes.update((int(instruction[1], 16), probe) for probe in waiting)
            waiting = []
    return descriptors_in(text), probes


def listed_probes(text):
    """The same, from what `optmill probes` prints for a program."""
    found = re.findall(r"(?m)^0x(\w+) (\[Probe\].*)$", text)
    return descriptors_in(text), Counter((int(address, 16), probe) for address, probe in found)
