"""Checks every #include against the layers, and each library against its one home."""
import graphlib
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

# A folder may include itself and those before it.
COORDINATOR = """console names sources print merge farm
    analysis/enrich analysis/remarks analysis/profile analysis/compile analysis/findings
    analysis/diff analysis/trials report/views report/findings report/diff report site llvm
    build editor cli""".split()

# The first pattern that a file's path starts with says what the file may include.
LAYERS = [
    ("proto/base/", "proto/base/"),
    (r"proto/model/(?P<own>\w+)/",
     r"proto/model/({own}/|\w+\.h)|proto/base/(?!(file|stream)\.h)"),
    ("proto/model/", r"proto/model/\w+\.h|proto/base/(?!(file|stream)\.h)"),
    ("proto/wire/", "proto/(base|model|wire)/"),
    ("proto/cache/", "proto/(base|cache)/"),
    # Readers know no sockets, and no other family's formats. Remarks may be found through Mach-O.
    (r"worker/(?P<own>remarks|profile|object|compile)/",
     r"proto/(base|model)/|proto/wire/(claim|object_format)\.h|worker/job\.h|worker/{own}/"
     r"|worker/object/(macho|counter_map)\.h"),  # and a raw profile's names in its program
    # A recording is addresses in objects.
    ("worker/perf/", r"proto/(base|model)/|worker/job\.h|worker/(perf|object)/"),
    ("worker/", r"proto/|worker/(?!(remarks|profile|object|compile|perf)/)"),
    (r"coordinator/main\.c", r"proto/|coordinator/|worker/\w+\.h"),
    (r"coordinator/farm/scheduler\.",
     r"proto/model/|proto/base/(?!(file|stream|clock)\.h)|proto/wire/(?!transport\.h)"
     r"|coordinator/farm/scheduler"),
    ("coordinator/(merge|farm|build|cli)/", "proto/|coordinator/"),
    # Nothing else knows how the tables arrived.
    ("coordinator/", "proto/(base|model)/|coordinator/(?!farm/)"),
]

HOMES = {
    "zmq.h": "proto/wire/",
    "msgpack.h": "proto/wire/pack.c",
    "zstd.h": "proto/base/compression.c",
    "zlib.h": "proto/base/compression.c",
    "xxhash.h": "proto/base/hash",
    "md5.h": "proto/base/hash.c",
    "yaml.h": "proto/base/yaml_tree.c",
    "yajl/yajl_parse.h": "proto/base/json_reader.c",
    "yajl/yajl_gen.h": "coordinator/print/json_writer.c",
    "gelf.h": "worker/object/",
    "pcre2.h": ("coordinator/analysis/remarks/remark_filter.c", "coordinator/build/race.c"),
    "libiberty/demangle.h": "coordinator/names/demangle.c",
    "hiredis/hiredis.h": "proto/cache/redis.c",
}


def allowed_for(path):
    for files, includes in LAYERS:
        if match := re.match(files, path):
            return includes.format(**match.groupdict())
    return "(?!)"


def rank(path):
    """The place of a coordinator's file in COORDINATOR. main.c and unlisted folders come last."""
    folder = str(Path(path).parent).removeprefix("coordinator/")
    return COORDINATOR.index(folder) if folder in COORDINATOR else len(COORDINATOR)


def may_include(path, header):
    if ".." in header or not re.match(allowed_for(path), header):
        return False
    return not header.startswith("coordinator/") or rank(header) <= rank(path)


def faults(root):
    includes = {}
    for file in sorted(file for top in ("proto", "worker", "coordinator")
                       for file in (root / top).rglob("*.[ch]")):
        path = str(file.relative_to(root))
        for number, line in enumerate(file.read_text().splitlines(), 1):
            if ours := re.match(r'\s*#\s*include "(.*)"', line):
                includes.setdefault(path, []).append(ours[1])
                if not may_include(path, ours[1]):
                    yield f"{path}:{number}: this layer may not include {ours[1]}"
            elif other := re.match(r"\s*#\s*include <(.*)>", line):
                if not path.startswith(HOMES.get(other[1], "")):
                    yield f"{path}:{number}: {other[1]} belongs in {HOMES[other[1]]}"
    try:
        graphlib.TopologicalSorter(includes).prepare()
    except graphlib.CycleError as cycle:
        yield "these headers include each other: " + ", ".join(cycle.args[1])


if __name__ == "__main__":
    sys.exit("\n".join(faults(ROOT)) or 0)
