"""The wheel, installed offline."""

import json
import os
import subprocess
import sysconfig
import venv
from pathlib import Path

import pytest
from project import MANIFEST, PACKAGES, WITH_A_BROKEN_FUNCTION, Project, recipe, search_result

PROGRAMS = ".venv/Scripts" if os.name == "nt" else ".venv/bin"
MODELS = """
from pydantic import BaseModel, Field, HttpUrl

class Hit(BaseModel):
    title: str
    snippet: str = "Open."
    page: HttpUrl = Field(serialization_alias="LINK_FIELD")

class Hits(BaseModel):
    results: list[Hit]

hits = Hits(results=[Hit(title=f"Café {n}", page=f"https://example.com/{n}") for n in (1, 2)])
"""
SERVERS = {
    "FastAPI": """
from fastapi import FastAPI
app = FastAPI()

@app.get("/search")
def search(query: str) -> Hits:
    return hits
""",
    "fastmcp": """
from fastmcp import FastMCP
mcp = FastMCP()

@mcp.tool
def search(query: str) -> dict:
    return hits.model_dump(mode="json", by_alias=True)
""",
}
VALUES = """
import asyncio, dataclasses, datetime, fastmcp, json, pydantic, uuid

class Plain(BaseModel):
    title: str
    url: HttpUrl

class Asking(BaseModel, serialize_by_alias=True, validate_by_name=True):
    hits: list[Plain] = Field(alias="results")

@pydantic.dataclasses.dataclass
class Computed:
    title: str
    page: HttpUrl

    @pydantic.computed_field
    def url(self) -> str:
        return str(self.page)

@dataclasses.dataclass
class Record:
    title: str
    url: HttpUrl
    id: uuid.UUID = uuid.UUID(int=1)
    day: datetime.date = datetime.date(2026, 1, 1)

async def call(method):
    async with fastmcp.Client(mcp) as client:
        return await getattr(client, method)("search", {"query": "travel"})
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory: pytest.TempPathFactory) -> Project:
    folder = tmp_path_factory.mktemp("wheel")
    project = Project(folder, PROGRAMS)
    venv.create(folder / ".venv", with_pip=True)
    install = project.run("pip", "install", "--no-index", "-f", PACKAGES, "copilot-citecheck")
    assert install.returncode == 0, install.stderr
    # The project gets pytest, FastAPI and fastmcp from the environment that runs these tests.
    [packages] = (folder / ".venv").rglob("site-packages")
    lending = f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})\n"
    (packages / "tools.pth").write_text(lending, "utf-8")
    return project


def python(project: Project, script: str) -> subprocess.CompletedProcess[str]:
    imports = "from copilot_citecheck import *\n"
    return project.run("python", "-X", "utf8", "-", stdin=imports + script)


def test_the_command_works(project: Project) -> None:
    project.assert_command_works()


def test_check_takes_every_form_of_a_response(project: Project) -> None:
    forms = [
        "hits.model_dump(by_alias=True)",
        "hits.model_dump_json(by_alias=True)",
        "hits.model_dump_json(by_alias=True).encode('utf-16')",
        "Asking(results=[Plain(title=hit.title, url=hit.page) for hit in hits.results])",
        "{'results': [Computed(hit.title, hit.page) for hit in hits.results]}",
        "{'results': [Record(hit.title, hit.page) for hit in hits.results]}",
        "asyncio.run(call('call_tool'))",
        "asyncio.run(call('call_tool_mcp'))",
    ]
    script = MODELS.replace("LINK_FIELD", "url") + SERVERS["fastmcp"] + VALUES
    script += f"print(json.dumps([check(it, manifest='{MANIFEST}') for it in [{','.join(forms)}]]))"
    run = python(project, script)
    assert run.returncode == 0, run.stderr
    for form, report in zip(forms, json.loads(run.stdout), strict=True):
        [preview] = report["previews"]
        links = [(citation["title"], citation["url"]) for citation in preview["citations"]]
        assert links == [(f"Café {n}", f"https://example.com/{n}") for n in (1, 2)], form


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("check(' ' * 2**22, manifest='absent.json')", "cannot read absent.json"),
        (f"check({{}}, manifest='{MANIFEST}', function='serch')", "did you mean `search`"),
        ("check({'results': [object()]})", "a value of the type object"),
    ],
)
def test_check_raises_with_the_cause(project: Project, call: str, cause: str) -> None:
    run = python(project, f"try: {call}\nexcept CitecheckError as error: print(error)")
    assert cause in run.stdout, run


@pytest.mark.parametrize(
    ("response", "words"),
    [
        (search_result("url"), ""),
        (search_result("html_url"), "error[missing-url]"),
        ("{'results': []}", "verdict: unknown"),
    ],
)
def test_the_assertion_is_about_one_function(project: Project, response: str, words: str) -> None:
    arguments = f"{response}, manifest='{WITH_A_BROKEN_FUNCTION}', function='search'"
    run = python(project, f"assert_cited({arguments})")
    assert (run.returncode == 0, words in run.stderr) == (words == "", True), run
    assert "invalid-jsonpath" not in run.stderr


def test_the_assertion_agrees_with_the_gate(project: Project) -> None:
    manifest, one_link = project.with_an_accepted_function()
    for response, status in [(one_link, 0), (search_result("draft"), 1)]:
        run = python(project, f"assert_cited({response}, manifest='{manifest}')")
        assert run.returncode == status, run


def test_the_types_fit_a_real_report(project: Project) -> None:
    run = python(project, f"print(check({search_result('html_url')}, manifest='{MANIFEST}'))")
    project.write(
        "typed.py", f"from copilot_citecheck import Report\nreport: Report = {run.stdout}"
    )
    checked = project.run("python", "-m", "mypy", "--strict", "typed.py")
    assert checked.returncode == 0, checked.stdout


def test_the_binary_is_found_in_a_target_folder(project: Project, tmp_path: Path) -> None:
    flags = ["--no-index", "-f", PACKAGES, "--target", tmp_path]
    assert project.run("pip", "install", *flags, "copilot-citecheck").returncode == 0
    script = f"import copilot_citecheck as it; it.assert_cited({search_result('url')})"
    # `-S` hides the environment's own copy of the package.
    run = project.run("python", "-S", "-c", script, PYTHONPATH=str(tmp_path))
    assert run.returncode == 0, run.stderr


@pytest.mark.parametrize("framework", SERVERS)
@pytest.mark.parametrize(
    ("link_field", "status", "words"), [("url", 0, "1 passed"), ("html_url", 1, "missing-url")]
)
def test_the_pytest_recipes(
    project: Project, framework: str, link_field: str, status: int, words: str
) -> None:
    project.write("server.py", MODELS.replace("LINK_FIELD", link_field) + SERVERS[framework])
    project.write("test_search.py", recipe(f"pytest with {framework}"))
    run = project.run("python", "-B", "-m", "pytest", "test_search.py")
    assert (run.returncode, words in run.stdout) == (status, True), run


def test_a_model_whose_aliases_decide_does_not_pass(project: Project) -> None:
    for call, error in [("assert_cited", "AssertionError"), ("check", "CitecheckError")]:
        script = MODELS.replace("LINK_FIELD", "url") + f"{call}(hits, manifest='{MANIFEST}')"
        last_line = python(project, script).stderr.splitlines()[-1]
        assert error in last_line and "serialize_by_alias" in last_line
