import subprocess
import sys
import tomllib
from pathlib import Path

import eatm

ROOT = Path(__file__).parents[1]


def test_the_wheel_lists_every_package():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    modules = [path for top in ("eatm", "mining", "summarizer") for path in (ROOT / top).rglob("*.py")]
    assert set(listed) == {"eatm_conf", *(".".join(path.parent.relative_to(ROOT).parts) for path in modules)}


def test_every_public_name_exists_and_is_in_the_manual():
    manual = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    for name in eatm.__all__:
        assert getattr(eatm, name).__name__ == name
        assert name in manual


def test_sampling_imports_neither_spacy_nor_hydra():
    script = "import sys, eatm.experiments.batching; assert not {'spacy', 'hydra', 'pyro'} & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
