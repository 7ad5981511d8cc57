"""What the findings say of real builds."""
import json
import subprocess

from harness import OPTMILL, corpus, scratch

BOOKKEEPING = ("stack bytes", "instructions in function", "BasicBlock", "SLP", "List vectorization")


def top_ten(name):
    out = scratch("findings")
    subprocess.run([OPTMILL, "analyze", corpus(name) / "build", "-o", out, "--format", "json"],
                   check=True, capture_output=True)
    return json.loads((out / "report.json").read_text())["findings"][:10]


def is_bookkeeping(finding):
    said = finding["detail"]
    only_copies = "copies" in said and "spills" not in said and "reloads" not in said
    return only_copies or any(words in said for words in BOOKKEEPING)


def measure(results):
    for name in "lua", "lua-gcc":
        top = top_ten(name)
        noise = sum(map(is_bookkeeping, top))
        results.check(f"{name}: bookkeeping among the top ten", noise, 0,
                      len(top) == 10 and not noise)
        ranks = [rank for rank, finding in enumerate(top, 1) if "-flto" in finding["advice"]]
        results.check(f"{name}: rank of the advice on LTO", ranks, "in the top ten", bool(ranks))
    foreign = sum(place["file"].startswith("/") for finding in top_ten("gtest")
                  for place in finding["places"])
    results.check("gtest: places of the top ten outside the project", foreign, 0, not foreign)
