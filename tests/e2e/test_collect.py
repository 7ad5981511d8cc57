"""optmill collect, with real compilers under real build systems."""
import json
import shutil
import signal
import subprocess
import time

from collect_support import SOURCES, ProjectCase
from perf_support import needs_perf
from support import OPTMILL, report_files, tool

MAKE = {
    "Makefile": "CFLAGS = -O3 -DOWN_FLAG\n"
                "app: main.c lib/libsum.a\n\t$(CC) $(CFLAGS) -s -Iinclude $^ -o $@\n"
                "lib/libsum.a: lib/sum.c\n\t$(MAKE) -C lib CFLAGS='$(CFLAGS)'\n",
    "lib/Makefile": "all: libsum.a libsum.so\nlibsum.a: sum.o\n\tar rc $@ $^\n"
                    "sum.o: sum.c\n\t$(CC) $(CFLAGS) @flags.rsp\n"
                    "libsum.so: sum.c\n\t$(CC) $(CFLAGS) -I../include -fPIC -shared $^ -o $@\n",
    "lib/flags.rsp": '-c "sum.c"\r\n-I../include\r\n',
}
CMAKE = {"CMakeLists.txt": """cmake_minimum_required(VERSION 3.16)
project(sum C)
include(CheckIncludeFile)
check_include_file(stdio.h HAS_STDIO)
include_directories(include)
add_compile_definitions(OWN_FLAG)
add_library(sum SHARED lib/sum.c)
add_executable(app main.c)
target_link_libraries(app sum)
"""}
CONFIGURE_CMAKE = "cmake -S . -B build -G Ninja -DCMAKE_BUILD_TYPE=Release"


class Collecting(ProjectCase):
    def collect(self, *arguments, **options):
        return self.run_in_project("collect", *arguments, result="report.json", **options)

    def files(self):
        return {row["file"] for row in self.query("out", status=None)} - {"", "<built-in>"}

    def check_paths(self, report):
        """Reports name the two sources from the top of the checkout, and nothing else."""
        self.assertEqual(self.files(), {"lib/sum.c", "main.c"})
        self.assertEqual(report["problems"], [])
        self.assertEqual([row["cause"] for row in report["findings"] if row["area"] == "setup"], [])
        self.assertNotIn("not found", self.done.stderr)
        for name, content in report_files(self.dir / "out").items():
            self.assertNotIn(b"optmill-build", content, name)


