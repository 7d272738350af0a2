"""A plugin author's project: a folder outside the checkout, on a machine without Rust."""

import json
import os
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PACKAGES = Path(os.environ["PACKAGES"]).resolve()
MANIFEST = "appPackage/ai-plugin.json"
WITH_A_BROKEN_FUNCTION = "other/ai-plugin.json"


def search_result(link_field: str) -> str:
    """Two items, as JSON. The manifest looks for their links under `url`."""
    items = [
        {"title": f"Café {number}", "snippet": "Open.", link_field: f"https://example.com/{number}"}
        for number in (1, 2)
    ]
    return json.dumps({"results": items}, ensure_ascii=False)


def recipe(heading: str) -> str:
    """The unit test that the manual shows under this heading."""
    page = (ROOT / "docs/unit-tests.md").read_text("utf-8")
    block = page.split(f"## {heading}\n")[1].split("```")[1]
    return block.split("\n", 1)[1]


class Project:
    def __init__(self, folder: Path, programs: str) -> None:
        """`programs` is the folder, inside the project, that goes first on PATH."""
        self.folder = folder
        others = [entry for entry in os.get_exec_path() if not shutil.which("cargo", path=entry)]
        self.search_path = os.pathsep.join([str(folder / programs), *others])
        manifest = json.loads((ROOT / "fixtures/examples/broken/ai-plugin.json").read_bytes())
        self.write(MANIFEST, json.dumps(manifest, indent=2))
        other = {"name": "other", "capabilities": {"response_semantics": {"data_path": "$.list["}}}
        manifest["functions"].append(other)
        self.write(WITH_A_BROKEN_FUNCTION, json.dumps(manifest, indent=2))

    def write(self, name: str, text: str) -> None:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")

    def run(
        self, program: str, *arguments: str | Path, stdin: str = "", **variables: str
    ) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [shutil.which(program, path=self.search_path) or program, *arguments],
            cwd=self.folder,
            env={**os.environ, "PATH": self.search_path, "NO_COLOR": "1", **variables},
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )

    def assert_command_works(self) -> None:
        """Pipes and all three exit statuses reach the caller."""
        good = self.run("citecheck", MANIFEST, stdin=search_result("url"))
        assert (good.returncode, "Café 2" in good.stdout) == (0, True), good
        dead = self.run("citecheck", MANIFEST, stdin=search_result("html_url"))
        assert (dead.returncode, "error[missing-url]" in dead.stdout) == (1, True), dead
        refused = self.run("citecheck", "no such.json")
        assert (refused.returncode, "no such.json" in refused.stderr) == (2, True), refused

    def with_an_accepted_function(self) -> tuple[str, str]:
        """A manifest whose config accepts a missing link, and a response that lacks one of two."""
        entry = {"rule": "missing-url", "function": "search", "reason": "drafts have no page"}
        self.write("accepted/citecheck.json", json.dumps({"ignore": [entry]}))
        self.write("accepted/ai-plugin.json", (self.folder / MANIFEST).read_text("utf-8"))
        return "accepted/ai-plugin.json", search_result("url").replace('"url"', '"draft"', 1)
