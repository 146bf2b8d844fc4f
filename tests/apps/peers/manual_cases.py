"""The demo, the examples of every --help, and the commands and links of the manual."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from manual_shell import Shell
from stand_ins import write_stand_ins

ROOT = Path(__file__).resolve().parents[3]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)


def test_demo():
    subprocess.run([ROOT / "apps/examples/demo.sh", "demo", "--alpha", "2"], check=True)
    links = re.findall("href='(.*?)'", Path("demo/index.html").read_text())
    reports = {name: Path("demo", name).read_text() for name in links}
    shown = {re.search(r"<h1>sluice (\w+)", page)[1] for page in reports.values()}
    commands = {name.split()[1] for name, _ in helps("sluice") if " " in name}
    assert commands - shown == {"info", "generate", "import", "export", "states"}
    for name, page in reports.items():
        assert page.index("id='result'") < page.index("<figure") < page.index("<h2>Summary"), name
    assert "--alpha 2" in reports["report.html"]
    assert "label 3 to label 4" in reports["compare.html"]
    assert "Pearson's correlation for each pair of regions" in reports["correlate.html"]
    row_labels = re.findall(r"font-size='11'>(\d+)<", reports["track.html"])
    assert row_labels == [str(label) for label in range(1, 19)]


def helps(command):
    """The help of a command, and of each that it lists."""
    text = subprocess.run([*command.split(), "--help"], check=True, capture_output=True).stdout
    yield command, text.decode()
    listing = re.search(r"[A-Z] is one of:\n(.*?)\n\n", text.decode(), re.S)
    for name in re.findall(r"^  (\w+)", listing[1] if listing else "", re.M):
        yield from helps(f"{command} {name}")


def test_help():
    """Each example runs as it is printed, in an empty folder."""
    shell = Shell()
    for command, text in [*helps("sluice"), *helps("sluice-bench")]:
        found = re.search(r"Examples?:\n(.*?)(?:At full size:\n(.*))?\Z", text, re.S)
        assert found and command in found[1], f"{command} --help has no example"
        example, large = found[1], found[2] or ""
        wrapped = re.findall(r"^\S.*", example + large, re.M)
        assert not wrapped, f"{command} --help has a line too long to be pasted: {wrapped}"
        shell.enter(f"{command} --help")
        shell.run_as_written(example)
        shell.run_smaller(large)
    shell.conclude()


def test_pages():
    """A page's blocks run in order, among stand-ins for the files that a reader would bring."""
    own = Path("stand-ins").resolve()
    own.mkdir()
    os.chdir(own)
    write_stand_ins()
    os.chdir(own.parent)
    shell = Shell()
    for page in PAGES:
        shutil.copytree(own, shell.enter(page.name), dirs_exist_ok=True)
        for language, text in FENCED.findall(page.read_text()):
            named = re.match(r"# (\S+\.\w+)\n", text)
            if language == "sh":
                shell.run_smaller(text)
            elif language == "python":
                shell.run_python(text)
            elif language == "ini" and named:
                (shell.folder / named[1]).write_text(text)
            elif language in ("c", "cuda", "fortran", "cmake"):
                shell.skip(f"a block of {language}", "fragments are not compiled")
    shell.conclude()


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", page.read_text()), re.M)
    names = [re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings]
    return {*names, *(f"{name}-{n}" for name in names for n in range(1, names.count(name)))}


def test_links():
    broken, count = [], 0
    for page in PAGES:
        prose = re.sub("`[^`]*`", "", FENCED.sub("", page.read_text()))
        for path, anchor in re.findall(r"\]\(([^)#:\s]*)(?:#([^)]*))?\)", prose):
            target = page.parent / path if path else page
            count += 1
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    print(count, "links")
    assert count and not broken, broken
