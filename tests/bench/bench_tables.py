"""Tables other than the remarks that outgrow --memory. Needs 6 GB of disk."""
import itertools
import random
import shutil
import subprocess
import time

from bench_profiles import scale_profiles
from bench_split import bounded, same_reports
from harness import OPTMILL, corpus, peaks, scratch, shown_size

MEMORY = 256 << 20


def renamed_copies(folder, pattern, copies=24):
    """Of some of GoogleTest's files. Each copy has names and paths of its own."""
    for path in (corpus("gtest") / "build").glob(pattern):
        content = path.read_bytes()
        for copy in range(copies):
            renamed = content
            for word in b"testing", b"__cxx11", b"google":
                renamed = renamed.replace(word, word[:-3] + b"%03d" % copy)
            (folder / f"{copy}-{path.name}").write_bytes(renamed)


def many_compiles(folder):
    for copy, path in itertools.product(range(600), (corpus("lua") / "build").glob("*.stats")):
        shutil.copy(path, folder / f"{copy}-{path.name}")


def million_functions(folder):
    pick, text = random.Random(0), folder / "app.proftext"
    text.write_text(":ir\n" + "".join(
        f"_ZN7product6module{at % 997}8function{at}Ev\n{pick.getrandbits(60)}\n{1 + at % 8}\n" +
        "".join(f"{int(pick.paretovariate(0.4)) % 10 ** 9}\n" for _ in range(1 + at % 8)) + "\n"
        for at in range(1_000_000)))
    subprocess.run(["llvm-profdata-22", "merge", text, "-o", folder / "app.profdata"], check=True)
    text.unlink()


BUILDS = {
    "24 times gtest's objects": lambda folder: renamed_copies(folder, "*.o"),
    "24 times gtest's traces": lambda folder: renamed_copies(folder, "*.json"),
    "600 times lua's counters and timers": many_compiles,
    "an instrumentation profile of a million functions": million_functions,
}


def measure_report(results, what, inputs, out):
    began = time.perf_counter()
    whole = peaks([OPTMILL, "analyze", *inputs, "-o", out / "whole", "--memory=1T"], pause=0.05)
    results.note(f"{what}, held whole",
                 f"{time.perf_counter() - began:.1f} s; the coordinator {shown_size(whole[0])}")
    bounded(results, "with --memory 256M", [OPTMILL, "analyze", *inputs, "-o", out / "bounded",
                                            f"--memory={MEMORY}", "--work-dir", out], MEMORY)
    same = same_reports(out / "whole", out / "bounded")
    results.check("its reports", "the same" if same else "others", "the same", same)


def measure(results):
    out = scratch("tables")
    builds = {what: out / str(number) for number, what in enumerate(BUILDS)}
    for what, folder in builds.items():
        folder.mkdir()
        BUILDS[what](folder)
    if scale_profiles():
        builds["a fleet's sample profiles"] = scale_profiles() / "ext"
    for what, folder in builds.items():
        measure_report(results, what, [folder], out)
    measure_report(results, "all of those", builds.values(), out)

    flags = f"--memory={MEMORY}", "--work-dir", out
    bounded(results, "diff of that with itself",
            [OPTMILL, "diff", out / "whole", out / "bounded", "-o", out / "diff", *flags], MEMORY)
    bounded(results, "listing the objects' variables",
            [OPTMILL, "query", out / "0", "--table=location_variables", "--format=csv", *flags],
            MEMORY)
    scratch("tables")
