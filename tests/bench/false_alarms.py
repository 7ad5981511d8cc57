#!/usr/bin/env python3
"""Run the gate over real history, and print what it reports so that each loss can be read.

usage: false_alarms.py [PROJECT ...]      (default: all; building them takes some ten minutes)

A history is a Debian source package's patches, applied one by one, or several of its releases.
Each is built once, in CORPUS/history/PROJECT:

  work/       a git repository with a commit for each step, so `git show ID` is the change
  steps/NN/   that step's build/, its snapshot, and diff/ against the step before

Steps that touch no compiled file are left out. Every build is whole and fresh, so any gap that
makes a verdict incomplete is false. Whether a loss or a rename is true takes a reader.
"""
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, namedtuple
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import CORPUS, OPTMILL

HOME = CORPUS / "history"
SUITES = "bullseye bookworm trixie"

# `sources` is a list of globs, of which those after "!" exclude.
Project = namedtuple("Project", "package versions sources flags configure compiler",
                     defaults=("", "", "clang-22"))

EXPAT = Project("expat", ["2.5.0-1+deb12u2"], "expat/lib/xml*.c !expat/lib/xmltok_*.c",
                "-Iconfigured -DXML_DTD=1", "cmake ../expat -DEXPAT_DTD=OFF")
UNZIP = Project("unzip", ["6.0-28"],
                "*.c unix/unix.c !*sfx.c !funzip.c !gbloffs.c !unzipstb.c !api*.c !timezone.c",
                "-I. -std=gnu89 -DUNIX -DLARGE_FILE_SUPPORT -DUNICODE_SUPPORT -DUNICODE_WCHAR "
                "-DUTF8_MAYBE_NATIVE -DNO_LCHMOD -include utime.h")
TIFF = Project("tiff", ["4.5.0-6+deb12u4"],
               "libtiff/tif_*.c tools/tiffcrop.c tools/tiffcp.c tools/raw2tiff.c !*/tif_win32.c",
               "-Ilibtiff -Iport -Iconfigured/libtiff -Iconfigured/port", "cmake ..")
LUA = Project("lua5.4", ["5.4.2-2", "5.4.4-3+deb12u1", "5.4.7-1"], "src/*.c",
              '-DLUA_USE_POSIX -DDEB_HOST_MULTIARCH="any" -Iconfigured',
              "touch lua5.4-deb-multiarch.h")
LIBXML2 = Project("libxml2", ["2.9.14+dfsg-1.3~deb12u6"], "*.c !test*.c !run*.c !trio*.c !xzlib.c",
                  "-Iconfigured -Iinclude -DHAVE_CONFIG_H",
                  "cmake .. -DLIBXML2_WITH_PYTHON=OFF -DLIBXML2_WITH_LZMA=OFF "
                  "-DLIBXML2_WITH_ZLIB=OFF")
PROJECTS = {
    "expat": EXPAT,
    "unzip": UNZIP,
    "unzip-gcc": UNZIP._replace(compiler="gcc"),
    "tiff": TIFF,
    "audiofile": Project("audiofile", ["0.3.6-7"],
                         "libaudiofile/**/*.cpp !libaudiofile/**/UT_*.cpp",
                         "-std=gnu++98 -Iconfigured -Ilibaudiofile -DHAVE_CONFIG_H",
                         "../configure --disable-flac --disable-docs"),
    "libde265": Project("libde265", ["1.0.11-1+deb12u2"], "libde265/*.cc !libde265/en265.cc",
                        "-std=gnu++11 -I. -Ilibde265 -Iconfigured -DHAVE_POSIX_MEMALIGN "
                        "-DHAVE_MALLOC_H", "cmake .."),
    "lua-releases": LUA,
    "lua-releases-gcc": LUA._replace(compiler="gcc"),
    "tiff-releases": TIFF._replace(versions=[*TIFF.versions, "4.7.0-3+deb13u3"]),
    "tinyxml2-releases": Project("tinyxml2", ["9.0.0+dfsg-3.1", "11.0.0+dfsg-1"], "tinyxml2.cpp"),
    # Held out: these were not looked at until the comparison's rules were settled.
    "libxml2": LIBXML2,
    "libxml2-releases": LIBXML2._replace(versions=["2.9.10+dfsg-6.7+deb11u4", *LIBXML2.versions],
                                         configure="../configure --without-python "
                                         "--without-lzma --without-zlib",
                                         flags="-Iconfigured/include " + LIBXML2.flags),
    "pugixml-releases": Project("pugixml", ["1.13-0.2", "1.14-2"], "src/pugixml.cpp"),
}


def run(command, cwd, statuses=(0,)):
    done = subprocess.run([str(word) for word in command], cwd=cwd, capture_output=True,
                          text=True, errors="replace")
    if done.returncode not in statuses:
        sys.exit(f"{' '.join(done.args)}: status {done.returncode}\n{done.stdout}{done.stderr}")
    return done.stdout


def download(package, version):
    """The package's .dsc file. The machine's own apt settings are left alone."""
    folder = HOME / "downloads"
    apt = ["apt-get", "-qq", "-o", "Dir::Etc::sourcelist=/dev/null", "-o", f"Dir::Cache={folder}",
           "-o", f"Dir::Etc::sourceparts={folder}/apt", "-o", f"Dir::State::lists={folder}/lists",
           "-o", "APT::Sandbox::User=root"]
    description = folder / f"{package}_{version}.dsc"
    if description.exists():
        return description
    if not list(folder.glob("lists/*Sources*")):
        for part in "lists/partial", "apt":
            (folder / part).mkdir(parents=True, exist_ok=True)
        main = Path("/etc/apt/sources.list.d/debian.sources").read_text().split("\n\n")[0]
        main = re.sub(r"(?m)^Types:.*", "Types: deb-src", main)
        main = re.sub(r"(?m)^Suites:.*", "Suites: " + SUITES, main)
        (folder / "apt/src.sources").write_text(main)
        run([*apt, "update"], folder)
    run([*apt, "source", "--download-only", "--only-source", f"{package}={version}"], folder)
    return description


