"""Running an earlier commit beside this checkout, each in a process of its own.

As a script, this is that process. It must work with the modules of either.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]
RELEASE = "081dd38"


@contextmanager
def serving(revision: str | None) -> Iterator[Callable[..., Any]]:
    """Yield a function that calls a method of `Probe` under `revision`, or with None under this checkout."""
    with tempfile.TemporaryDirectory() as scratch:
        if revision:
            archive = subprocess.check_output(["git", "archive", revision], cwd=ROOT)
            subprocess.run(["tar", "-x", "-C", scratch], input=archive, check=True)
        environment = os.environ | {"PYTHONPATH": scratch if revision else str(ROOT)}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([sys.executable, "-P", __file__], env=environment, **pipes) as process:

            def call(*request: Any) -> Any:
                print(json.dumps(request), file=process.stdin, flush=True)
                return json.loads(process.stdout.readline())

            yield call


class Probe:
    def __init__(self) -> None:
        import eatm

        is_moved = (Path(eatm.__file__).parent / "inference/gibbs").is_dir()
        self.kind = import_module(f"eatm.inference{'.gibbs' * is_moved}.cpu.blocked").NumbaSampler
        self.sweeping, sweep = 0.0, self.kind.sweep

        def timed(*arguments: Any, **keywords: Any) -> None:
            start = time.perf_counter()
            sweep(*arguments, **keywords)
            self.sweeping += time.perf_counter() - start

        self.kind.sweep = timed

    def start_chain(self, folder: str, aspects: int, threads: int) -> None:
        import torch

        from eatm.inference.batch import MOSTLY_ASPECT_ROLES, Batch, Run
        from eatm.model.corpus import Corpus
        from eatm.text.encoded import EncodedCorpus

        run = Run(Corpus.from_encoded(EncodedCorpus.load(Path(folder))), first_roles=MOSTLY_ASPECT_ROLES)
        self.batch = Batch([run], aspects, False, torch.device("cpu"))
        self.sampler = self.kind(self.batch, threads)

    def sweep(self, first: int, last: int) -> tuple[float, list[int]]:
        """The seconds, and the roles' counts afterwards."""
        self.sweeping = 0.0
        self.sampler.sweep(range(first, last))
        return self.sweeping, self.batch.role_counts[0].tolist()

    def grid(self, inputs: list[str], axes: dict, settings: dict, keywords: dict) -> tuple[int, float, float]:
        """The jobs, their seconds in all, and those of their sweeps."""
        import eatm

        with tempfile.TemporaryDirectory() as out:
            self.sweeping, start = 0.0, time.perf_counter()
            outcomes = eatm.grid(inputs, out, axes, eatm.Settings(**settings), **keywords)
            seconds = time.perf_counter() - start
        assert all(outcome.status == "finished" for outcome in outcomes), outcomes
        return len(outcomes), seconds, self.sweeping


if __name__ == "__main__":
    probe = Probe()
    for method, *given in map(json.loads, sys.stdin):
        print(json.dumps(getattr(probe, method)(*given)), flush=True)
