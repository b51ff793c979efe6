import ast
import os
from pathlib import Path

import nbformat
import pytest
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient

import eatm

ROOT = Path(__file__).parents[1]
# What each notebook must show for its story to hold.
EXPECTED = {
    "1-tour.ipynb": "['Leiden University']",
    "2-sampler-and-vi.ipynb": "The engines agree on",
    "3-summarizer.ipynb": "She was awarded the Halvern Medal",
    "4-changing-the-model.ipynb": "The change keeps function words out of the aspects: True",
}


@pytest.fixture(params=sorted((ROOT / "notebooks").glob("*.ipynb")), ids=lambda path: path.stem)
def path(request):
    return request.param


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def test_it_is_stored_without_outputs(path):
    notebook = nbformat.read(path, 4)
    nbformat.validate(notebook)
    assert not any(cell.outputs or cell.execution_count for cell in code_cells(notebook))


def test_it_keeps_to_the_public_api(path):
    source = "\n".join(cell.source for cell in code_cells(nbformat.read(path, 4)))
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom) and node.module.startswith(("eatm", "mining", "summarizer")):
            assert node.module == "eatm" and {alias.name for alias in node.names} <= set(eatm.__all__)
        elif isinstance(node, ast.Import):
            assert not any(alias.name.startswith(("eatm", "mining", "summarizer")) for alias in node.names)
        elif isinstance(node, ast.Attribute):
            assert not node.attr.startswith("_") or node.attr == "__call__"


def test_it_runs_and_leaves_no_files(path, tmp_path, tmp_path_factory):
    # With no folders to search, the kernel is this interpreter, and not one that the user has registered.
    kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), ip="127.0.0.1")
    notebook = nbformat.read(path, 4)
    environment = os.environ | {
        "PYTHONPATH": str(ROOT),
        "IPYTHONDIR": str(tmp_path_factory.mktemp("ipython")),
    }
    NotebookClient(notebook, kernel, timeout=300).execute(cwd=tmp_path, env=environment, cleanup_kc=True)
    outputs = [output for cell in code_cells(notebook) for output in cell.outputs]
    shown = "".join(one.get("text") or one.get("data", {}).get("text/plain", "") for one in outputs)
    assert EXPECTED[path.name] in shown
    assert not list(tmp_path.iterdir())
