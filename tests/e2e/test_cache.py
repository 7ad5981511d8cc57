"""The cache, in a folder and in a real Redis: it saves reading, and never changes a report."""
import os
import shutil
import signal
import time

from farm_support import FarmCase, free_port
from object_matrix import MATRIX, build_matrix
from support import DATA, OPTMILL, tool

JSON = ("--format", "json")


class CacheCase(FarmCase):
    def cached(self, cache, *arguments, warning=None, path="build", **options):
        """Run with the cache, compare with the local run, and return the inputs that missed."""
        said = self.optmill("analyze", path, "-j2", "-o", self.dir / "out", *JSON, "--cache", cache,
                            *arguments, **options).stderr
        self.assertEqual(said.count("warning: cache"), bool(warning), said)
        self.assertIn(warning or "", said)
        self.assertNotIn("sesame", said + (self.dir / "out/run/summary.json").read_text())
        self.assert_same_as_local()
        return self.total("input_misses")

    def prepare(self, count=6):
        self.small_build(count)
        self.run_locally("build", *JSON)


class Keys(CacheCase):
    def test_every_kind_of_input_hits_in_either_cache(self):
        self.mixed_build()
        for name in "plain", "two-in-one":
            shutil.copy(DATA / f"profiles/cases/{name}.profraw", self.dir / "build")
        self.run_locally("build", *JSON)
        for cache in "cache", self.redis().url + "/3":
            self.assertGreater(self.cached(cache), 40)
            self.assertEqual(self.summary()["cache"]["hits"], 0)
            self.assertEqual(self.cached(cache, "-j3"), 0)
            self.assertEqual(self.summary()["cache"],
                             {"hits": self.summary()["tasks"], "misses": 0})

    def test_checkouts_share_entries(self):
        self.prepare()
        self.cached("cache")
        shutil.move(self.dir / "build", self.dir / "elsewhere")
        self.run_locally("elsewhere", *JSON)
        self.assertEqual(self.cached("cache", path="elsewhere"), 0)

    def test_the_index_spares_reading_and_notices_a_rewrite_with_the_same_times(self):
        self.prepare()
        self.assertEqual(self.cached("cache"), 6)
        path = self.dir / "build/unit2.opt.yaml"
        before = path.stat()
        for wait, name in (0, "TooCostlz"), (3.1, "TooCostlx"):
            time.sleep(wait)
            self.cached("cache")
            path.write_text(path.read_text().replace("TooCostly", name, 1))
            os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
            self.run_locally("build", *JSON)
            self.assertEqual(self.cached("cache"), 1)
            self.assertEqual(self.summary()["cache"], {"hits": 5, "misses": 1})

        # Only the coordinator's look at each file's head is left.
        trace = tool("strace", "-fy", "-e", "trace=pread64", "-o", "/dev/stdout", OPTMILL, "query",
                     "build/unit1.opt.yaml", "--cache", "cache", cwd=self.dir,
                     env={**os.environ, "ASAN_OPTIONS": "detect_leaks=0"})
        sizes = [int(line.split()[-1]) for line in trace.splitlines()
                 if "pread64(" in line and "unit1.opt.yaml>" in line]
        self.assertTrue(0 < sum(sizes) < 2000, sizes)

    def test_options_and_companion_files_count(self):
        build_matrix()
        for name in "packed5-program", "packed5-program.dwp":
            self.write(f"build/{name}", (MATRIX / "split" / name).read_bytes())
        package = self.dir / "build/packed5-program.dwp"
        stale = MATRIX / "split/packed4-program.dwp"
        seen = set()
        for change, flags in [(None, []), (None, ["--llvm-compatible"]), (package.unlink, []),
                              (lambda: shutil.copy(stale, package), [])]:
            if change:
                change()
            self.run_locally("build", *JSON, *flags)
            self.assertEqual([self.cached("cache", *flags) for _ in range(2)], [1, 0])
            seen.add((self.dir / "out/report.json").read_bytes())
        self.assertGreater(len(seen), 1)


