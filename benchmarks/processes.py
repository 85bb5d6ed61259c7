"""Real processes for tests and benchmarks: the service, and a PostgreSQL of their own."""

import asyncio
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path

from yarl import URL


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


async def until(condition, what, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting until {what}")
        await asyncio.sleep(0.05)


class Server:
    """A process that listens on `PORT`. By default it is `followup serve`."""

    def __init__(self, variables, log, command=(sys.executable, "-m", "bot", "serve")):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = Path(log)
        self.process = None
        self._command = command
        inherited = {name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ}
        root = {"PYTHONPATH": str(Path(__file__).parents[1])}
        self._variables = inherited | root | variables | {"PORT": str(self.port)}

    async def start(self):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                self._command, env=self._variables, cwd=self.log.parent, stdout=log, stderr=log
            )
        await until(self._listening, "the service listens")
        return self

    def _listening(self):
        if self.process.poll() is not None:
            raise RuntimeError(f"the service did not start:\n{self.log.read_text()[-2000:]}")
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    async def stop(self):
        self.process.terminate()
        return await asyncio.to_thread(self.process.wait, 30)

    def megabytes(self, field="VmRSS"):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split(f"{field}:")[1].split()[0]) / 1024

    async def __aenter__(self):
        return await self.start()

    async def __aexit__(self, *_):
        self.kill()


def find_initdb():
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    return shutil.which("initdb") or (debian[-1] if debian else None)


class Postgres:
    def __init__(self, folder):
        self.port = free_port()
        self._bin = Path(find_initdb()).resolve().parent
        self._folder = folder
        self._user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to be root
        if self._user:
            shutil.chown(folder, self._user)
        self._run("initdb", "-D", "data", "-U", "test", "-A", "trust", "-E", "UTF8", "--no-sync")

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k {self._folder}"
        self._run("pg_ctl", "start", "-w", "-D", "data", "-l", "log", "-o", options)

    def stop(self):
        """As in a crash: no checkpoint, and every connection cut."""
        self._run("pg_ctl", "stop", "-w", "-D", "data", "-m", "immediate")

    @contextmanager
    def frozen(self):
        """Its connections stay open, but nothing answers."""
        parent = int(Path(self._folder, "data/postmaster.pid").read_text().split()[0])
        os.kill(parent, signal.SIGSTOP)
        listed = ["pgrep", "--parent", str(parent)]
        children = [int(pid) for pid in subprocess.check_output(listed).split()]
        try:
            _signal(children, signal.SIGSTOP)
            yield
        finally:
            _signal([*children, parent], signal.SIGCONT)

    def new_database(self):
        name = f"test_{uuid.uuid4().hex}"
        self._run("createdb", "-h", "127.0.0.1", "-p", str(self.port), "-U", "test", name)
        return f"postgresql://test@127.0.0.1:{self.port}/{name}"

    def _run(self, program, *arguments):
        command = [self._bin / program, *arguments]
        subprocess.run(command, cwd=self._folder, user=self._user, check=True, capture_output=True)


def _signal(pids, number):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)


@asynccontextmanager
async def pgbouncer(program, database_url):
    """A pooler in transaction mode before that database. Yields the URL that leads through it."""
    url = URL(database_url)
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "pgbouncer.ini")
        server = Server({}, Path(folder, "log"), (program, str(config)))
        config.write_text(f"""
[databases]
{url.name} = host={url.host} port={url.port} user={url.user}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {server.port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 2
server_round_robin = 1
{"user = nobody" if os.geteuid() == 0 else ""}
""")
        async with server:
            yield str(url.with_port(server.port))


@contextmanager
def postgres():
    with tempfile.TemporaryDirectory() as folder:
        server = Postgres(folder)
        server.start()
        try:
            yield server
        finally:
            server.stop()
