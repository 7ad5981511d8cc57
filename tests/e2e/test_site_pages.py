"""The site's pages: source, functions and tables of a real build, awkward text, and servers."""
import functools
import http.server
import json
import re
import shutil
import threading

from site_support import SiteCase, remark, route
from support import SHARED, needs_shared, tool

PROGRAM = """#include <map>
#include <string>
#include <vector>
int weigh(int);
__attribute__((noinline)) long total(const std::vector<int> &values, long *sum)
{
    for (int value : values)
        *sum += weigh(value);
    return *sum;
}
int main()
{
    std::vector<int> values(5000, 3);
    std::map<std::string, std::vector<long>> sums;
    long sum = 0;
    sums["all"].push_back(total(values, &sum));
    return sums.size() != 1;
}
"""
TOTAL = "_Z5totalRKSt6vectorIiSaIiEEPl"


class RealBuild(SiteCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        (cls.home / "main.cc").write_text(PROGRAM)
        (cls.home / "weigh.cc").write_text("int weigh(int value) { return value * 7; }\n")
        run = functools.partial(tool, cwd=cls.home)
        run("clang++-22", "-O2", "-fprofile-generate", "main.cc", "weigh.cc", "-o", "train")
        run("./train", env={"LLVM_PROFILE_FILE": "train.profraw"})
        run("llvm-profdata-22", "merge", "train.profraw", "-o", "train.profdata")
        run("clang++-22", "-O2", "-g", "-c", "-fprofile-use=train.profdata", "-fstack-usage",
            "-fsave-optimization-record", "-ftime-trace", "-ftime-trace-granularity=50", "main.cc",
            "weigh.cc")
        # The compiler places no probes while it uses an instrumentation profile.
        run("clang++-22", "-O2", "-c", "-fpseudo-probe-for-profiling", "main.cc", "-o", "probed.o")
        for name in ("train", "train.profraw"):
            (cls.home / name).unlink()
        cls.publish({})
        cls.report = json.loads((cls.home / "out/report.json").read_text())

    def test_the_overview_needs_no_script(self):
        self.browser.allow_scripts(False)
        self.addCleanup(self.browser.allow_scripts, True)
        self.browser.load(self.index)
        self.assertIn("JavaScript is off", self.texts("#no-script")[0])
        self.assertEqual(self.texts(".finding h3")[0],
                         self.report["findings"][0]["title"].replace("`", ""))
        self.assertTrue(self.in_view(".findings > li") and self.in_view(".ranking"))
        self.assertRegex(self.texts("#hottest .where")[0], r"main.cc:[78]\stotal\(std::vector<int")

    def test_source_is_highlighted_and_opens_at_its_hottest_line(self):
        self.open(route("source", path="main.cc"))
        self.assertEqual(self.texts(".row code"), PROGRAM.splitlines())
        self.assertIn("return", self.texts(".t-keyword"))
        self.assertIn(self.texts(".current .line-number"), (["7"], ["8"]))
        self.assertRegex(self.texts("[data-line='8'] .heat")[-1], r"^\d\d+%")
        self.assertIn("weigh", self.texts("[data-line='8'] u"))
        self.assertIn("in total(std::vector<int", self.texts("[data-line='8'] .context")[0])

    def test_a_header_shows_what_was_inlined_into_the_project(self):
        self.open(route("files", q="stl_tree.h"))
        self.assertEqual(self.texts(".files .tag"), ["outside the project"])
        self.click(".file")
        self.assertTrue(self.in_view(".current"))
        self.assertEqual(self.texts(".facet[href^='#/function'] span"), ["main"])
        self.assertLess(len(self.texts(".line")), 400)

    def test_a_functions_page_joins_every_input(self):
        self.open(route("function", name=TOTAL))
        tiles = dict(zip(self.texts(".tile span"), self.texts(".tile b")))
        symbols = tool("llvm-nm-22", "-S", self.home / "main.o", self.home / "probed.o")
        size = max(int(size, 16) for size in re.findall(rf"(\w+) T {TOTAL}", symbols))
        frame = re.search(rf"{TOTAL}\t(\d+)", (self.home / "main.su").read_text())[1]
        self.assertEqual(tiles["Code size"], f"{size} B")
        self.assertIn(int(frame) - int(tiles["Stack frame"].split()[0]), (0, 8))  # return address
        self.assertGreaterEqual(int(tiles["Peak hotness"].replace(",", "")), 4999)
        panels = " ".join(self.texts(".panel > header h3")).lower()
        for subject in ("debug", "probe", "compile", "profile"):
            self.assertIn(subject, panels)
        self.assertIn("weigh(int) will not be inlined", " ".join(self.texts(".remark .message")))

    def test_long_names_are_short_as_in_the_overview_and_expand(self):
        self.open()
        in_overview = self.browser.run("""return [...document.querySelectorAll(
            "#overview .name:has(details) > a[href^='#/function']")].map(a => [a.hash, a.text])""")
        self.assertTrue(in_overview)
        for fragment, short in dict(in_overview).items():
            self.go(fragment)
            self.assertEqual(self.texts("h1")[0].strip(), short)
        self.click("h1 summary")
        whole = tool("llvm-cxxfilt-22", fragment.split("=")[1]).strip()
        self.assertEqual(self.texts("h1 code"), [whole])

    def test_a_short_name_drops_the_suffix_of_a_local_function(self):
        name = "_ZL6helperPiS_S_S_.__uniq." + "7" * 39
        self.write("local.opt.yaml", remark("a.c", 1, name))
        self.optmill("analyze", "local.opt.yaml", "-o", "local")
        self.browser.load(self.dir / "local/index.html")
        self.assertIn("helper(…)", self.texts("#overview .name > a"))
        self.go(f"#/function?name={name}")
        self.assertEqual(self.texts("h1")[0].strip(), "helper(…)")

    def test_every_link_of_the_overview_and_every_table_leads_somewhere(self):
        def links(selector):
            return self.browser.run("""return [...document.querySelectorAll(arguments[0])]
                                       .map(link => link.getAttribute("href"))""", selector)

        self.open("#/tables")
        # One of each kind.
        targets = {re.sub(r"(value|path|function\?name)=.*", "", link): link
                   for link in reversed(links("main a[href^='#/']"))}
        self.assertGreater(len(targets), 15)
        for fragment in targets.values():
            with self.subTest(fragment):
                self.go(fragment)
                self.assertEqual(self.texts(".empty, .banner.bad"), [])
                self.assertTrue(self.texts("tbody tr, .findings li, .line"))

    def test_tables_sort_and_filter(self):
        self.open("#/functions")
        self.click("[data-control=sort-remarks]")
        counts = [int(text.replace(",", "")) for text in self.texts("td:nth-child(5)")]
        self.assertEqual(counts, sorted(counts, reverse=True))
        self.go(route("functions", q="weigh("))
        self.assertEqual(self.texts("td .name"), ["weigh(int)"])
        self.go(route("functions", q=TOTAL))
        self.assertEqual(len(self.texts("td .name")), 1)

    def test_a_web_server_serves_it_and_a_strict_one_the_overview(self):
        class Handler(http.server.SimpleHTTPRequestHandler):
            def end_headers(self):
                if self.path.endswith("?strict"):  # Jenkins's policy
                    self.send_header("Content-Security-Policy",
                                     "sandbox allow-same-origin; default-src 'none'; "
                                     "img-src 'self'; style-src 'self'")
                super().end_headers()

            def log_message(self, *_):
                pass

        server = http.server.ThreadingHTTPServer(
            ("127.0.0.1", 0), functools.partial(Handler, directory=self.home))
        threading.Thread(target=server.serve_forever).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        root = f"http://127.0.0.1:{server.server_port}/out/"
        self.browser.load(root, route("source", path="main.cc"))
        self.browser.settle()
        self.assertEqual(self.texts(".row code"), PROGRAM.splitlines())
        self.assertEqual([fault for fault in self.browser.faults() if not fault.startswith(root)],
                         [])
        self.browser.load(root + "?strict")
        self.assertTrue(self.texts("#no-script") and self.texts(".finding h3"))
        self.assertEqual(self.browser.find(".lead").value_of_css_property("display"), "grid")
        self.browser.faults()  # the blocked script


MARKUP = """</script><img src=x onerror="alert(1)">'"&amp;\\`${x}` <!-- é\u2028"""
ODD_PATH = """<b>'"&lt; #?%41+é.c"""


class AwkwardText(SiteCase):
    def test_markup_stays_text_everywhere(self):
        self.publish({ODD_PATH: f"int a; // {MARKUP}\n{MARKUP}\n", "a.opt.yaml": remark(
            ODD_PATH, 2, MARKUP, ("Callee", MARKUP + "2"), MARKUP,
            ("ClobberedBy", MARKUP, ODD_PATH, 1), hotness=5) + remark(
            f"<i>{MARKUP}", 1, "g", topic=f"{MARKUP}/<i>", hotness=1)})
        self.open()
        self.click("#hottest .place a")
        self.assertEqual(self.browser.run(
            "return [...document.querySelectorAll('.row code')].map(node => node.textContent)"),
            [f"int a; // {MARKUP}", MARKUP])
        self.go("#")
        self.click("#hottest .where .name a")
        self.assertEqual(self.browser.find("h1 code").get_property("textContent"), MARKUP)
        for fragment in ["#", "#/remarks", "#/functions", "#/files", "#/table?name=findings",
                         route("source", path=ODD_PATH), route("search", q="</script><img"),
                         route("function", name=MARKUP), route("source", path=MARKUP)]:
            with self.subTest(fragment):
                self.go(fragment)
                self.assertIn("</script><", self.texts("main")[0])
                self.assertEqual(self.browser.run(
                    "return document.querySelectorAll('img, body script').length"), 0)

    def test_a_newer_report_replaces_the_one_that_is_open(self):
        self.publish({"a.opt.yaml": remark("a.c", 1, "before")})
        self.open("#/remarks")
        self.publish({"a.opt.yaml": remark("a.c", 1, "after")})
        self.browser.run("location.hash = '#/functions'")
        self.browser.driver.implicitly_wait(20)
        self.addCleanup(self.browser.driver.implicitly_wait, 0)
        self.browser.find("body[data-shown='#/functions']")
        self.assertEqual(self.texts("td .name"), ["after"])

    def test_a_lost_part_is_named(self):
        self.publish({"a.opt.yaml": remark("a.c", 1)})
        (self.home / "out/site/data/rows-0.js").unlink()
        self.open("#/remarks")
        self.assertIn("site/data/rows-0.js", self.texts(".banner.bad")[0])
        self.browser.faults()


class Lines(SiteCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        long = [f"int v{line};" for line in range(1, 5001)]
        long[2949], long[3049] = "/* a comment across blocks", "*/"
        cls.publish({
            "long.c": "\n".join(long),
            "saved.c": "\ufeffint a;\r\nint caf\udce9;\rchar *é = b;\r\n",
            "a.opt.yaml": "".join([
                remark("long.c", 10, "f", "cold", hotness=1),
                remark("long.c", 3010, "f", "load of ", ("Callee", "g", "long.c", 4500),
                       " clobbered by ", ("ClobberedBy", "store", "./long.c", 20), hotness=900),
                remark("x/../long.c", 4000, "f", "warm", hotness=450),
                remark("long.c", 4000, "f", "went well", kind="Passed", topic="licm/Hoisted"),
                remark("long.c", 0, "f", "on line zero", ("Callee", "h", "long.c", 0)),
                remark("long.c", 9999, "f", "past the end"),
                remark(None, 0, "f", "nowhere at all"),
                remark("saved.c", 3, "s", "third", column=12),
                remark("gone.c", 70, "s", "without source")])})

    def test_opens_at_the_hottest_line_and_steps_on(self):
        self.open(route("source", path="long.c"))
        self.assertEqual(self.texts(".current .heat"), ["100%"])
        self.assertTrue(self.in_view("[data-line='3010']"))
        self.assertEqual(self.texts(".current .t-comment"), ["int v3010;"])
        self.browser.press("j")
        self.wait_for(".current[data-line='4000']")
        self.assertTrue(self.in_view(".current"))
        self.assertEqual(self.texts(".current .heat"), ["50%"])
        self.assertNotIn("went well", self.texts(".current")[0])
        self.click(".current .hidden")
        self.wait_for(".current .remark.passed")

    def test_links_lead_to_callees_and_clobbering_lines(self):
        self.open(route("source", path="long.c"))
        for selector, line in [(".name a", 4500), ("a:has(small)", 20)]:
            self.click(f"[data-line='3010'] .message {selector}")
            self.assertEqual(self.texts(".current code"), [f"int v{line};"])
            self.assertTrue(self.in_view(".current"))
            self.back()
            self.assertTrue(self.in_view("[data-line='3010']"))

    def test_remarks_without_a_line_are_reachable(self):
        self.open(route("source", path="long.c"))
        self.wait_for(".lineless .remark", 2)
        self.assertRegex(self.texts(".lineless")[0], "(?s)on line zero.*past the end.*line 9999")
        self.assertEqual(self.texts(".lineless .message a"), [])
        self.go("#/remarks")
        self.assertEqual(self.texts("a[href*='line=9999'], a[href*='line=0']"), [])
        self.click("[data-control=lineless]")
        self.assertEqual(self.texts(".remark .message"), ["on line zeroh", "nowhere at all"])

    def test_lines_and_columns_are_counted_as_compilers_do(self):
        self.open(route("source", path="saved.c"))
        self.assertEqual(self.texts(".row code"), ["int a;", "int caf\ufffd;", "char *é = b;"])
        self.assertEqual(self.texts("[data-line='3'] u"), ["b"])

    def test_remarks_outlive_their_source(self):
        self.open(route("source", path="gone.c"))
        self.assertIn("--source-dir", self.texts(".banner")[0])
        self.assertIn("without source", self.texts("[data-line='70']")[0])


class Noise(SiteCase):
    def test_bookkeeping_and_misses_made_good_are_hidden_and_counted(self):
        call = ("Callee", "g", "a.c", 1), " into ", ("Caller", "f", "a.c", 3)
        self.publish({"a.opt.yaml": "".join([
            remark("a.c", 4, "f", *call, topic="inline/TooCostly"),
            remark("a.c", 4, "f", *call, topic="inline/Inlined", kind="Passed"),
            remark("a.c", 5, "f", *call, topic="inline/TooCostly"),
            remark("a.c", 3, "f", ("NumInstructions", "9"), kind="Analysis", column=0,
                   topic="asm-printer/InstructionCount")])})
        self.open("#/remarks")
        self.assertEqual(self.texts(".remark .place"), ["a.c:5:1"])
        self.assertIn("3 hidden", self.texts(".summary")[0])
        self.click("[data-control=superseded]")
        self.assertEqual(self.texts(".remark:has(.tag) .place"), ["a.c:4:1"])

    def test_a_function_whose_file_the_filters_leave_out_is_not_given_another(self):
        self.write("r.opt.yaml", remark("a.h", 1, "f") + remark(
            "b.c", 3, "f", kind="Analysis", topic="prologepilog/StackSize", column=0))
        self.analyze("r.opt.yaml", "--pass", "inline")
        self.browser.load(self.dir / "out/index.html", "#/functions")
        self.browser.settle()
        self.assertEqual((self.texts("td .name"), self.texts("td .place")), (["f"], []))


class OtherInputs(SiteCase):
    def test_a_sample_profile_fills_the_gutter_and_a_flame_graph_that_zooms(self):
        (self.home / "a.c").write_text("int leaf(int);\nint work(int n)\n{\n    n = leaf(n);\n"
                                       "    return leaf(n + 1) * 3;\n}\n")
        tool("clang-22", "-O2", "-g", "-c", "-fsave-optimization-record", "a.c", cwd=self.home)
        self.publish({"a.prof": "work:9600:1\n 2: 600\n 3: 6000\n 3: inner:3000\n  1: 3000\n"
                                "other:2400:1\n 1: 2400\n"}, "a.prof")
        self.open(route("source", path="a.c"))
        self.assertEqual(self.texts(".current .line-number"), ["5"])
        self.assertEqual(self.texts("[data-line='4'] .heat")[0], "600")
        self.assertEqual(self.texts("[data-line='5'] .remark .hot")[0].strip(), "~100.00%")

        def widths():
            return self.browser.run("""return Object.fromEntries([...document.querySelectorAll(
                ".frames a")].map(frame => [frame.text, frame.style.width]))""")

        self.go(route("table", name="flame_line"))
        self.assertEqual(widths(), {"work": "80%", "inner": "25%", "other": "20%"})
        self.click(".frames a")
        self.assertEqual(widths(), {"work": "100%", "inner": "31.25%"})


@needs_shared
class SharedCases(SiteCase):
    def test_every_remark_is_on_its_files_page(self):
        for case, files in [("line-zero", {"a.c": 3}), ("page-names", {"a/b.c": 1, "a_b.c": 1}),
                            ("windows-paths", {"C:\\proj\\new\\a.c": 1, "..\\inc/b.h": 1}),
                            ("markup-in-text", {"a.c": 1}), ("comma-in-file", {"a,b.c": 1})]:
            with self.subTest(case):
                shutil.rmtree(self.home / "case", ignore_errors=True)
                shutil.copytree(SHARED / "cases/remarks" / case, self.home / "case")
                self.publish({})
                for path, count in files.items():
                    self.open(route("source", path=path, show="all"))
                    self.wait_for(".notes .remark", count)
                    self.assertEqual(self.shown(), count)
