"""Keys, and peers that break the rules of docs/protocol.md. All of them talk to our own servers."""
import re
import socket
import subprocess

import msgpack
import zmq

from farm_support import PATIENCE, FarmCase
from support import ROOT

TYPES = re.findall(r"^\| \d+ \| `([A-Z]+)`", (ROOT / "docs/protocol.md").read_text(), re.M)


def zstd(data, *flags):
    return subprocess.run(["zstd", "-c", *flags], input=data, capture_output=True,
                          check=True).stdout


class Peer:
    """A worker written from the protocol's description."""

    def __init__(self, case):
        self.socket = zmq.Context.instance().socket(zmq.DEALER)
        self.socket.rcvtimeo = PATIENCE * 1000
        case.addCleanup(self.socket.close, 0)
        self.socket.connect(case.endpoint)
        self.run = self.attempt = 0

    def send(self, kind, *fields, version=1):
        head = [version, TYPES.index(kind), self.run, self.attempt]
        self.socket.send(msgpack.packb([*head, fields]))

    def expect(self, kind):
        while True:
            _, code, self.run, attempt, fields = msgpack.unpackb(self.socket.recv())
            if TYPES[code] != "HEARTBEAT":
                assert TYPES[code] == kind, (TYPES[code], fields)
                self.attempt = attempt
                return fields

    def refusal(self):
        return self.expect("REFUSAL")[0].decode()

    def done(self, result):
        self.send("DONE", zstd(result), 0, 0, len(result), *[0] * 10)


