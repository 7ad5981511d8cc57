"""The fuzzers' first inputs: small files from real compilers, and the tests' own data."""
import gzip
import subprocess
import tempfile
from pathlib import Path

import msgpack

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "tests/data"
LARGEST = 32768
TEXT_SIZE = 4000  # longer text only repeats itself, and slows the fuzzer

# Run in the folder that make-objects fills.
BUILD = r"""
mkdir more && cd more
for name in sum.c box.cpp; do
    clang-22 -O2 -g -c ../src/$name -fsave-optimization-record -ftime-trace \
        -ftime-trace-granularity=800 -o $name.o
    clang-22 -O2 -g -c ../src/$name -fsave-optimization-record=bitstream -o $name.o
    clang-22 -O2 -c ../src/$name -ftime-report -save-stats -o $name.o 2> $name.log
    gcc -O2 -c ../src/$name -fsave-optimization-record -ftime-report -o $name.o 2> $name.gcc.log
done
cat > calls.c <<EOF
#include <string.h>
static int one(int x) { return x + 1; }
static int two(int x) { return x * 2; }
int (*volatile calls[])(int) = {one, two};
int main(int n, char **words) { char to[9]; memcpy(to, *words, n); return calls[n & 1](*to) < 0; }
EOF
clang-22 -O1 -fprofile-generate -mllvm -pgo-temporal-instrumentation calls.c -o calls
LLVM_PROFILE_FILE=calls.profraw ./calls
llvm-profdata-22 merge calls.profraw -o calls.profdata
llvm-profdata-22 merge --text calls.profraw -o calls.proftext
for kind in line probe cs; do
    head -n 60 $DATA/profiles/$kind/lua-calls.txt > $kind.sample
    for flag in --extbinary --use-md5 --compress-all-sections; do
        llvm-profdata-22 merge --sample $flag $kind.sample -o $kind$flag.sample
    done
done
llvm-profdata-22 merge --sample --binary line.sample -o binary.sample
# Static, so that the recordings name no file that is still there to be read.
echo 'int main(void) { for (volatile int i = 0; i < 3000000; i++); }' | gcc -static -xc - -o spin
for flags in "-g" "-z" "-e task-clock -c 9999999"; do
    perf record -qN -e cpu-clock $flags -o "file$flags.perf" ./spin || true
    perf record -qN -e cpu-clock $flags -o - ./spin > "pipe$flags.perf" || true
done
clang-22 -O2 -fpseudo-probe-for-profiling -fPIC -shared -s $DATA/probes/walk.cpp -o probes.so
"""

# Patterns are tried both in the tests' data and among the files built here.
PATTERNS = {
    "remarks-yaml": ["more/*.opt.yaml", "bitstream/*.yaml", "crates/built/*.yaml"],
    "remarks-bitstream": ["more/*.bitstream", "bitstream/*.bitstream"],
    "remarks-gcc": ["more/*.json.gz"],
    "dwarf": ["elf/*-c.o", "elf/*dwarf[45]-cpp.o", "cross/*-c.o", "foreign/*-c.o", "archive/*",
              "split/single-c.o", "linked/lld-*", "dwz/single-program", "bitstream/*.o"],
    "split-dwarf": ["split/*.dwp"],
    "probes": ["probes/*.o", "more/probes.so"],
    "sample-profile": ["more/*.sample", "profiles/cases/*.txt", "profiles/cases/*.ext"],
    "perf": ["more/*.perf"],
    "perf-binary": ["linked/*", "dwz/single-program"],
    "instr-profile": ["more/calls.prof*", "profiles/cases/*.prof*", "profiles/llvm23/*.prof*"],
    "time-trace": ["more/*.json"],
    "stats-json": ["more/*.stats"],
    "stats-text": ["more/*.log"],
}