def unpack(project, version, work, *options):
    """Replace all that is in `work` with one release, configured and not yet built."""
    for path in work.iterdir():
        if path.name != ".git":
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    with tempfile.TemporaryDirectory(dir=work.parent) as folder:
        run(["dpkg-source", "--no-copy", *options, "-x", download(project.package, version), "new"],
            folder)
        for path in Path(folder, "new").iterdir():
            path.rename(work / path.name)
    for part in "build", "configured":
        (work / part).mkdir(exist_ok=True)
    if project.configure:
        run(project.configure.split(), work / "configured")


def history(project, work):
    """Take `work` through the project's history, and yield the name of each state."""
    if len(project.versions) > 1:
        for version in project.versions:
            unpack(project, version, work)
            yield version
        return
    unpack(project, project.versions[0], work, "--skip-patches")
    yield "unpatched"
    for patch in re.findall(r"(?m)^[^#\s]+", (work / "debian/patches/series").read_text()):
        run(["patch", "-p1", "--no-backup-if-mismatch", "-i", "debian/patches/" + patch], work)
        yield patch


def sources_of(project, work):
    found = set()
    for glob in project.sources.split():
        matches = {path.relative_to(work) for path in work.glob(glob.lstrip("!"))}
        found = found - matches if glob.startswith("!") else found | matches
    return sorted(found)


def compile_changed(project, work, changed):
    """Compile, as make would, the files that read a changed one. Returns whether there were any."""
    def is_due(source):
        rule = work / "configured" / (source.stem + ".d")
        return not rule.exists() or changed & set(map(os.path.normpath, rule.read_text().split()))

    def compile_one(source):
        # Earlier steps hold hard links to these.
        for path in (work / "build").glob(source.stem + ".*"):
            path.unlink()
        run([project.compiler, "-O2", "-g", "-w", "-fsave-optimization-record",
             *project.flags.split(), "-MMD", "-MF", f"configured/{source.stem}.d",
             "-c", source, "-o", f"build/{source.stem}.o"], work)

    due = list(filter(is_due, sources_of(project, work)))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(compile_one, due))
    return bool(due)


def commit(work, subject):
    """Returns the paths that changed."""
    git = ["git", "-c", "user.name=history", "-c", "user.email=history@example.org"]
    run([*git, "add", "--all", "--force", ".", ":!build", ":!configured"], work)
    changed = set(run([*git, "diff", "--cached", "--name-only"], work).splitlines())
    run([*git, "commit", "--allow-empty", "-m", subject], work)
    return changed


def build(project, root):
    shutil.rmtree(root, ignore_errors=True)
    work = root / "work"
    work.mkdir(parents=True)
    run(["git", "init"], work)
    for number, name in enumerate(history(project, work)):
        if not compile_changed(project, work, commit(work, name)):
            continue
        step = root / f"steps/{number:02}"
        shutil.copytree(work / "build", step / "build", copy_function=os.link)
        run([OPTMILL, "analyze", "build", "-o", step, "--format", "text"], work, (0, 3))
        (step / "name").write_text(run(["git", "log", "-1", "--format=%h %s"], work))
    (root / ".done").touch()


def compare(old, new, work):
    """Print one step's verdict, and return its counts."""
    run([OPTMILL, "diff", old / "results.optmill", new / "results.optmill", "-o", new / "diff",
         "--fail-on", "lost-optimization"], work, (0, 1, 3))
    report = json.loads((new / "diff/diff.json").read_text())
    print(f"  {new.name} {report['verdict']:10} {(new / 'name').read_text().strip()}")
    rows = iter(report["remarks"]["lost"])
    for cause in report["causes"]["lost"]:
        print(f"      lost: {cause['title']}")
        for row in (next(rows) for _ in range(cause["count"])):
            print("        {old[file]}:{old[line]}:{old[column]} -> {line}:{column} in {function}, "
                  "{pass}: {reason:.90}".format_map(row))
    for kind in "renamed", "problems":
        for row in report[kind]:
            print(f"      {kind}: {json.dumps(row)}")
    return Counter(steps=1, red=report["verdict"] == "fail",
                   causes=len(report["causes"]["lost"]), renamed=len(report["renamed"]),
                   problems=len(report["problems"]))


def main(names):
    if not set(names) <= set(PROJECTS):
        sys.exit(f"{__doc__}\nprojects: {' '.join(PROJECTS)}")
    totals = {}
    for name in names or PROJECTS:
        print(name, flush=True)
        root = HOME / name
        if not (root / ".done").exists():
            build(PROJECTS[name], root)
        steps = sorted((root / "steps").iterdir())
        totals[name] = Counter()
        for old, new in zip(steps, steps[1:]):
            totals[name].update(compare(old, new, root / "work"))
    columns = "steps", "red", "causes", "renamed", "problems"
    print(f"\n{'':18}" + "".join(f"{column:>10}" for column in columns))
    for name, counts in totals.items():
        print(f"{name:18}" + "".join(f"{counts[column]:10}" for column in columns))


if __name__ == "__main__":
    main(sys.argv[1:])
