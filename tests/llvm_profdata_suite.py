"""Counts the commands in LLVM's tests of llvm-profdata on which optmill agrees with that tool.

usage: llvm_profdata_suite.py OPTMILL llvm/test/tools/llvm-profdata

The tests run with llvm-profdata-22. Each call of it is also given to optmill, and the two agree
if both fail, or if both print the same and write the same profile. Messages are not compared.
"""
import collections
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

TOOLS = "/usr/lib/llvm-22/bin"
LLVM = f"{TOOLS}/llvm-profdata"
OUTPUT_FLAG = re.compile(r"--?(?:o|output)(=|$)")


def run(command, **options):
    return subprocess.run(command, capture_output=True, timeout=120, **options)


def redirected(words, path):
    """The words with their output file replaced by `path`, and the file that they named."""
    for at, word in enumerate(words):
        if match := OUTPUT_FLAG.match(word):
            named = word[match.end():] if match[1] else words[at + 1]
            rest = [*words[:at], *words[at + (1 if match[1] else 2):]]
            if named not in ("-", "/dev/null") and not (words[0] == "show" and named in rest):
                return [*rest, f"--output={path}"], named
    return words, None


def content(path, words):
    """A binary profile's hash tables have no fixed order, so it is compared as text."""
    stored = Path(path).read_bytes() if Path(path).exists() else None
    if not stored or b"\0" not in stored:
        return stored
    kind = ["--sample"] if {"-sample", "--sample"} & set(words) else []
    as_text = run([LLVM, "merge", "--text", "--keep-vtable-symbols", *kind, path])
    return stored[:8], as_text.stdout if as_text.returncode == 0 else stored


def compare(words):
    """Stands in for llvm-profdata in a test, and logs the verdict."""
    given = sys.stdin.buffer.read() if "-" in words else b""
    with tempfile.TemporaryDirectory() as folder:
        our_words, named = redirected(words, f"{folder}/out")
        ours = run([os.environ["OPTMILL"], "profdata", *our_words], input=given)
        theirs = run([LLVM, *words], input=given)
        if ours.returncode and theirs.returncode:
            verdict = "agree: both fail"
        elif ours.returncode:
            lacking = re.search(rb"has no option|needs one of its commands", ours.stderr)
            verdict = "not implemented" if lacking else "only optmill fails"
        elif theirs.returncode:
            verdict = "only LLVM fails"
        elif ours.stdout != theirs.stdout or (
                named and content(f"{folder}/out", words) != content(named, words)):
            verdict = "results differ"
        else:
            verdict = "agree: same result"
    with open(os.environ["VERDICTS"], "a") as log:
        message = ours.stderr.decode(errors="replace").partition("\n")[0]
        print(verdict, os.environ["TEST"], shlex.join(words), message, sep="\t", file=log)
    sys.stdout.buffer.write(theirs.stdout)
    sys.stderr.buffer.write(theirs.stderr)
    return theirs.returncode


def script_of(test, scratch):
    text = test.read_text(errors="replace")
    script = "\n".join(line.strip() for line in re.findall(r"RUN:(.*)", text)).replace("\\\n", " ")
    meanings = {"s": test, "S": test.parent, "p": test.parent, "t": scratch / test.name, "%": "%"}
    return re.sub("%([sSpt%])", lambda match: str(meanings[match[1]]), script)


def main(optmill, folder):
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        stand_in = scratch / "llvm-profdata"
        stand_in.write_text(f'#!/bin/sh\nexec {sys.executable} {Path(__file__).resolve()} '
                            '--compare "$@"\n')
        stand_in.chmod(0o755)
        env = {**os.environ, "PATH": f"{scratch}:{TOOLS}:{os.environ['PATH']}",
               "OPTMILL": str(Path(optmill).resolve()), "VERDICTS": str(scratch / "verdicts")}
        for test in sorted(Path(folder).resolve().iterdir()):
            if test.suffix in (".test", ".proftext"):
                run(["bash", "-c", script_of(test, scratch)], cwd=scratch,
                    env={**env, "TEST": test.name}, stdin=subprocess.DEVNULL)
        lines = (scratch / "verdicts").read_text().splitlines()
    print(*sorted(line for line in lines if not line.startswith("agree")), sep="\n")
    verdicts = collections.Counter(line.split("\t")[0] for line in lines)
    for verdict, count in sorted(verdicts.items()):
        print(f"{count:5} {verdict}")
    print(f"{len(lines):5} commands")


if __name__ == "__main__":
    sys.exit(compare(sys.argv[2:]) if sys.argv[1] == "--compare" else main(*sys.argv[1:]))
