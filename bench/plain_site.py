"""The yardstick for `publish`: the same pages, built by MkDocs with Material and nothing else."""

from pathlib import Path

from bs4 import BeautifulSoup

from bench.measure import Cost, python

_CONFIG = """site_name: Yardstick
theme: {name: material, font: false}
nav: [index.md]
not_in_nav: "*"
"""


def write_like(site: Path, folder: Path) -> int:
    """Writes the words of each page of `site` as plain Markdown. Returns how many there are."""
    pages = list(site.rglob("index.html"))
    for page in pages:
        html = page.read_text(encoding="utf-8")
        article = html[html.find("<article") : html.rfind("</article>")]
        words = BeautifulSoup(article, "html.parser").get_text(" ").split()
        plain = ["".join(filter(str.isalnum, word)) for word in words]
        paragraphs = (" ".join(plain[n : n + 80]) for n in range(0, len(plain), 80))
        target = folder / "docs" / page.relative_to(site).with_suffix(".md")
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text("# Page\n\n" + "\n\n".join(paragraphs), encoding="utf-8")
    (folder / "mkdocs.yml").write_text(_CONFIG, encoding="utf-8")
    return len(pages)


def build(folder: Path, output: Path) -> Cost:
    return python("-m", "mkdocs", "build", "--quiet", "--site-dir", output, cwd=folder)
