"""What a notebook's cell shows when its run has nothing of its own."""

import re

import nbformat
import pandas as pd
import pytest
from IPython.display import HTML, Image

from sectionwise.report import notebook
from sectionwise.runtime.files import packaged

PUBLISHED = [
    name
    for path in sorted(packaged("notebooks").glob("*.ipynb"))
    for cell in nbformat.read(path, as_version=4).cells
    for name in re.findall(r'published="(.+?)"', cell.source)
]


@pytest.fixture
def notices(monkeypatch):
    shown = []
    monkeypatch.setattr(notebook, "display", lambda notice: shown.append(notice.data))
    return shown


@pytest.mark.parametrize("nothing", [None, pd.DataFrame()])
def test_each_published_result_that_a_notebook_names_is_shown_under_a_notice(nothing, notices):
    kinds = [type(notebook.show(nothing, published=name)) for name in PUBLISHED]
    assert kinds == [HTML if name.endswith(".csv") else Image for name in PUBLISHED] and {*kinds} == {HTML, Image}
    assert all(name in text and "real corpus" in text for name, text in zip(PUBLISHED, notices, strict=True))


def test_a_runs_own_result_comes_before_the_published_one(notices):
    shown = notebook.show(pd.DataFrame({"strategy": ["mine"]}), published="results/summaries/strategies.csv")
    assert "mine" in shown.data and "beams" not in shown.data and not notices
