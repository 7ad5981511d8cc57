"""What the end-to-end tests share: the program under test, scratch folders, shared data."""
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("OPTMILL_BUILD", "build")
RELEASE = BUILD / "optmill"  # for tests that cap memory, which ASan cannot run under
OPTMILL = Path(os.environ.get("OPTMILL", BUILD / "asan/optmill")).resolve()
DATA = ROOT / "tests/data"
SHARED = Path(os.environ.get("OPTMILL_SHARED", ROOT.parent / "shared"))

needs_shared = unittest.skipUnless(SHARED.is_dir(), "the shared reference folder is absent")

# A hit in a compiler cache leaves no remarks.
os.environ["CCACHE_DISABLE"] = "1"

# A sanitizer's report must not pass for one of optmill's own exit statuses.
# The freed memory that ASan holds back would by itself pass the least --memory.
os.environ["ASAN_OPTIONS"] = "exitcode=99:quarantine_size_mb=96"
os.environ["UBSAN_OPTIONS"] = "exitcode=99:print_stacktrace=1"


def tool(*command, **options):
    """Run another program, which must succeed, and return its output."""
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True,
                          errors="replace", timeout=300, **options)
    assert done.returncode == 0, f"{command}: status {done.returncode}\n{done.stderr}"
    return done.stdout


def report_files(folder):
    """The content of every file that must not depend on how a run went."""
    return {str(path.relative_to(folder)): path.read_bytes() for path in Path(folder).rglob("*")
            if path.is_file() and path.relative_to(folder).parts[0] != "run"}


def scratch_folder(add_cleanup):
    folder = Path(tempfile.mkdtemp(prefix="optmill-test-"))
    add_cleanup(shutil.rmtree, folder, ignore_errors=True)
    return folder


class Case(unittest.TestCase):
    """A test with a scratch folder, `self.dir`, which is optmill's working directory."""

    def setUp(self):
        self.dir = scratch_folder(self.addCleanup)

    def write(self, name, content):
        path = self.dir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def optmill(self, *arguments, status=0, program=OPTMILL, **options):
        """Run optmill and check its exit status, of which None allows 0 and 3, and its UTF-8."""
        options = {"cwd": self.dir, "encoding": "utf-8", "timeout": 300, **options}
        done = subprocess.run([program, *map(str, arguments)], capture_output=True, **options)
        self.assertNotRegex(str(done.stderr), "Sanitizer|runtime error")
        allowed = (0, 3) if status is None else status if isinstance(status, tuple) else (status,)
        self.assertIn(done.returncode, allowed, done.stderr)
        return done

    def analyze(self, *arguments, out="out", **options):
        """Run `analyze` into `out` and return report.json."""
        self.optmill("analyze", *arguments, "-o", self.dir / out, **options)
        return json.loads((self.dir / out / "report.json").read_text())

    def query(self, *arguments, **options):
        """Run `query` and return its rows."""
        output = self.optmill("query", *arguments, "--format", "jsonl", **options).stdout
        return [json.loads(line) for line in output.split("\n") if line]