class Folder(CacheCase):
    def entries(self):
        return sorted((self.dir / "cache").glob("??/" + "?" * 32))

    def test_damaged_and_swapped_entries_are_misses(self):
        self.prepare()
        self.cached("cache")
        contents = [path.read_bytes() for path in self.entries()]
        for spoil in (lambda i: contents[i][:-9] + b"?" + contents[i][-8:], lambda i: b"",
                      lambda i: contents[i - 1]):
            for i, path in enumerate(self.entries()[:len(contents)]):
                path.write_bytes(spoil(i))
            self.assertGreater(self.cached("cache", warning="an entry is damaged"), 0)
        self.assertEqual(self.cached("cache"), 0)

    def test_concurrent_runs_keep_to_the_cap_and_leave_other_files(self):
        self.prepare(30)
        mine = self.write("cache/ab/notes.txt", "mine")
        expired = self.write("cache/ab/" + "ab" * 16, "")
        for path in mine, expired:
            os.utime(path, (1, 1))
        runs = [self.start(OPTMILL, "analyze", "build", "-j2", *JSON, "-o", f"out{i}", "--cache",
                           "cache", "--cache-size", "40K") for i in range(3)]
        for i, run in enumerate(runs):
            self.assertNotIn("warning", run.finish())
            self.assert_same_as_local(f"out{i}")
        self.assertTrue(0 < len(self.entries()) <= 10)
        self.assertEqual((mine.exists(), expired.exists()), (True, False))

    def test_an_unusable_folder_is_a_warning(self):
        self.prepare()
        self.write("file", "")
        self.assertEqual(self.cached("file/cache", warning="Not a directory"), 6)

    def test_a_wrong_address_is_refused_without_being_shown(self):
        for address in ("redis://:sesame@host:port", "rediss://:sesame@host", "http://:sesame@host",
                        "redis://:sesame@", "redis:/:sesame@host",
                        "redis://:sesame@host/zero"):
            said = self.optmill("analyze", ".", "--cache", address, status=2).stderr
            self.assertTrue("--cache" in said and "sesame" not in said, said)


class Redis(CacheCase):
    def ask(self, server, *command):
        return tool("redis-cli", "-p", server.port, *command).split()

    def test_passwords_users_and_sockets(self):
        self.prepare()
        path = self.dir / "redis.sock"
        host = "127.0.0.1:%d" % self.redis("--requirepass", "sesame@/", "--unixsocket", path,
                                           "--user", "night", "on", ">sesame", "~optmill:*",
                                           "+getrange", "+expire", "+set").port
        secret = {"env": {**os.environ, "OPTMILL_REDIS_PASSWORD": "sesame@/"}}
        self.assertEqual(self.cached(f"redis://night:sesame@{host}"), 6)
        self.assertEqual(self.cached(f"redis://:sesame%40%2F@{host}/0"), 0)
        self.assertEqual(self.cached(f"redis://{host}", **secret), 0)
        self.assertEqual(self.cached("redis.sock", **secret), 0)
        self.assertEqual(self.cached(f"unix://{path}?db=2", **secret), 6)
        self.assertEqual(self.cached(f"redis://night:sesame2@{host}", warning="WRONGPASS"), 6)
        self.assertEqual(self.cached(f"redis://{host}", warning="NOAUTH"), 6)

    def test_down_hung_and_full(self):
        self.prepare()
        self.assertEqual(self.cached(f"redis://127.0.0.1:{free_port()}", warning="refused"), 6)
        full = self.redis("--maxmemory", "1", "--maxmemory-policy", "noeviction")
        self.assertEqual(self.cached(full.url, warning="OOM"), 6)
        full.process.send_signal(signal.SIGSTOP)
        self.assertEqual(self.cached(full.url, warning="no answer in time"), 6)

    def test_expiry_eviction_and_rubbish(self):
        self.prepare()
        server = self.redis()
        self.assertEqual(self.ask(server, "config", "get", "maxmemory-policy")[1], "allkeys-lru")
        self.cached(server.url)
        keys = self.ask(server, "keys", "*")
        self.assertTrue(0 < int(self.ask(server, "ttl", keys[0])[0]) <= 14 * 86400)

        def on_every_key(script):
            self.ask(server, "eval", "for _, key in ipairs(redis.call('keys', '*')) do "
                     f"{script} end", 0)

        on_every_key("redis.call('set', key, 'rubbish')")
        self.assertEqual(self.cached(server.url, warning="an entry is damaged"), 6)
        on_every_key("redis.call('del', key) redis.call('lpush', key, 'x')")
        self.assertEqual(self.cached(server.url, warning="WRONGTYPE"), 6)
        self.assertEqual(self.cached(server.url), 0)

        self.ask(server, "config", "set", "maxmemory", "1")
        self.assertEqual(self.cached(server.url, warning="OOM"), 6)
        self.assertNotEqual(self.ask(server, "info", "stats").count("evicted_keys:0"), 1)

    def test_remote_workers_use_the_coordinators_redis(self):
        self.prepare()
        self.optmill("keygen", "keys")
        url = "redis://:sesame@127.0.0.1:%d" % self.redis("--requirepass", "sesame").port
        self.cached(url)
        self.worker("--key", "keys/worker.key")
        self.coordinator("build", *JSON, "--key", "keys/coordinator.key", "--cache", url).finish()
        self.assert_same_as_local()
        self.assertEqual(self.summary()["cache"], {"hits": 6, "misses": 0})