# The fields of the messages, in the order of their types.
MESSAGES = [[b"1.0.0", b"name", b""], [b"why"], [9000, b"/", b"cache", 1], [7, 1], [b""],
            [0, [[b"a.o", 3, 0, 2, 1, 99, 5]], bytes(8)], [b"a.dwo", 0, 9], [b"", 9, 5, b"data"],
            [b"\1\0\7"], [], [b"\0\1a\0\1\1\1\1\1\1", *range(13)], [b"text"], [], [], [],
            [b"a.dwo", 0, 9, 7], [7, 8]]

OTHERS = {
    "message": [msgpack.packb([1, kind, 2, 3, fields]) for kind, fields in enumerate(MESSAGES)],
    # Under the seeds' grain, this function is compared in windows.
    "remarks-yaml": [b"".join(b"--- !Passed\nPass: inline\nName: N\nDebugLoc: { File: a, Line: %d, "
                              b"Column: 1 }\nFunction: f\nArgs:\n  - Callee: g%d\n" % (line, line)
                              for line in range(1, 270))],
    "cache-entry": [b"\x17\1\5a.dwo" + bytes(16) + b"\1\1\0\7",
                    b"\x28\xb5\x2f\xfd\x20\x12\x91\0\0" + bytes(18)],
    "config": [(ROOT / "deploy/ci/optmill.yaml").read_bytes(), b"2,a.profraw\n# b\nc\n",
               b"redis://user:p%40ss@[::1]:6379/2", b"unix:///a?db=1", b"tcp://127.0.0.1:1",
               b"secret " + b"0" * 40 + b"\npeer " + b"1" * 40 + b" name\n",
               b"jobs: 2\ninputs: [a, b]\ndiff:\n  fail-on: ['size=5%,file=a/*', lost-inline]\n"
               b"  suppress:\n  - {function: f, reason: known}\n"],
    "symbol": [b"_ZNKSt3__16vectorIiNS_9allocatorIiEEE4sizeB8ne220100Ev.llvm.12",
               b"_ZZ4mainENK3$_0clIiEEDaT_.isra.0", b"_ZL3fooi.__uniq.1.part.2",
               b"_ZN4core3fmt5write17h0123456789abcdefE", b"_RINvCs1a_3foo3barRShEB2_",
               b"std::map<int, a<(1>2)>>::operator<<(b<c>) const"],
    "stats-json": [b'{"inline.NumInlined": 3, "time.pass.A.wall": 1.5e-03, "time.pass.A.mem": 8}'],
    "stats-text": [b"===" + b"-" * 73 + b"===\n    ... Statistics Collected ...\n===" + b"-" * 73
                   + b"===\n\n 3 inline - Number of functions inlined\n"],
}


def content_of(path):
    content = path.read_bytes()
    if path.suffix == ".gz":
        return gzip.decompress(content)
    if path.suffix == ".dwp":
        return path.with_suffix("").read_bytes() + b"<<dwp>>" + content
    return content


def pieces(path):
    content = content_of(path)
    mark = {".yaml": b"\n--- ", ".log": b"\n\n==="}.get(path.suffix)
    while mark and (end := content.find(mark, TEXT_SIZE)) > 0:
        yield content[:end + 1]
        content = content[end + 1:]
    yield content


def write(folder):
    """Fills a folder for each target, and returns the names of the readers' targets."""
    with tempfile.TemporaryDirectory() as scratch:
        built = Path(scratch) / "objects"
        subprocess.run([ROOT / "tests/e2e/make-objects", built], check=True)
        subprocess.run(["bash", "-ec", f"DATA=$0\n{BUILD}", DATA], cwd=built, check=True)
        found = {target: [piece for pattern in patterns for root in (built, DATA)
                          for path in sorted(root.glob(pattern)) for piece in pieces(path)]
                 for target, patterns in PATTERNS.items()}
    for target in {*found, *OTHERS}:
        for number, seed in enumerate(found.get(target, []) + OTHERS.get(target, [])):
            (folder / target / str(number)).write_bytes(seed[:LARGEST])
    return list(PATTERNS)
