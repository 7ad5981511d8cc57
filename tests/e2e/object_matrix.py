"""The object files of make-objects, built once and kept beside the program under test."""
import fcntl
import json
import shutil

from support import BUILD, ROOT, Case, tool

MATRIX = BUILD / "object-matrix"


def build_matrix():
    script = ROOT / "tests/e2e/make-objects"
    done = MATRIX / ".done"
    with open(BUILD / "object-matrix.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not done.exists() or done.read_bytes() != script.read_bytes():
            shutil.rmtree(MATRIX, ignore_errors=True)
            tool(script, MATRIX)
            done.write_bytes(script.read_bytes())


def matrix_files(*patterns):
    """Paths from the matrix's folder, where split DWARF must be read."""
    return sorted(str(path.relative_to(MATRIX)) for pattern in patterns
                  for path in MATRIX.glob(pattern))


class MatrixCase(Case):
    @classmethod
    def setUpClass(cls):
        build_matrix()

    def locstats(self, *arguments, **options):
        """What `locstats --json` prints, with its messages as "stderr"."""
        done = self.optmill("locstats", "--json", *arguments, **options)
        return {**json.loads(done.stdout), "stderr": done.stderr}

    def copy(self, name, to=None):
        return self.write(to or name.split("/")[-1], (MATRIX / name).read_bytes())

    def compile(self, *flags, compiler="clang-22"):
        tool(compiler, "-O2", "-g", "-w", "-fno-exceptions", *flags, cwd=self.dir)