class Builds(Collecting):
    def test_make_with_each_compiler_however_it_is_named(self):
        self.lay_out({**SOURCES, **MAKE})
        self.environment["CCACHE_DIR"] = str(self.dir / "ccache")
        for compiler in ("cc", shutil.which("clang-22"), "ccache clang-22", "gcc --coverage"):
            with self.subTest(compiler=compiler):
                tool("make", "-B", f"CC={compiler}", cwd=self.top, env=self.environment)
                report = self.collect("--", "make", "-j2", f"CC={compiler}")
                self.check_paths(report)
                self.assertEqual("clang" in compiler, report["compile"]["traces"] == 3)

    def test_the_machine_code_is_the_same(self):
        self.lay_out({**SOURCES, **MAKE})
        for compiler in ("gcc", "clang-22", "clang-22 -flto -fuse-ld=lld", "gcc -flto"):
            with self.subTest(compiler=compiler):
                dump = f"make -B CC='{compiler}' && for f in app lib/libsum.so; do " \
                       "objdump -s -j .text -j .rodata $f; done > $0"
                self.collect("--", "sh", "-c", dump, self.dir / "wrapped")
                tool("sh", "-c", dump, self.dir / "plain", cwd=self.top)
                self.assertEqual(*[(self.dir / name).read_text() for name in ("wrapped", "plain")])

    def test_one_command_for_several_sources_and_the_link_step_of_lto(self):
        self.lay_out(SOURCES)
        for flags in (["clang-22"], ["clang-22", "-flto=thin", "-fuse-ld=lld"], ["gcc", "-flto"]):
            with self.subTest(flags=flags):
                self.check_paths(self.collect("--", *flags, "-O3", "-Werror", "-DOWN_FLAG",
                                              "-Iinclude", "main.c", "lib/sum.c"))
                self.assertTrue(self.query("out", "--pass", "(loop-)?vect.*"))

    def test_a_configured_cmake_folder_and_its_compile_commands(self):
        self.lay_out({**SOURCES, **CMAKE})
        tool("git", "init", "-q", self.top)
        tool("sh", "-c", f"CC=clang-22 {CONFIGURE_CMAKE} -DCMAKE_EXPORT_COMPILE_COMMANDS=ON"
             " && ninja -C build", cwd=self.top)
        self.check_paths(self.collect("--", "ninja", cwd=self.top / "build"))
        remarks = self.query("out")
        self.check_paths(self.collect("-p", "build"))
        self.assertEqual(self.query("out"), remarks)

        self.environment["OPTMILL_MOUNTS"] = "off"
        self.collect("--", "ninja", "-C", "build", status=2)
        self.assertIn("names the checkout's path", self.done.stderr)
        shutil.rmtree(self.top / "build")
        build = f"CC=clang-22 {CONFIGURE_CMAKE} && ninja -C '{self.top}/build'"
        self.check_paths(self.collect("--", "sh", "-c", build))
        self.assertEqual(self.query("out"), remarks)

    def test_meson(self):
        self.lay_out({**SOURCES, "meson.build": "project('sum', 'c')\nexecutable('app', 'main.c', "
                      "'lib/sum.c', include_directories: 'include', c_args: '-DOWN_FLAG')\n"})
        self.check_paths(self.collect("--", "sh", "-c",
                                      "meson setup b --buildtype=release && ninja -C b"))

    def test_autotools(self):
        self.lay_out({**SOURCES, "configure.ac": "AC_INIT([sum], [1])\nAM_INIT_AUTOMAKE([foreign "
                      "subdir-objects no-dependencies])\nAC_PROG_CC\n"
                      "AC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n",
                      "Makefile.am": "bin_PROGRAMS = app\napp_SOURCES = main.c lib/sum.c\n"
                      "AM_CFLAGS = -DOWN_FLAG -I$(srcdir)/include\n"}, top="plain")
        tool("autoreconf", "-i", cwd=self.top)
        self.check_paths(self.collect("--", "sh", "-c", "mkdir b && cd b && ../configure && make"))

    def test_cargo(self):
        self.lay_out({"Cargo.toml": '[package]\nname = "sum"\nversion = "1.0.0"\n',
                      "build.rs": "fn main() {}",
                      "src/main.rs": 'fn main() { println!("{}", std::env::args().count()); }'})
        self.environment.pop("CARGO_TARGET_DIR", None)
        report = self.collect("--", "cargo", "build", "--release", "--offline")
        files = self.files()
        self.assertIn("src/main.rs", files)
        self.assertNotIn("build.rs", files)
        self.assertTrue(report["locations"]["variables"]["processed"])

    def test_entries_with_arguments_write_nothing_and_a_bad_one_costs_only_itself(self):
        entries = [{"directory": str(self.top / folder), "file": name,
                    "arguments": ["gcc", "-O3", "-DOWN_FLAG", f"-I{self.top}/include", "-MD", "-MF",
                                  "x.d", "-c", name, "-o", "x.o"]}
                   for folder, name in ((".", "main.c"), ("lib", "sum.c"), ("lib", "gone.c"))]
        self.lay_out({**SOURCES, "compile_commands.json": "\ufeff" + json.dumps(entries)})
        report = self.collect("-p", ".", status=3)
        self.assertIn("1 of 3 entries did not compile", report.pop("problems")[0]["message"])
        self.assertIn("gone.c: No such file", self.done.stderr)
        self.check_paths({**report, "problems": []})

    def test_in_place(self):
        self.lay_out({**SOURCES, **MAKE})
        self.check_paths(self.collect("--in-place", "--", "make", untouched=False))
        self.assertEqual(list(self.top.rglob("*opt-record*")), [])
        self.collect("--in-place", "--", "make", status=2)
        self.assertIn("compiled nothing. If it was up to date", self.done.stderr)


