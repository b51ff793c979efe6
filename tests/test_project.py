import ast
import subprocess
import sys
import tomllib
from collections import Counter
from importlib import metadata
from itertools import chain
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import eatm

ROOT = Path(__file__).parents[1]
SOURCES = [path for top in ("eatm", "mining", "summarizer") for path in (ROOT / top).rglob("*.py")]


def test_the_wheel_lists_every_package():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    assert set(listed) == {"eatm_conf", *(".".join(path.parent.relative_to(ROOT).parts) for path in SOURCES)}


def test_every_public_name_exists_and_is_in_the_manual():
    manual = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    for name in eatm.__all__:
        assert getattr(eatm, name).__name__ == name
        assert name in manual


def test_sampling_imports_neither_spacy_nor_hydra():
    script = "import sys, eatm.experiments.batching; assert not {'spacy', 'hydra', 'pyro'} & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_the_cuda_tests_and_a_grid_need_nothing_that_a_bare_gpu_host_lacks(tmp_path):
    lacking = "spacy hydra omegaconf chardet platformdirs sentencex Stemmer rouge_score rattler".split()  # noqa: SIM905
    script = f"""
import sys, runpy
sys.modules.update(dict.fromkeys({lacking}))
import eatm, pytest
settings = eatm.Settings(device="cpu", inference=dict(burn_in=2, samples=1), cache_dir={str(tmp_path)!r})
(outcome,) = eatm.grid("tests/stored/1/corpus", {str(tmp_path / "sweep")!r}, {{}}, settings)
assert outcome.status == "finished", outcome
tests = runpy.run_path("benchmarks/gpu.py")["CUDA_TESTS"]
sys.exit(pytest.main(["--disable-plugin-autoload", "--collect-only", "-q", "-m", "cuda", *tests]))
"""
    ran = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    marked = {path for path in (ROOT / "tests").rglob("test_*.py") if "mark" + ".cuda" in path.read_text()}
    assert all(path.name in ran.stdout for path in marked)


def test_every_library_that_is_imported_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    required = [
        *project["dependencies"],
        *chain(*map(project["optional-dependencies"].get, ("vi", "slurm", "semantic"))),
    ]
    declared = {canonicalize_name(Requirement(line).name) for line in required}
    imported = {
        name.partition(".")[0]
        for path in SOURCES
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Import | ast.ImportFrom)
        for name in ([node.module] if isinstance(node, ast.ImportFrom) else [one.name for one in node.names])
    }
    # Triton comes with a CUDA build of PyTorch, in the version that fits it.
    libraries = imported - sys.stdlib_module_names - {"eatm", "mining", "summarizer", "triton"}
    homes = metadata.packages_distributions()
    assert not {name for name in libraries if declared.isdisjoint(map(canonicalize_name, homes[name]))}


def test_a_modules_name_is_used_once():
    """But for the twins under cpu/ and cuda/."""
    names = Counter(
        path.name for path in SOURCES if not path.name.startswith("__") and path.parent.name != "cuda"
    )
    assert [name for name, count in names.items() if count > 1] == []
