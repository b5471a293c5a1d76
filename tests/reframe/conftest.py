import contextlib
import itertools
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
CHECKOUT = HERE.parent.parent
PORTS = itertools.count(19000, 10)


def sh(script):
    return subprocess.run(["bash", "-c", script], check=True, stdout=subprocess.PIPE,
                          text=True).stdout.strip()


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.1)


class Session:
    """A run of the reframe command."""

    def __init__(self, folder, check, arguments, settings, variables):
        self.log = folder / "log"
        paths = [str(CHECKOUT / "integrations/reframe"), *sys.path]
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-uc", "from reframe.frontend.cli import main; main()",
                 "--nocolor", "-C", HERE / "site_settings.py", "-c", HERE / "checks.py",
                 "-n", f"^{check}", "--run", *arguments],
                cwd=folder, stdout=log, stderr=log, start_new_session=True,
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
                env={**os.environ, **variables, "PYTHONPATH": os.pathsep.join(paths),
                     "PARTITION_SETTINGS": json.dumps(settings)})

    def says(self, text):
        return text in self.log.read_text()

    def passes(self):
        code = self.process.wait(timeout=60)
        print(self.log.read_text())
        assert self.says("[ RUN      ]") and not self.says("Traceback")
        return code == 0

    def press_control_c(self):
        os.killpg(self.process.pid, signal.SIGINT)


@pytest.fixture
def reframe(tmp_path):
    sessions = []

    def start(check, *arguments, variables=None, **settings):
        sessions.append(Session(tmp_path, check, arguments, settings, variables or {}))
        return sessions[-1]

    yield start
    for session in sessions:
        session.process.kill()


class Cluster:
    """Real daemons of a test's own, without accounting."""

    def __init__(self, folder):
        self.folder = folder

    def start(self, *lines):
        subprocess.run([CHECKOUT / "container/cluster", "own", self.folder, str(next(PORTS)), "n",
                        "4", "MessageTimeout=3", *lines], check=True)

    def signal_controller(self, number):
        os.kill(int((self.folder / "run/slurmctld.pid").read_text()), number)

    def stop_controller(self):
        pid = (self.folder / "run/slurmctld.pid").read_text().strip()
        self.signal_controller(signal.SIGTERM)
        eventually(lambda: not Path("/proc", pid).exists())

    def start_controller(self):
        sh("/usr/sbin/slurmctld >/dev/null 2>&1")


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    own = Cluster(tmp_path / "own")
    monkeypatch.setenv("SLURM_CONF", str(own.folder / "slurm.conf"))
    yield own
    for file in own.folder.glob("run/*.pid"):
        with contextlib.suppress(ProcessLookupError, ValueError):
            os.kill(int(file.read_text()), signal.SIGKILL)
