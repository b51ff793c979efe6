import logging
import os
import sys
import warnings

import pytest
import torch
from hypothesis import settings

if not torch.cuda.is_available():
    os.environ["TRITON_INTERPRET"] = "1"  # read when the kernels are imported

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "cuda: needs a GPU")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """`-m cuda` also takes the tests whose engine runs on a GPU."""
    for item in items:
        engine = getattr(item, "callspec", None) and item.callspec.params.get("engine")
        if getattr(engine, "device", None) == "cuda":
            item.add_marker("cuda")


def pytest_runtest_setup(item):
    if item.get_closest_marker("cuda") and not torch.cuda.is_available():
        pytest.skip("needs a GPU")


@pytest.fixture
def commands_in_process(monkeypatch):
    """Puts back what a command changes in its process."""
    logger = logging.getLogger("eatm")
    for owner, names in ((sys, ["argv"]), (warnings, ["showwarning"]), (logger, ["handlers", "propagate"])):
        for name in names:
            monkeypatch.setattr(owner, name, getattr(owner, name))
