"""The project of docs/nightly.md with a second file, and nights of it as nightly.sh runs them."""
import json
import os
import shutil
import subprocess

from support import OPTMILL, ROOT, Case, tool

MIX = """\
static int clamp(int x) { return x < 0 ? 0 : x > 255 ? 255 : x; }

void mix(int *restrict out, const int *a, const int *b, int n)
{
    for (int i = 0; i < n; i++)
        out[i] = clamp(a[i] + b[i]);
}
"""
SUM = """\
static int square(int x) { return x * x; }

int sum(const int *a, int n)
{
    int total = 0;
    for (int i = 0; i < n; i++)
        total += square(a[i]);
    return total;
}
"""
WHOLE = {"mix.c": MIX, "sum.c": SUM}


def noinline(text):
    return text.replace("static int", "__attribute__((noinline)) static int")


class NightsCase(Case):
    def setUp(self):
        super().setUp()
        self.count = 0

    def git(self, *arguments):
        return tool("git", "-c", "user.name=a", "-c", "user.email=a@example.com", *arguments,
                    cwd=self.dir).strip()

    def commit(self, sources, subject):
        self.lay_out(sources)
        self.git("add", "-A", "src")
        self.git("commit", "-q", "--allow-empty", "-m", subject)
        return {"id": self.git("rev-parse", "HEAD"), "subject": subject}

    def lay_out(self, sources):
        shutil.rmtree(self.dir / "src", ignore_errors=True)
        for name, text in sources.items():
            self.write(f"src/{name}", text)

    def compile(self, name, *flags, compiler="clang-22"):
        tool(compiler, "-O2", "-g", "-fsave-optimization-record", *flags, "-c", f"src/{name}",
             "-o", f"build/{name[:-2]}.o", cwd=self.dir)

    def build(self, sources, *flags, skip=(), **options):
        self.lay_out(sources)
        shutil.rmtree(self.dir / "build", ignore_errors=True)
        (self.dir / "build").mkdir()
        for name in sources:
            if name not in skip and name.endswith(".c"):
                self.compile(name, *flags, **options)

    def snapshot(self, number):
        return f"store/nights/{number:02}.optmill"

    def tonight(self, status=0):
        """Run nightly.sh on build/, and return diff.json."""
        self.count += 1
        environment = {**os.environ, "PATH": f"{OPTMILL.parent}:{os.environ['PATH']}",
                       "NIGHT": f"{self.count:02}"}
        self.printed = subprocess.run(
            [ROOT / "deploy/ci/nightly.sh", "build", "store", "--config",
             ROOT / "deploy/ci/optmill.yaml"], cwd=self.dir, env=environment, text=True,
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=300)
        self.assertEqual(self.printed.returncode, status, self.printed.stdout)
        return self.read("store/report/diff.json")

    def night(self, sources, status=0, skip=()):
        self.build(sources, skip=skip)
        return self.tonight(status)

    def read(self, name):
        return json.loads((self.dir / name).read_text())

    def losses(self):
        """Title: first night, and why it is closed."""
        return {loss["title"]: (loss["first_night"], loss["closed_because"])
                for loss in self.read("store/history/history.json")["losses"]}


def statuses(report):
    return {rule["rule"].split("=")[0]: rule["status"] for rule in report["rules"]}
