"""The notebook and the examples run as they are written."""

import doctest
import re
import shutil
from pathlib import Path

import nbclient
import nbformat
import pytest
from conftest import ROOT

import homsig


def test_the_notebook() -> None:
    shutil.copytree(ROOT / "samples", "samples")
    Path("python").mkdir()
    notebook = nbformat.read(ROOT / "python" / "payroll.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, resources={"metadata": {"path": "python"}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    pages = "".join(output.get("data", {}).get("text/html", "") for output in outputs)
    assert "<bdi>66020</bdi>" in pages
    assert "InvalidProof" in "".join(output.get("text", "") for output in outputs)


def test_the_manual() -> None:
    shutil.copytree(ROOT / "samples", "samples")
    manual = (ROOT / "docs" / "python.md").read_text()
    names: dict[str, object] = {}
    for example in re.findall(r"^```python\n(.*?)^```", manual, re.DOTALL | re.MULTILINE):
        exec(example, names)
    assert isinstance(names["answer"], homsig.Answer)


def test_the_docstring() -> None:
    failed, tried = doctest.testmod(homsig)
    assert (failed, tried > 0) == (0, True)


def test_the_readme(capsys: pytest.CaptureFixture[str]) -> None:
    shutil.copytree(ROOT / "samples", "samples")
    readme = (ROOT / "README.md").read_text()
    [example] = re.findall(r"^```python\n(.*?)^```", readme, re.DOTALL | re.MULTILINE)
    exec(example, {})
    assert capsys.readouterr().out == "[(Decimal('37.7'),)]\n"
