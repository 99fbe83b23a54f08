"""Whatever the docs point to exists: pages, headings, and the repository's files."""

import re
from urllib.parse import urlsplit

import pytest

from tests.docs.pages import PAGES, Page
from tests.support.needs import ROOT

SOURCE = ("bots", "cli", "games", "ladder", "processes", "protocol", "records", "server", "storage", "web")
FOLDERS = (*SOURCE, "benchmarks", "deploy", "docs", "examples", "tests", "tuning")
REPOSITORY_PATH = re.compile(rf"(?<![\w/.-])(?:{'|'.join(FOLDERS)}|\.ci)/[\w/.-]*")


def links(page):
    """Each link within the repository, as the file that it leads to and its anchor."""
    addresses = [urlsplit(each) for each in re.findall(r"\]\(([^)\s]+)\)", page.prose)]
    return [
        ((page.path.parent / each.path).resolve() if each.path else page.path, each.fragment)
        for each in addresses
        if not each.scheme
    ]


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)", page.prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def defines(path, name):
    """A JavaScript method is known by its place at the start of a line in a class."""
    definition = rf"\b(?:def|class) {name}\b|^  (?:async )?{name}\(.*\) {{$"
    return re.search(definition, (ROOT / path).read_text(encoding="utf-8"), re.MULTILINE) is not None


@pytest.mark.parametrize("page", PAGES, ids=str)
def test_every_link_leads_to_a_file_and_a_heading(page):
    assert [path for path, _ in links(page) if not path.exists()] == []
    assert [
        f"{path.name}#{anchor}" for path, anchor in links(page) if anchor and anchor not in anchors(Page(path))
    ] == []


@pytest.mark.parametrize("page", PAGES, ids=str)
def test_every_path_and_runnable_module_is_in_the_repository(page):
    paths = [path.rstrip(".") for path in REPOSITORY_PATH.findall(page.text)]
    paths += [module.replace(".", "/") + ".py" for module in re.findall(r"python -m (\w+(?:\.\w+)+)", page.text)]
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_the_architecture_names_functions_and_classes_where_they_are():
    """It points to them in the form "`Class.method` in folder/file.py"."""
    places = re.findall(r"`([\w.#]+)`\s+in\s+([\w/]+\.(?:py|js))", Page(ROOT / "docs/architecture.md").prose)
    assert len(places) > 20
    assert [(name, path) for name, path in places if not all(defines(path, part) for part in name.split("."))] == []


def test_the_architecture_maps_every_folder_of_source():
    mapped = set(REPOSITORY_PATH.findall(Page(ROOT / "docs/architecture.md").text))
    packages = [path for folder in SOURCE for path in (ROOT / folder).glob("*/__init__.py")]
    folders = [f"{path.parent.relative_to(ROOT).as_posix()}/" for path in packages]
    assert [folder for folder in folders if not {folder, f"{folder}."} & mapped] == []


def test_the_readme_leads_to_every_page():
    readme, *others = PAGES
    linked = {path for path, _ in links(readme)}
    assert [str(page) for page in others if page.path not in linked] == []


def test_every_page_that_the_source_names_exists():
    sources = [path for folder in FOLDERS for path in (ROOT / folder).rglob("*.py")]
    sources += [ROOT / "docker-compose.yml", ROOT / "CHANGELOG.md"]
    named = {page for path in sources for page in re.findall(r"\bdocs/[\w/-]+\.md", path.read_text(encoding="utf-8"))}
    assert named
    assert [page for page in named if not (ROOT / page).exists()] == []
