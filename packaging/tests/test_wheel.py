"""The wheel, installed offline."""

import os
import sys
import venv

import pytest
from project import PACKAGES, Project, recipe, search_result


@pytest.fixture(scope="module")
def project(tmp_path_factory: pytest.TempPathFactory) -> Project:
    folder = tmp_path_factory.mktemp("wheel")
    project = Project(folder, ".venv/Scripts" if os.name == "nt" else ".venv/bin")
    venv.create(folder / ".venv", with_pip=True)
    install = project.run("pip", "install", "--no-index", "-f", PACKAGES, "copilot-citecheck")
    assert install.returncode == 0, install.stderr
    return project


def test_the_command_works(project: Project) -> None:
    project.assert_command_works()


@pytest.mark.parametrize(
    ("link_field", "status", "words"), [("url", 0, "1 passed"), ("html_url", 1, "missing-url")]
)
def test_the_pytest_recipe(project: Project, link_field: str, status: int, words: str) -> None:
    project.write("server.py", f"def search(query):\n    return {search_result(link_field)}\n")
    project.write("test_search.py", recipe("python"))
    run = project.run(sys.executable, "-B", "-m", "pytest", "-vv", "test_search.py")
    assert (run.returncode, words in run.stdout) == (status, True), run
