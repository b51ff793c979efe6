"""Every CUDA test and GPU benchmark within eight minutes, each result printed as it comes.

    eatm prepare -m "input=DATA/categories/*" model=paper out=prepared    # where spaCy is
    python benchmarks/gpu.py prepared                                     # in a checkout, on the GPU's host

Of `prepared`, the encoded.* files are enough. The host needs no spaCy or Hydra, and eatm need not be
installed. A step that runs out of time is stopped and counts as failed, and the next one starts.
"""

import argparse
import os
import signal
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).parents[1]
# By the name that imports each.
NEEDED = {name: name for name in ("torch", "triton", "numba", "scipy", "safetensors", "hypothesis")}
NEEDED |= {name: name for name in ("rich", "jinja2", "joblib", "filelock")}
NEEDED |= {"yaml": "pyyaml", "pyro": "pyro-ppl", "sklearn": "scikit-learn", "xdist": "pytest-xdist"}
CUDA_TESTS = ("tests/inference", "tests/summarizer/test_learning.py")
_MOST_TEST_WORKERS = 12  # most of the tests' time is Triton's compiler, on the CPU


def steps(prepared: Path) -> list[tuple[str, int, list[str]]]:
    """Each with the second by which it must have ended."""
    workers = min(os.cpu_count() or 1, _MOST_TEST_WORKERS)
    options = ["-m", "cuda", "-v", "--tb=short", "--durations=5", "-n", str(workers), "--dist=worksteal"]
    return [
        ("the sampler", 80, ["benchmarks/sampler_gpu.py", str(prepared)]),
        ("the grid", 220, ["benchmarks/whole_grid.py", str(prepared), "--device=cuda"]),
        ("the tests", 465, ["-m", "pytest", *options, *CUDA_TESTS]),
    ]


def run(arguments: list[str], seconds: float) -> str:
    paths = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    environment = os.environ | {"PYTHONPATH": paths, "PYTHONUNBUFFERED": "1"}
    if "pytest" in arguments:
        environment["OMP_NUM_THREADS"] = "1"
    with subprocess.Popen([sys.executable, *arguments], cwd=ROOT, env=environment, process_group=0) as step:
        try:
            return "failed" if step.wait(seconds) else "passed"
        except subprocess.TimeoutExpired:
            return "out of time"
        finally:
            if step.poll() is None:
                os.killpg(step.pid, signal.SIGINT)  # on which pytest prints the failures so far
                try:
                    step.wait(10)
                except subprocess.TimeoutExpired:
                    os.killpg(step.pid, signal.SIGKILL)


def main() -> None:
    start, parser = time.monotonic(), argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prepared", type=Path)
    prepared = parser.parse_args().prepared.absolute()
    if missing := [package for module, package in NEEDED.items() if not find_spec(module)]:
        sys.exit(f"Install these first: {' '.join(missing)}")
    if not any(prepared.glob("*/encoded.json")):
        sys.exit(f"{prepared} holds no prepared corpora. Give the out of `eatm prepare -m`.")
    import torch

    if not torch.cuda.is_available():
        sys.exit(f"PyTorch {torch.__version__} finds no GPU.")
    verdicts = {}
    for name, deadline, arguments in steps(prepared):
        print(f"\n== {name}, at {time.monotonic() - start:.0f} s", flush=True)
        verdicts[name] = run(arguments, start + deadline - time.monotonic())
    print(f"\n== after {time.monotonic() - start:.0f} s:", verdicts)
    sys.exit(set(verdicts.values()) != {"passed"})


if __name__ == "__main__":
    main()
