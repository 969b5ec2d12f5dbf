"""A control plane that lasts for a `with` block."""

import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from lab.api import Api

ROOT = Path(__file__).resolve().parents[2]
SCRIPT = ROOT / "scripts" / "control-plane"


@dataclass(frozen=True)
class Plane:
    api: Api
    folder: Path  # Holds tls.crt, tls.key, token, kubeconfig and each program's log.

    def kubectl(self, *arguments: str) -> list[str]:
        return [str(self.folder / "kubectl"), "--kubeconfig", str(self.folder / "kubeconfig"),
                "--cache-dir", str(self.folder / "kubectl-cache"), *arguments]


@contextmanager
def control_plane(release: str, port: int, scheduler_port: int | None = None,
                  checks_accounts: bool = False) -> Iterator[Plane]:
    """Takes `port` and the next two. The API server is ready on entry, and the controllers follow within seconds."""
    with tempfile.TemporaryDirectory(prefix="control-plane-") as folder:
        try:
            subprocess.run([SCRIPT, "start", "--release", release, "--folder", folder, "--port", str(port),
                            "--scheduler-port", str(scheduler_port or port),
                            "--accounts", "on" if checks_accounts else "off"], check=True)
            yield Plane(Api(Path(folder), port, release), Path(folder))
        finally:
            subprocess.run([SCRIPT, "stop", "--folder", folder], check=True)
