"""Remark files for tests: written by hand in the compiler's layout, or by clang itself."""
import functools
import unittest
from pathlib import Path

from support import ROOT, scratch_folder, tool

PEER_SCRIPTS = Path("/usr/lib/llvm-22/share/opt-viewer")

CXX_SOURCE = """
#include <map>
#include <string>
#include <vector>
int lookup(const std::map<std::string, int> &table, const std::vector<std::string> &keys) {
    int sum = 0;
    for (const auto &key : keys)
        sum += table.count(key) ? table.at(key) : 0;
    return sum;
}
"""


def remark(kind="Missed", pass_="inline", name="TooCostly", file="a.c", line=1, function="f",
           text="not inlined", hotness=None, callee=None):
    return "".join([
        f"--- !{kind}\nPass:            {pass_}\nName:            {name}\n",
        f"DebugLoc:        {{ File: '{file}', Line: {line}, Column: 3 }}\n" if file else "",
        f"Function:        {function}\n",
        f"Hotness:         {hotness}\n" if hotness is not None else "",
        "Args:\n",
        f"  - Callee:          {callee}\n" if callee else "",
        f"  - String:          '{text}'\n...\n"])


@functools.cache
def real_build():
    """The example project, and a C++ file, as clang builds them. Do not change the folder."""
    folder = scratch_folder(unittest.addModuleCleanup)
    tool(ROOT / "docs/example/build.sh", folder)
    (folder / "cxx").mkdir()
    (folder / "cxx/lookup.cpp").write_text(CXX_SOURCE)
    tool("clang++-22", "-O2", "-g", "-fsave-optimization-record", "-c", "lookup.cpp",
         cwd=folder / "cxx")
    return folder


def counts(report):
    return tuple(report["remarks"][key] for key in ("read", "located", "unique"))
