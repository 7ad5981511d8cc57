"""Merging profiles, beside llvm-profdata."""
import filecmp
import shutil
import subprocess
import sys

from harness import CORPUS, OPTMILL, SHARED, corpus, peaks, scratch, seconds

PEER = "llvm-profdata-22"
TIGHT_MIB = 96  # about half of what the coordinator takes for the whole sum
LUA_FLAGS = ["-O2", "-DLUA_USE_POSIX", '-DDEB_HOST_MULTIARCH="any"', "-Isrc"]


def scale_profiles():
    """16 nights of a fleet: 300 MB as text. None without the shared reference folder."""
    folder, maker = CORPUS / "scale-profiles", SHARED / "corpus/scale-profiles"
    if not (folder / "md5/15.ext").exists():
        if not maker.exists():
            return None
        subprocess.run([sys.executable, maker, folder], check=True)
    return folder


def same(results, what, equal):
    results.check(what, "the same" if equal else "DIFFERENT", "the same", equal)


def measure_samples(results, folder, out):
    for what, source, flags in (("text to text", "text", ["--text"]),
                                ("extbinary to extbinary", "ext", ["--extbinary"]),
                                ("MD5 to MD5", "md5", ["--extbinary", "--use-md5"])):
        inputs = sorted((folder / source).iterdir())
        arguments = ["merge", "--sample", *flags, *inputs, "-o"]
        ours = [OPTMILL, "profdata", *arguments, out / "ours"]
        memory, peer_memory = results.job(f"merging samples, {what}", inputs, ours,
                                          [PEER, *arguments, out / "theirs"], 25, slow_peer=True)
        results.under("its memory, in all processes", memory, peer_memory / 5)
        same(results, "the bytes written", filecmp.cmp(out / "ours", out / "theirs", shallow=False))
        measure_bounded(results, ours, out)


def measure_bounded(results, ours, out):
    tight = [*ours, f"--memory={TIGHT_MIB}M", f"--work-dir={out}"]
    coordinator, *workers = peaks(tight)
    results.under(f"with --memory {TIGHT_MIB}M, the coordinator", coordinator, TIGHT_MIB * 2 ** 20)
    results.under("its largest worker", max(workers), TIGHT_MIB * 2 ** 20)
    results.note("its time", f"{seconds(tight):.2f} s")
    same(results, "the bytes written", filecmp.cmp(out / "ours", out / "theirs", shallow=False))


def measure_raw(results, lua, out):
    raws = sorted((lua / "build/profiles").glob("*.profraw"))
    inputs = [shutil.copy(raws[i % len(raws)], out / f"{i:03}.profraw") for i in range(600)]
    arguments = ["merge", "-j", "2", *inputs, "-o"]
    results.job("merging 600 raw profiles", inputs, [OPTMILL, "profdata", *arguments, out / "ours"],
                [PEER, *arguments, out / "theirs"], 6, or_times_reading=1.5)


def check_lua_code(results, lua, out):
    subprocess.run([OPTMILL, "profdata", "merge", lua / "build/profiles",
                    "-o", out / "lua.profdata"], check=True)
    sources = sorted(f"src/{path.name}" for path in (lua / "src").glob("*.c"))
    builds = [subprocess.Popen(["clang-22", *LUA_FLAGS, f"-fprofile-use={folder}/lua.profdata",
                                *sources, "-lm", "-o", out / name], cwd=lua)
              for name, folder in (("lua-ours", out), ("lua-theirs", lua))]
    assert not any([build.wait() for build in builds])
    same(results, "lua built from our merge and from llvm-profdata's",
         filecmp.cmp(out / "lua-ours", out / "lua-theirs", shallow=False))


def measure(results):
    out, folder = scratch("profiles").resolve(), scale_profiles()
    if folder:
        measure_samples(results, folder, out)
    else:
        results.note("samples", "not measured: the shared reference folder is absent")
    measure_raw(results, corpus("lua"), out)
    check_lua_code(results, corpus("lua"), out)
