"""How often `try` sees a difference where there is none."""
import json
import subprocess

from harness import OPTMILL, scratch

TRIALS = 20
# The loop has a page to itself, and the trials change only code that never runs.
MAIN = """#include <stdio.h>
__attribute__((aligned(4096))) int main(void) {
    unsigned x = 1;
    for (unsigned i = 0; i < 20000000; i++)
        x = x * 31 ^ x >> 7;
    printf("%u\\n", x);
}
"""
IDLE = """__attribute__((noinline)) static int helper{0}(int x) {{ return x * {0} + 1; }}
int idle{0}(int x) {{ return helper{0}(x) ^ helper{0}(x + 9); }}
"""


def false_verdicts(folder):
    subprocess.run([OPTMILL, "try", "--checkout=.", "--top=99", "--budget=20", "--run=./app",
                    "--", "clang-22", "-O2", "main.c", "idle.c", "-o", "app"], cwd=folder,
                   check=True, capture_output=True)
    timed = [trial for trial in json.loads((folder / "optmill-try/try.json").read_text())["trials"]
             if trial["pairs"]]
    return sum(trial["verdict"] != "no-change" for trial in timed), len(timed)


def measure(results):
    folder = scratch("try-noise")
    (folder / "main.c").write_text(MAIN)
    (folder / "idle.c").write_text("".join(IDLE.format(n + 2) for n in range(TRIALS)))
    bursts = "while :; do timeout 0.$((RANDOM % 9 + 1)) sh -c 'while :; do :; done'; sleep .1; done"
    for what, loads in (("on a quiet machine", 0), ("under bursts of load on both cores", 3)):
        busy = [subprocess.Popen(["bash", "-c", bursts]) for _ in range(loads)]
        try:
            wrong, timed = false_verdicts(folder)
        finally:
            for process in busy:
                process.kill()
                process.wait()
        results.check(f"trials with no real difference that are called faster or slower, {what}",
                      f"{wrong} of {timed}", "at most 1 in 20",
                      timed >= TRIALS and wrong * 20 <= timed)
