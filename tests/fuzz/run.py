"""Runs libFuzzer on each target, one a core, or on those whose name holds a given word.

Seeds are made once, corpora grow from run to run, and both stay in build/fuzz. Once a finding is
mended, copy it to tests/data/fuzz/TARGET/, where `make test` replays it.
"""
import argparse
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import seeds

FOLDER = seeds.ROOT / os.environ.get("OPTMILL_BUILD", "build") / "fuzz"
FUZZER = FOLDER / "fuzzer"
# No input this small may cost this much.
LIMITS = [f"-max_len={seeds.LARGEST}", "-timeout=60", "-rss_limit_mb=2048", "-malloc_limit_mb=512"]


def run_fuzzer(target, *arguments, **variables):
    with open(FOLDER / f"{target}.log", "w") as log:
        return subprocess.run(
            [FUZZER, *LIMITS, "-close_fd_mask=1", f"-artifact_prefix=findings/{target}/",
             *arguments], cwd=FOLDER, stdout=log, stderr=log,
            env={**os.environ, "FUZZ_TARGET": target, "UBSAN_OPTIONS": "print_stacktrace=1",
                 **variables}).returncode == 0


def prepare(targets):
    for target in targets:
        for kind in "seeds", "corpus", "findings":
            (FOLDER / kind / target).mkdir(parents=True, exist_ok=True)
    if (FOLDER / "seeds/done").exists():
        return
    for target in seeds.write(FOLDER / "seeds"):
        # With that grain, the reduce tasks are those of a large build.
        run_fuzzer(target, "-runs=0", f"seeds/{target}", FUZZ_SEEDS="seeds", OPTMILL_GRAIN="2048")
    (FOLDER / "seeds/done").touch()


def fuzz(target, seconds):
    known = seeds.DATA / "fuzz" / target
    passed = run_fuzzer(target, f"-max_total_time={seconds}", f"corpus/{target}",
                        f"seeds/{target}", *[known] * known.is_dir())
    log = FOLDER / f"{target}.log"
    lines = log.read_text(errors="replace").splitlines()
    progress = [line for line in lines if line.startswith("#") and " cov: " in line] or ["no runs"]
    print(f"{'ok  ' if passed else 'FAIL'} {target}: " + " ".join(progress[-1].split()[:4])
          + ("" if passed else f"; see {log}"), flush=True)
    return passed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=600, help="for each target")
    parser.add_argument("words", nargs="*")
    given = parser.parse_args()
    targets = subprocess.check_output([FUZZER], text=True).split()
    chosen = [target for target in targets
              if not given.words or any(word in target for word in given.words)]
    if not chosen:
        parser.error("no such target; there are " + ", ".join(targets))
    prepare(targets)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        passed = list(pool.map(lambda target: fuzz(target, given.seconds), chosen))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
