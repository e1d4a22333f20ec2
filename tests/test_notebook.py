"""The example notebook, in a real kernel."""

import nbformat
from jupyter_client import KernelManager
from nbclient import NotebookClient

from tests.helpers import ROOT


def test_the_notebook_goes_from_english_to_a_device_circuit(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    notebook = nbformat.read(ROOT / "examples/english_to_device.ipynb", as_version=4)
    NotebookClient(notebook, km=KernelManager(transport="ipc", ip="kernel")).execute(cleanup_kc=True)
    shown = [cell.outputs[-1] for cell in notebook.cells if cell.cell_type == "code"]
    _, accuracy, picture, _, _, qasm, shots = shown
    assert float(accuracy.data["text/plain"]) > 0.9
    assert "Mina" in picture.data["image/svg+xml"]
    assert "hqslib1" in qasm.text
    assert "yes" in shots.data["text/plain"]
