"""What `try` gains on five real programs, each with its own build and a workload of its kind."""
import json
import subprocess
import time

from harness import OPTMILL, corpus, scratch

FLAGS = ["--budget=180"]
LUA = ("local function f(n) return n<2 and n or f(n-1)+f(n-2) end print(f(28)) "
       "local t={} for i=1,1e5 do t[i]=i*7919%10007 end table.sort(t) print(t[500]) "
       "local n=0 for i=1,5e4 do n=n+#(('%d:x'):format(i):gsub('%d','y')) end print(n)")
SQL = ("create table t(a integer primary key, b, c);"
       "with recursive n(i) as (select 1 union all select i+1 from n where i<80000) "
       "insert into t select i, i*7919%10007, printf('%x', i*31) from n; create index u on t(b);"
       "select count(*), sum(x.a) from t x join t y on x.b = y.a where y.c like '%1%';")
# No workload reads a source that a trial may edit.
PROGRAMS = {
    # Debian's patches put libtool into Lua's Makefile, so make's own rules build it here.
    "lua5.4": ("cd src && rm -f luac.c && touch -a lua5.4-deb-multiarch.h && "
               " make -j2 -f /dev/null CC=clang-22 CFLAGS=-O2 "
               r"""CPPFLAGS='-DDEB_HOST_MULTIARCH=\"any\"' $(ls *.c | sed 's/c$/o/') """
               "&& clang-22 *.o -lm -o lua", f'src/lua -e "{LUA}"'),
    "zlib": ("test -f configure.log || CC=clang-22 ./configure --static; make -j2 minigzip",
             "for i in 1 2 3 4 5 6 7 8; do cat ChangeLog doc/*.txt examples/*; done "
             "| ./minigzip | ./minigzip -d | cksum"),
    "bzip2": ("make -j2 CC=clang-22 bzip2", "export LD_LIBRARY_PATH=.; "
              "cat sample?.ref manual.html manual.xml | ./bzip2 | ./bzip2 -d | cksum"),
    "sqlite3": ("test -f Makefile || CC=clang-22 CFLAGS=-O2 ./configure --disable-amalgamation "
                "--disable-shared --disable-tcl --disable-readline; make -j2 libsqlite3.la shell.c "
                "&& make -f /dev/null CC=clang-22 CFLAGS='-O2 -I.' shell.o "
                "&& clang-22 shell.o .libs/libsqlite3.a -lm -lz -o sqlite3",
                f'./sqlite3 :memory: "{SQL}"'),
    "tinyxml2": ("make -j2 CXX=clang++-22 CXXFLAGS=-O2 xmltest", "./xmltest big.xml"),
}


def gain(trial):
    if not trial:
        return "none"
    return "{:.1%} ({:.1%} to {:.1%})".format(*(1 - trial[key] for key in ("ratio", "high", "low")))


def attempt(name, build, workload):
    folder, out = corpus("programs") / name, scratch(f"try-{name}").resolve()
    flags = FLAGS
    if name == "tinyxml2":
        play = (folder / "resources/dream.xml").read_text().partition("<PLAY>")
        (folder / "big.xml").write_text("<all>" + "".join(play[1:]) * 200 + "</all>")
        flags = [*FLAGS, "--check=mkdir -p resources/out && ./xmltest"]  # it prints its times
    began = time.monotonic()
    subprocess.run([OPTMILL, "try", "--checkout=.", "-o", out, *flags, "--run", workload, "--",
                    "sh", "-c", build], cwd=folder, check=True, capture_output=True)
    return json.loads((out / "try.json").read_text()), time.monotonic() - began


def measure(results):
    print("| Program | Gain together | Best flag | Best edit | Trials timed, faster | Minutes |")
    gains = 0
    for name, (build, workload) in PROGRAMS.items():
        result, seconds = attempt(name, build, workload)
        best, trials = result["best"], result["trials"]
        winners = sorted((trial for trial in trials if trial["verdict"] == "faster"),
                         key=lambda trial: trial["ratio"])
        flag, edit = (next((trial for trial in winners if trial[kind]), None)
                      for kind in ("flags", "edits"))
        confirmed = best["verdict"] == "faster"
        gains += confirmed and best["ratio"] <= 0.95 and seconds < 600
        cells = [name, gain(confirmed and best), " ".join([gain(flag), *(flag or {}).get("flags",
                                                                                         [])]),
                 gain(edit), f"{sum(bool(trial['pairs']) for trial in trials)}, {len(winners)}",
                 f"{seconds / 60:.1f}"]
        print("|", " | ".join(cells), "|", flush=True)
    results.check("programs with a confirmed gain of 5% within ten minutes", f"{gains} of 5", "4",
                  gains >= 4)