class Protocol(FarmCase):
    def start_run(self, *arguments):
        self.small_build()
        self.run_locally("build", "--format", "json")
        self.running = self.coordinator("build", "--format", "json", *arguments)

    def finish_run(self, *arguments):
        self.worker(*arguments)
        said = self.running.finish()
        self.assert_same_as_local()
        return said

    def joined(self, offer=b""):
        stranger, peer = Peer(self), Peer(self)
        stranger.send("HELLO", b"0.9", b"old", b"")
        refusal = stranger.refusal()
        self.assertIn("the worker is optmill 0.9, and the coordinator is optmill 1.", refusal)
        peer.send("HELLO", refusal.split()[-1].encode(), b"../odd name", offer)
        peer.terms = peer.expect("WELCOME")
        return peer

    def test_a_bad_message_costs_only_its_sender(self):
        self.start_run()
        frames = [b"", b"\xff" * 99, b"\xdd\x10\x00\x00\x00", b"\x91" * 100 + b"\x00",
                  msgpack.packb([1, 99, 0, 0, []]), msgpack.packb([1, 0, 0, 0, [1, 2, 3]]),
                  msgpack.packb([1, 0, 0, 0, [b"", b"a\0b", b""]]),
                  msgpack.packb([1, 13, 0, 0, []]) + b"\x00"]
        for frame in frames:
            peer = Peer(self)
            peer.socket.send(frame)
            self.assertTrue(peer.refusal())
        peer.socket.send_multipart([b"one", b"two"])
        self.assertIn("more than one frame", peer.refusal())
        peer.send("HELLO", version=7)
        self.assertRegex(peer.refusal(), "protocol version 7, but its receiver speaks version 1")
        peer.send("HEARTBEAT", 0, 0)
        peer.expect("STRANGER")

        for offence, cause in [
            (lambda: peer.done(b"\x00\x09"), "out of range"),
            (lambda: peer.send("CHUNK", b"not zstd"), "damaged"),
            (lambda: peer.send("CHUNK", zstd(bytes(50 << 20))), "unpacks to more than"),
            (lambda: peer.send("DONE", zstd(b""), 0, 0, 5, *[0] * 10), "another size"),
            (lambda: peer.send("STOP"), "not for a coordinator"),
        ]:
            peer = self.joined()
            peer.expect("TASK")
            offence()
            self.assertIn(cause, peer.refusal())
        peer = self.joined()
        peer.expect("TASK")
        peer.socket.send(bytes(3 << 20))
        self.running.wait_for("its connection closed")
        self.finish_run()
        self.assertEqual(self.summary()["retries"], 6)
        self.assertTrue((self.dir / "out/run/worker-.._odd_name.jsonl").exists())

    def test_a_greeting_cannot_choose_the_mechanism_that_is_not_built_in(self):
        self.start_run()
        self.running.wait_for("listening on")
        host, port = self.endpoint.removeprefix("tcp://").split(":")
        with socket.create_connection((host, int(port)), PATIENCE) as peer:
            peer.sendall((b"\xff" + bytes(8) + b"\x7f\x03\x01GSSAPI").ljust(64, b"\0"))
            self.assertLessEqual(len(peer.makefile("rb").read()), 64)
        self.finish_run()

    def test_a_result_of_another_run_or_attempt_is_not_counted(self):
        self.start_run()
        peer = self.joined()
        peer.expect("TASK")
        run, attempt = peer.run, peer.attempt
        for peer.run, peer.attempt in (run - 1, attempt), (run, attempt + 1):
            peer.done(b"")
        peer.send("GOODBYE")
        peer.expect("STOP")
        self.finish_run()

    def test_only_inputs_and_compiled_code_are_sent_and_no_password_without_keys(self):
        private = self.write("private.txt", "a test's own secret")
        self.start_run("--cache", f"redis://user:sesame@127.0.0.1:{self.redis().port}")
        peer = self.joined()
        self.assertNotIn(b"sesame", peer.terms[2])
        path = peer.expect("TASK")[1][0][0]
        peer.send("FETCH", path, 4, 7)
        self.assertEqual(zstd(peer.expect("DATA")[3], "-d"), b"!Missed")
        peer.send("FETCH", bytes(private), 0, 1 << 60)
        self.assertEqual(zstd(peer.expect("DATA")[3], "-d"), bytes(19))

        def digest(content):
            private.write_text(content)
            peer.send("CHECK", bytes(private), 0, 1, 0)
            return peer.expect("DIGEST")[1]
        self.assertEqual(digest("yes"), digest("no!"))

    def test_lost_and_late_offers_are_named(self):
        self.start_run("-j1", "--min-workers", 1, "--worker-timeout", 3)
        peer = self.joined(b"/far on gone")
        peer.expect("LIST")
        peer.done(b"\x00" + b"\x0efar/a.opt.yaml" + bytes([0, 0, 100, 0, 0, 1, 1]))
        self.assertEqual(peer.expect("TASK")[1][0][0], b"far/a.opt.yaml")
        late = self.joined(b"/near on late")
        late.send("GOODBYE")
        peer.send("GOODBYE")
        self.running.finish(3)
        problems = self.problems()
        self.assertIn("no worker that offers it has come for 3 s", problems["far/a.opt.yaml"])
        self.assertIn("offered after the reading began", problems["/near on late"])

    def test_only_listed_keys_get_in(self):
        self.optmill("keygen", "keys", "--worker", "kept", "--worker", "revoked")
        self.optmill("keygen", "keys", "--worker", "added")
        self.optmill("keygen", "elsewhere")
        own = self.dir / "keys/coordinator.key"
        self.assertEqual({path.stat().st_mode & 0o777 for path in own.parent.iterdir()}, {0o600})
        lines = [line for line in own.read_text().splitlines() if not line.endswith(" revoked")]
        own.write_text("\ufeff" + "\r\n".join(lines))
        self.start_run("--key", own)
        for key, why in [(["--key", "keys/revoked.key"], "not on the coordinator's allow-list"),
                         (["--key", "elsewhere/worker.key"], "another than the one"),
                         ([], "requires a key")]:
            said = self.worker("-j2", "--persist", *key).finish(2)
            self.assertEqual((said.count("refused"), why in said), (1, True), said)
        self.assertIn("not on the allow-list (from 127.0.0.1",
                      self.finish_run("--key", "keys/added.key"))

    def test_a_worker_with_a_key_does_not_serve_a_coordinator_without(self):
        self.optmill("keygen")
        self.start_run()
        self.assertIn("has no key", self.worker("--key", "optmill-keys/worker.key").finish(2))
        self.finish_run()

    def test_mistakes_are_explained(self):
        self.small_build(1)
        self.optmill("keygen", "keys")
        self.write("open.key", (self.dir / "keys/worker.key").read_bytes()).chmod(0o644)
        self.write("torn.key", "# a comment\nsecret sesame\n").chmod(0o600)
        analyze, worker = ["analyze", "build"], ["worker", "--connect"]
        for arguments, expected in [
            ([*analyze, "--listen", "tcp://*:7440"], "needs --key"),
            ([*analyze, "--listen", "tcp://127.0.0.1.invalid:7440"], "needs --key"),
            ([*analyze, "--listen", "7440"], "neither tcp://HOST:PORT nor ipc://PATH"),
            ([*analyze, "--listen", "ipc://open.key"], "a file of that name exists"),
            ([*analyze, "--min-workers", 2], "needs --listen"),
            ([*analyze, "-j0"], "or 0 with --listen"),
            ([*worker, self.endpoint, "--key", "open.key"], "chmod 600"),
            ([*worker, self.endpoint, "--key", "torn.key"], "torn.key:2: expected"),
            ([*worker, self.endpoint, "--root", "absent"], "absent: No such file"),
            (["keygen", "keys"], "keys/worker.key: File exists"),
        ]:
            said = self.optmill(*arguments, status=2).stderr
            self.assertIn(expected, said)
            self.assertNotIn("sesame", said)

    def test_an_ipc_endpoint_needs_no_key_and_is_removed(self):
        self.endpoint = "ipc://socket"
        self.start_run()
        self.finish_run()
        self.assertFalse((self.dir / "socket").exists())