class Mishaps(Collecting):
    def setUp(self):
        super().setUp()
        self.lay_out({**SOURCES, **MAKE})

    def test_a_failed_build_is_reported_as_far_as_it_got(self):
        self.write(self.top / "main.c", "#error broken on purpose\n")
        report = self.collect("--run", "./app", "--", "make", status=3)
        self.assertIn("broken on purpose", self.done.stderr)
        self.assertIn("incomplete", report["problems"][0]["message"])
        self.assertEqual(self.files(), {"lib/sum.c"})

    def test_what_to_do_is_said(self):
        for arguments, status, words in (
                (["--", "make", "CFLAGS=-DOWN_FLAG"], 0, "without optimization (-O0)"),
                (["--", "no-such-tool"], 2, "cannot run no-such-tool"),
                (["--format", "pdf", "--", "make"], 2, "--format"), ([], 2, "after --"),
                (["-p", "lib"], 2, "lib/compile_commands.json")):
            self.collect(*arguments, status=status)
            self.assertIn(words, self.done.stderr)

    def test_a_probe_that_is_deleted_is_no_input(self):
        probe = "cp main.c try.c && cc -O3 -Iinclude -c try.c && rm try.c try.o"
        self.check_paths(self.collect("--", "sh", "-c", probe + " && make"))

    def test_ctrl_c_ends_the_build_and_leaves_nothing(self):
        before, sign = self.state(), self.dir / "built"
        build = ["sh", "-c", "make; echo $$ > $0; exec sleep 99", sign]
        with subprocess.Popen([OPTMILL, "collect", "--", *build], cwd=self.top,
                              env=self.environment,
                              stderr=subprocess.PIPE) as process:
            while not sign.exists() and process.poll() is None:
                time.sleep(0.02)
            process.send_signal(signal.SIGTERM)
            process.communicate(timeout=30)  # ends when no process of the build has the pipe
        self.assertEqual(process.returncode, -signal.SIGTERM)
        self.assertEqual((self.state(), list(self.temporary.iterdir())), (before, []))


class Workloads(Collecting):
    def check_ranking(self, compiler, profiler, said):
        self.lay_out({**SOURCES, **MAKE})
        self.collect("--", "make", f"CC={compiler}")
        shipped = [{**row, "hotness": 0, "hotness_source": 0} for row in self.query("out")]
        report = self.collect("--run", "./app", "--profiler", profiler, "--", "make",
                              f"CC={compiler}")
        self.check_paths(report)
        self.assertIn(said, self.done.stderr)
        self.assertEqual([{**row, "hotness": 0, "hotness_source": 0} for row in self.query("out")],
                         shipped)
        hottest = self.query("out", "--sort", "hotness", "--limit", "1")[0]
        self.assertEqual((hottest["function"], report["triage"]["ranked_by"]), ("sum", "profile"))

    @needs_perf
    def test_perf(self):
        self.check_ranking("clang-22", "auto", "with perf")
        self.assertEqual(self.query("out", "--table", "perf_binaries")[0]["binary"], "app")

    def test_instrumented_clang(self):
        self.check_ranking("clang-22", "instrument", "instrumented build")

    def test_instrumented_gcc_where_perf_is_refused(self):
        self.write("bin/perf", "#!/bin/sh\nexit 255\n").chmod(0o755)
        self.environment["PATH"] = f"{self.dir}/bin:{self.environment['PATH']}"
        self.check_ranking("gcc", "auto", "instrumented build: perf is not installed, or")

    def test_a_workload_that_fails_is_named(self):
        self.lay_out({**SOURCES, **MAKE})
        report = self.collect("--run", "./app; exit 7", "--", "make", status=3)
        self.assertEqual(report["problems"][0]["path"], "the workload")
        self.assertIn("status 7", report["problems"][0]["message"])
