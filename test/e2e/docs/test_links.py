"""The manual's links."""

import re

from support import REPOSITORY

README = REPOSITORY / "README.md"
DOCS = sorted((REPOSITORY / "docs").glob("*.md"))


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def local_links(page):
    links = re.findall(r'(?:\]\(|<img src=")([^)"]+)', re.sub(r"`[^`\n]*`", "", prose(page)))
    return [link for link in links if "://" not in link]


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


def test_every_link_leads_to_a_file_and_a_heading_that_exist():
    pages = [README, REPOSITORY / "packaging/notices/NOTICE.md", *DOCS]
    links = [(page, link) for page in pages for link in local_links(page)]
    assert links
    assert [f"{page.name}: {link}" for page, link in links if not leads_somewhere(page, link)] == []


def test_the_readmes_table_lists_every_page():
    table = prose(README).partition("\n## Docs\n")[2]
    assert DOCS
    assert [page.name for page in DOCS if f"(docs/{page.name})" not in table] == []
