"""What a campaign keeps on disk. A kill at any moment leaves it usable.

corpus/TARGET/HASH           inputs, shared by the engines
crashes/TARGET/ENGINE-HASH   inputs that failed, until they no longer do
work/TARGET.ENGINE.*/        an engine's own files, while it runs
progress.json                the slices done, until the campaign ends
slices.jsonl                 every slice that ever ended, with its cost
"""

import fcntl
import hashlib
import json
import os
import shutil
import tempfile
from pathlib import Path
from typing import TypedDict

from project import Trouble


class SliceResult(TypedDict):
    target: str
    engine: str
    runs: int
    crashes: list[str]
    cpu_seconds: float


def name_for(content: bytes) -> str:
    """As libFuzzer names its inputs."""
    return hashlib.sha1(content).hexdigest()


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.is_file())


class Store:
    def __init__(self, root: str | Path) -> None:
        self.root = Path(root).resolve()
        self.progress = self.root / "progress.json"

    def folder(self, *parts: str) -> Path:
        path = self.root.joinpath(*parts)
        path.mkdir(parents=True, exist_ok=True)
        return path

    def lock(self) -> None:
        """Held until the process ends."""
        descriptor = os.open(self.folder(), os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Trouble(f"another campaign is using {self.root}") from None

    def write(self, path: Path, content: bytes) -> None:
        descriptor, temporary = tempfile.mkstemp(dir=self.folder("work"))
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
        os.replace(temporary, path)

    def corpus(self, target_name: str) -> Path:
        return self.folder("corpus", target_name)

    def add_input(self, target_name: str, content: bytes) -> None:
        path = self.corpus(target_name) / name_for(content)
        if content and not path.exists():
            self.write(path, content)

    def add_crash(self, target_name: str, engine: str, content: bytes) -> Path:
        """It leaves the corpus, where it would stop every engine at its start."""
        path = self.folder("crashes", target_name) / f"{engine}-{name_for(content)}"
        self.write(path, content)
        (self.corpus(target_name) / name_for(content)).unlink(missing_ok=True)
        return path

    def crashes(self, target_name: str) -> list[Path]:
        return files_in(self.folder("crashes", target_name))

    def new_work(self, target_name: str, engine: str) -> Path:
        return Path(tempfile.mkdtemp(prefix=f"{target_name}.{engine}.", dir=self.folder("work")))

    def harvest(self, work: Path) -> dict[Path, Path]:
        """Keeps what an engine found and removes its folder. Returns the crashes."""
        target_name, engine, _ = work.name.split(".")
        for path in work.glob("default/queue/id*"):
            if ",orig:" not in path.name:
                self.add_input(target_name, path.read_bytes())
        patterns = (
            "default/crashes/id*",
            "default/hangs/id*",
            "crash-*",
            "leak-*",
            "oom-*",
            "timeout-*",
        )
        crashes = {
            self.add_crash(target_name, engine, path.read_bytes()): path
            for pattern in patterns
            for path in work.glob(pattern)
        }
        shutil.rmtree(work)
        return crashes

    def harvest_leftovers(self) -> None:
        for path in self.folder("work").iterdir():
            if path.is_dir():
                self.harvest(path)
            else:
                path.unlink()

    def slices_done(self, plan: list[str]) -> dict[str, SliceResult]:
        saved = json.loads(self.progress.read_bytes()) if self.progress.exists() else {}
        return saved["done"] if saved.get("plan") == plan else {}

    def save_progress(self, plan: list[str], done: dict[str, SliceResult]) -> None:
        self.write(self.progress, json.dumps({"plan": plan, "done": done}).encode())

    def log_slice(self, result: SliceResult) -> None:
        with open(self.root / "slices.jsonl", "a", encoding="utf-8") as log:
            log.write(json.dumps(result) + "\n")
