"""Which files of different machines are one file, and which only look alike."""
import os
import shutil

from farm_support import FarmCase, Host, needs_namespaces
from remark_support import remark
from support import tool


def rewrite(path, old, new):
    """Other content, at the same size and modification time."""
    before, content = path.stat(), path.read_bytes()
    start, found, end = content.rpartition(old)
    assert found and len(old) == len(new)
    path.write_bytes(start + new + end)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


class Offers(FarmCase):
    def setUp(self):
        super().setUp()
        for folder in "build", "build/sub", "other":
            self.small_build(2, folder=folder)
            self.write(f"{folder}/run.prof", f"main:{len(folder)}:1\n 1: {len(folder)}\n")

    def offer(self, *folders, own=()):
        coordinator = self.coordinator(*own, "--min-workers", len(folders))
        workers = [self.worker("--offer", folder, "--name", f"host{number}")
                   for number, folder in enumerate(folders)]
        said = coordinator.finish()
        for worker in workers:
            worker.finish()
        return said

    def test_a_shared_folder_counts_once_however_it_is_reached(self):
        (self.dir / "mount").symlink_to("build")
        self.run_locally("build", "other")
        for own, folders, repeats in [([], ["build", "build", "other"], 6),
                                      ([], ["build", "mount", "other"], 6),
                                      ([], ["build", "build/sub", "other"], 3),
                                      (["build"], ["."], 6)]:
            with self.subTest(own=own, folders=folders):
                if own:
                    self.run_locally("build", ".")
                self.assertIn(f"{repeats} of its files are in the run already",
                              self.offer(*folders, own=own))
                self.assert_same_as_local()

    def test_copies_count_as_in_a_local_run_but_are_pointed_out(self):
        shutil.copytree(self.dir / "build", self.dir / "copy")
        self.run_locally("build", "copy")
        self.assertRegex(self.offer("build", "copy"), "warning: .*/copy on host1: 6 of its files")
        self.assert_same_as_local()

    @needs_namespaces
    def test_other_files_at_one_path_on_two_hosts_all_count(self):
        coordinator = self.coordinator("--min-workers", 2)
        for name in "one", "two":
            self.write(f"{name}.txt", remark(function=name))
            host = Host(self.addCleanup, name)
            host.run(f"cd {self.dir} && mount -t tmpfs none build\n"
                     f"cp {name}.txt build/a.opt.yaml && touch -d @1 build/a.opt.yaml")
            self.worker("--offer", "build",
                        inside=[word for word in host.inside(self.dir) if word != "-n"])
        self.assertNotIn("of its files", coordinator.finish())
        self.assertEqual(sorted(row["function"] for row in self.query("out")), ["one", "two"])


@needs_namespaces
class Roots(FarmCase):
    def copy_to_another_host(self):
        """There, "copy" stands where the coordinator has "build"."""
        shutil.copytree(self.dir / "build", self.dir / "copy")
        host = Host(self.addCleanup, "far")
        host.run(f"mount --bind {self.dir}/copy {self.dir}/build")
        self.inside = [word for word in host.inside(self.dir) if word != "-n"]

    def fetched(self, *options):
        """How many bytes a run sends, whose report must be that of a local one."""
        self.worker("--root", self.dir, inside=self.inside)
        self.coordinator("build", *options).finish()
        self.assert_same_as_local()
        return self.total("fetched_bytes")

    def test_a_copy_is_read_only_while_its_content_is_the_same(self):
        self.small_build(2)
        self.run_locally("build")
        self.copy_to_another_host()
        self.assertEqual(self.fetched("--cache", "cache"), 0)
        rewrite(self.dir / "copy/unit1.opt.yaml", b"f1_33", b"WRONG")
        self.assertGreater(self.fetched(), 0)
        self.assertGreater(self.fetched("--cache", "cache"), 0)
        self.assertEqual(self.summary()["cache"], {"hits": 2, "misses": 0})

    def test_a_part_is_checked_to_the_end_of_its_last_remark(self):
        half = remark(text="x" * 2000) * 8000
        self.write("build/big.opt.yaml", half + remark(text="y" * 300000 + "END", line=2) + half)
        self.run_locally("build")
        self.copy_to_another_host()
        self.assertEqual((self.fetched(), self.summary()["tasks"]), (0, 2))
        rewrite(self.dir / "copy/big.opt.yaml", b"END", b"BAD")
        self.assertGreater(self.fetched(), 0)

    def test_a_companion_is_checked_too(self):
        self.write("build/a.c", "int twice(int x) { return 2 * x; }\n")
        tool("clang-22", "-O2", "-g", "-gsplit-dwarf", "-c", "a.c", cwd=self.dir / "build")
        self.run_locally("build")
        self.copy_to_another_host()
        self.assertEqual(self.fetched(), 0)
        rewrite(self.dir / "copy/a.dwo", b"\x7fELF", b"junk")
        for _ in "miss", "hit":
            self.assertGreater(self.fetched("--cache", "cache"), 0)
