"""The manual's examples run, and its links lead somewhere."""

import re
import shutil
from pathlib import Path

import pytest

from kseed.data.sources import SOURCES

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def test_the_api_example_runs(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "sample_data", tmp_path / "sample_data")
    monkeypatch.chdir(tmp_path)
    [example] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/api.md").read_text("utf-8"), re.S)
    exec(example, names := {})
    assert names["trace"].result.cost == names["table"].cost.max()
    assert "kseed-player" in (tmp_path / "worst.html").read_text("utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([\w./-]+)#?([\w-]*)\)", page.read_text("utf-8")):
        target = page.parent / path
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


@pytest.mark.parametrize("key", SOURCES)
def test_each_source_is_listed_with_its_parameters(key):
    rows = (ROOT / "docs/sharing.md").read_text("utf-8").partition("Its parameters")[2].splitlines()
    [listed] = [row.split("|")[2] for row in rows if f"`{key}`" in (row + "||").split("|")[1]]
    own = {option.name for option in SOURCES[key].options} - {"n", "data_seed"}
    assert set(re.findall(r"`(\w+)`", listed)) == own
