"""When sweeps last read each thread. It is kept in the Actions cache, so that sweeps advance."""

import msgspec

from bot.github.webhooks import event_key
from bot.workflow.job import Job


class SweepNotes:
    """Without its file, a sweep only picks its threads less well."""

    def __init__(self, job: Job) -> None:
        name = event_key(job.api_url, job.repository.name.lower())[:8]
        self._path = job.cache / f"sweep-{name}.json"

    def load(self) -> dict[int, float]:
        try:
            return msgspec.json.decode(self._path.read_bytes(), type=dict[int, float])
        except (OSError, msgspec.DecodeError):
            return {}

    def save(self, read: dict[int, float]) -> bool:
        try:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._path.write_bytes(msgspec.json.encode(read))
        except OSError:
            return False
        return True
