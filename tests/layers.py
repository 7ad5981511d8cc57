"""Checks every #include against the layers, and each library against its one home."""
import graphlib
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

# What a command's parts may know of the command line: how to declare options and to complain.
CLI = r"coordinator/cli/(options|command|interrupt)\.h"

# The first pattern that a file's path starts with says what the file may include.
LAYERS = [
    ("proto/base/", "proto/base/"),
    ("proto/model/", r"proto/model/|proto/base/(?!(file|stream)\.h)"),
    ("proto/wire/", "proto/(base|model|wire)/"),
    ("proto/cache/", "proto/(base|cache)/"),
    # Readers know no sockets, and no other family's formats. Remarks may be found through Mach-O.
    (r"worker/(?P<own>remarks|profile|object|compile)/",
     r"proto/(base|model)/|proto/wire/(claim|object_format)\.h|worker/job\.h|worker/{own}/"
     r"|worker/object/macho\.h"),
    ("worker/", r"proto/|worker/(?!(remarks|profile|object|compile)/)"),
    (r"coordinator/main\.c", r"proto/|coordinator/(cli|farm)/|worker/\w+\.h"),
    ("coordinator/cli/", "proto/|coordinator/"),
    ("coordinator/merge/", "proto/|coordinator/merge/"),
    (r"coordinator/farm/scheduler\.",
     r"proto/model/|proto/base/(?!(file|stream|clock)\.h)|proto/wire/(?!transport\.h)"
     r"|coordinator/farm/scheduler"),
    ("coordinator/farm/", rf"proto/|{CLI}|coordinator/(farm|merge)/|coordinator/report/\w+\.h"),
    ("coordinator/analysis/",
     rf"proto/(base|model)/|{CLI}|coordinator/(analysis|merge)/|coordinator/report/\w+\.h"),
    ("coordinator/export/",
     rf"proto/(base|model)/|{CLI}|coordinator/(export|analysis)/|coordinator/report/\w+\.h"),
    ("coordinator/report/",
     rf"proto/(base|model)/|{CLI}|coordinator/(report|export|analysis|merge)/"),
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
    "pcre2.h": "coordinator/analysis/remarks/remark_filter.c",
    "libiberty/demangle.h": "coordinator/names/demangle.c",
    "hiredis/hiredis.h": "proto/cache/redis.c",
}


def allowed_for(path):
    for files, includes in LAYERS:
        if match := re.match(files, path):
            return includes.format(**match.groupdict())
    return "(?!)"


def faults(root):
    includes = {}
    for file in sorted(file for top in ("proto", "worker", "coordinator")
                       for file in (root / top).rglob("*.[ch]")):
        path = str(file.relative_to(root))
        for number, line in enumerate(file.read_text().splitlines(), 1):
            if ours := re.match(r'\s*#\s*include "(.*)"', line):
                includes.setdefault(path, []).append(ours[1])
                if ".." in ours[1] or not re.match(allowed_for(path), ours[1]):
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
