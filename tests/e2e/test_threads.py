"""Every command that uses threads, on enough data to share out. `make tsan` runs this file."""
import json
import os
import shutil
from unittest import mock

import mixed_build
from farm_support import FarmCase
from support import DATA, report_files, scratch_folder


def remarks(file, kind):
    return "".join(
        f"--- !{kind if line % 7 else 'Missed'}\nPass: inline\nName: TooCostly\n"
        f"DebugLoc: {{ File: f{line % 90}.c, Line: {line + file}, Column: 1 }}\n"
        f"Function: _Z5f{line % 900:04}v\nArgs:\n  - Callee: _Z5g{line:04}v\n...\n"
        for line in range(4000))


class Threads(FarmCase):
    @classmethod
    def setUpClass(cls):
        cls.made = scratch_folder(cls.addClassCleanup)
        for name, kind in ("old", "Passed"), ("new", "Missed"):
            mixed_build.make(cls.made / name)
            shutil.copytree(DATA / "profiles/line", cls.made / name / "profiles")
            shutil.copy(DATA / "probes/clang19.o", cls.made / name)
            for file in range(6):
                (cls.made / name / f"{file}.opt.yaml").write_text(remarks(file, kind))

    def same_for_any_jobs(self, *command):
        results = []
        for jobs in 1, 4:
            folder = self.dir / str(jobs)
            folder.mkdir(exist_ok=True)
            printed = self.optmill(*command, "-j", jobs, cwd=folder).stdout
            results.append((printed, report_files(folder / "out")))
        self.assertTrue(results[0][0])
        self.assertTrue(results[0] == results[1], command)

    def test_reports(self):
        self.same_for_any_jobs("analyze", self.made / "new", "-o", "out", "--baseline",
                               self.made / "old", "--format=html,json,text,sarif,markdown")
        self.same_for_any_jobs("query", "out", "--format=csv")

    def test_a_build_that_is_split(self):
        with mock.patch.dict(os.environ, OPTMILL_GRAIN="256"):
            self.same_for_any_jobs("analyze", self.made / "new", "-o", "out", "--memory=256M")
        streams = (self.dir / "1/out/run").glob("worker-*.jsonl")
        self.assertIn('"kind":"slices"', "".join(path.read_text() for path in streams))

    def test_a_snapshot_of_several_segments_is_written_beside_the_report(self):
        for file in range(18):
            self.write(f"build/{file}.opt.yaml", remarks(file, "Missed"))
        self.same_for_any_jobs("analyze", self.dir / "build", "-o", "out")
        self.run_locally("4/out/results.optmill")
        self.assert_same_as_local("4/out")
        report = json.loads((self.dir / "local/report.json").read_text())
        self.assertEqual(report["remarks"]["unique"], 18 * 4000)

    def test_remote_workers_and_the_cache(self):
        self.run_locally(self.made / "new")
        redis = self.redis()
        for cached in False, True:
            worker = self.worker("-j2", "--cache", redis.url)
            self.coordinator(self.made / "new").finish()
            worker.finish()
            self.assert_same_as_local()
            self.assertEqual(self.summary()["cache"]["hits"] > 0, cached)

    def test_comparisons(self):
        self.same_for_any_jobs("diff", self.made / "old", self.made / "new", "-o", "out")

    def test_profiles(self):
        self.same_for_any_jobs("profdata", "merge", "--sample", "--text", DATA / "profiles/cs")
        self.same_for_any_jobs("profdata", "merge", "--text", *self.made.glob("*/*.profraw"))
