"""The remark files that the benchmarks read."""
import itertools
import json
import re
import runpy
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from harness import CORPUS, OPTMILL, SHARED, corpus, scratch

PEER_SCRIPTS = "/usr/lib/llvm-22/share/opt-viewer"


def gtest_files():
    return sorted((corpus("gtest") / "build").glob("*.opt.yaml"))


def gtest_folder():
    """A folder with the remark files alone, so that both sides get the same input."""
    folder = scratch("remark-files")
    for path in gtest_files():
        (folder / path.name).symlink_to(path)
    return folder


def analyze(folder, out, *flags):
    return [OPTMILL, "analyze", folder, "-o", out, "--source-dir", corpus("gtest"), *flags]


def remark_counts(out):
    return json.loads((out / "report.json").read_text())["remarks"]


def made_once(name, fill):
    folder = CORPUS / name
    if not (folder / ".done").exists():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        fill(folder)
        (folder / ".done").touch()
    return folder


def tenfold():
    """Ten copies of gtest, each with names and paths of its own: folders c00000 to c00009.

    None without the shared reference folder.
    """
    maker = SHARED / "corpus/make-unique"
    if not maker.exists():
        return None
    return made_once("gtest-unique-10", lambda folder: subprocess.run(
        [sys.executable, maker, corpus("gtest") / "build", folder, "10"], check=True))


def hundred_million():
    """206 such copies, compressed: 192 GB of remarks in 5 GB. None without the shared folder."""
    maker = SHARED / "corpus/make-unique"
    if not maker.exists():
        return None
    unique = runpy.run_path(str(maker))

    def add_copy(template, target, tag):
        target.parent.mkdir(exist_ok=True)
        subprocess.run(["zstd", "-1", "-q", "--single-thread", "-o", target], check=True,
                       input=template.replace(unique["MARK"], tag.encode()))

    def fill(folder):
        tags = [unique["TAG"].format(copy) for copy in range(206)]
        with ThreadPoolExecutor(2) as pool:
            for path in gtest_files():
                template = unique["make_template"](path.read_bytes())
                for job in [pool.submit(add_copy, template, folder / tag / f"{path.name}.zst", tag)
                            for tag in tags]:
                    job.result()

    return made_once("gtest-unique-206", fill)


def linked_copy(build, folder):
    for path in build.rglob("*.opt.yaml"):
        (folder / path.relative_to(build)).parent.mkdir(parents=True, exist_ok=True)
        (folder / path.relative_to(build)).symlink_to(path)
    return folder


def edit_one_in_a_hundred(folder, night):
    """As if those sources had been edited: their lines move, and a call is no longer inlined."""
    for path in sorted(folder.rglob("*.opt.yaml"))[(50 + 7 * night) % 100::100]:
        source = re.escape(path.name.removesuffix(".opt.yaml")).encode()
        text = re.sub(rb"(/" + source + rb"\.cc'?,\s+Line: )([1-9]\d*)",
                      lambda found: b"%s%d" % (found[1], int(found[2]) + 10), path.read_bytes())
        path.unlink()
        path.write_bytes(re.sub(rb"!Passed(\nPass: +inline\nName: +)Inlined",
                                rb"!Missed\1TooCostly", text, count=1))


def as_another_compiler(build, folder):
    """Nearly all functions differ, and one call in ten is no longer inlined."""
    def edit(path):
        calls = itertools.count()
        text = re.sub(rb"!Passed(\nPass: +inline\nName: +)Inlined",
                      lambda found: found[0] if next(calls) % 10 else
                      b"!Missed" + found[1] + b"TooCostly", path.read_bytes())
        text = re.sub(rb"((?:Cost|NumInstructions): +'-?)", rb"\g<1>1", text)
        target = folder / f"{path.relative_to(build)}.zst"
        target.parent.mkdir(parents=True, exist_ok=True)
        subprocess.run(["zstd", "-1", "-q", "-o", target], input=text, check=True)

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(edit, build.rglob("*.opt.yaml")))


def tenfold_changed():
    return made_once("gtest-unique-10-changed",
                     lambda folder: as_another_compiler(tenfold(), folder))


def giant(shape, inlined=lambda number: False):
    """Three million calls, whose file, line, function and callee are `shape` of their number."""
    folder = scratch("giant")
    for part in range(20):
        (folder / f"{part}.opt.yaml").write_text("".join(
            ("--- !Passed\nPass:            inline\nName:            Inlined\n" if inlined(number)
             else "--- !Missed\nPass:            inline\nName:            TooCostly\n") +
            "DebugLoc:        {{ File: {}, Line: {}, Column: 3 }}\nFunction:        {}\n"
            "Args:\n  - Callee:          {}\n  - Threshold:       '225'\n...\n"
            .format(*shape(number)) for number in range(part * 150_000, (part + 1) * 150_000)))
    return folder


def small_files():
    """100,000 files of five real remarks, each about a source of its own: folders 0 to 9."""
    def fill(folder):
        text = (corpus("gtest") / "build/gtest.opt.yaml").read_bytes()
        remarks = [b"--- !" + one for one in re.split(rb"(?m)^--- !", text)[1:5001]]
        for number in range(100_000):
            path = folder / f"{number % 10}/{number % 1000}/{number}.opt.yaml"
            path.parent.mkdir(parents=True, exist_ok=True)
            five = b"".join(remarks[number * 5 % 5000:][:5])
            path.write_bytes(re.sub(rb"(?m)^(DebugLoc: +\{ File: '?/?)", b"\\1f%d-" % number, five))

    return made_once("small-files", fill)
