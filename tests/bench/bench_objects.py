"""Location coverage beside llvm-dwarfdump, and pseudo probes beside llvm-profgen."""
import json
import subprocess
import sys

from harness import OPTMILL, ROOT, corpus, on_two_cores, scratch, seconds

sys.path.insert(0, str(ROOT / "tests/e2e"))
from dwarf_peer import add_up, numbers, peer_numbers  # noqa: E402
from probe_peer import listed_probes, peer_probes  # noqa: E402

PEER = ["llvm-dwarfdump-22", "--statistics"]


def optmill(*arguments):
    return subprocess.run([OPTMILL, *arguments], capture_output=True, text=True, check=True).stdout


def objects_of(name):
    return sorted((corpus(name) / "build").glob("*.o"))


def check_numbers(results):
    for name, program in (("lua", "lua"), ("lua-gcc", "lua"), ("gtest", "gmock-test")):
        objects, program = objects_of(name), corpus(name) / program
        peer = peer_numbers(*objects, program)
        files = json.loads(optmill("locstats", "--json", "--llvm-compatible", *peer))["files"]
        equal = sum(numbers(file) == peer[file["path"]] for file in files)
        results.check(f"{name}: files with llvm-dwarfdump's numbers", equal, len(peer),
                      equal == len(peer))
        if name != "gtest":
            ours = json.loads(optmill("locstats", "--json", program))["locations"]
            total = add_up(peer[str(path)] for path in objects)["locations"]
            results.check(f"{name}: variables in the program", ours["variables"]["processed"],
                          f"its objects' {total['variables']['processed']}, bucket by bucket",
                          ours == total)


def check_probes(results):
    program = scratch("probes") / "lua-probe"
    sources = sorted(f"src/{path.name}" for path in (corpus("lua") / "src").glob("*.c"))
    subprocess.run(["clang-22", "-O2", "-g", "-DLUA_USE_POSIX", '-DDEB_HOST_MULTIARCH="any"',
                    "-Isrc", "-fpseudo-probe-for-profiling", "-fno-omit-frame-pointer",
                    "-mno-omit-leaf-frame-pointer", "-fno-optimize-sibling-calls", *sources, "-lm",
                    "-o", program], cwd=corpus("lua"), check=True)
    descriptors, probes = listed_probes(optmill("probes", program))
    results.check("lua-probe", f"{len(descriptors)} descriptors and {probes.total()} probes",
                  "each as llvm-profgen prints it", (descriptors, probes) == peer_probes(program))


def measure(results):
    objects, program = objects_of("gtest"), corpus("gtest") / "gmock-test"
    memory = results.job("location coverage of objects", objects, [OPTMILL, "locstats", *objects],
                         on_two_cores(PEER, objects), 30)
    results.under("its memory, in all processes", *memory)
    memory = results.job("location coverage of a program", [program],
                         [OPTMILL, "locstats", program], [*PEER, program], 20)
    results.under("its memory, in all processes", *memory)
    report = [OPTMILL, "analyze", *objects, "-o", scratch("objects-report")]
    results.note("analyze on gtest's objects", f"{seconds(report, runs=3):.3f} s")
    check_numbers(results)
    check_probes(results)
