"""Checks the relative links of some Markdown files."""
import pathlib
import re
import sys


def anchors(page):
    headings = re.findall(r"^#+ (.*)$", page.read_text(), re.M)
    return {""} | {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


broken = []
for page in map(pathlib.Path, sys.argv[1:]):
    for file, anchor in re.findall(r"\]\(([\w./-]*\.md|(?=#))#?([\w-]*)\)", page.read_text()):
        target = page.parent / file if file else page
        if not target.is_file() or anchor not in anchors(target):
            broken.append(f"{page.name}: {file}#{anchor}")
sys.exit("\n".join(broken) or 0)
