"""The readable text of HTML and Markdown."""

import re
from collections.abc import Iterator
from typing import Any

from lxml import etree

from explorer.core import progress
from explorer.core.text.cleaning import clean_chunks

_UNREAD = "head script style noscript template svg nav button select iframe rt rp annotation".split()  # noqa: SIM905
_PARAGRAPHS = "p h1 h2 h3 h4 h5 h6 blockquote pre ul ol dl table figure hr section article header footer"
_LINES = "div li tr dt dd caption figcaption address aside form summary"
_BREAKS = dict.fromkeys(_PARAGRAPHS.split(), 2) | dict.fromkeys(_LINES.split(), 1)
_SPACES = re.compile(r"[ \t\n\f]+")
# XHTML may close any element at once, but an HTML parser would read on as if it were still open.
_SELF_CLOSED = re.compile(r"<(title|script|style|iframe|textarea)\b[^<>]*/>")
_FRONT_MATTER = re.compile(r"---\n[a-z][\w-]*:.*?\n(---|\.\.\.)\n", re.DOTALL)


def html_text(html: str) -> str:
    """What a browser shows of a page, without its menus; only its main part, if it names one."""
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    page = etree.fromstring(_SELF_CLOSED.sub("", html).encode() or b" ", parser)
    if page is None:
        return ""
    etree.strip_elements(page, *_UNREAD, with_tail=False)
    main = page.xpath("(//main | //*[@role='main'])[normalize-space()]")
    return clean_chunks(_shown(main[0] if main else page))


def markdown_text(markdown: str) -> str:
    """The words without their markup. Lines stay lines, and `<s>` stays as written."""
    from markdown_it import MarkdownIt

    def report(*_: object) -> bool:
        progress.report("Reading Markdown")
        return False

    parser = MarkdownIt("js-default", {"breaks": True})
    # A rule that never matches is the parser's only hook for progress, and so for Cancel.
    parser.block.ruler.before("table", "progress", report)
    parser.inline.ruler.before("text", "progress", report)
    settings = _FRONT_MATTER.match(markdown, 0, 100_000)
    return html_text(parser.render(markdown[settings.end() :] if settings else markdown))


def _shown(root: Any) -> Iterator[str]:
    """Runs of text with the line breaks that the elements between them call for."""
    breaks, preformatted, after_space = 0, 0, True
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        progress.report("Reading the page")
        opens = event == "start"
        if opens and element.get("hidden") is not None:
            walk.skip_subtree()
            continue
        breaks = max(breaks, _BREAKS.get(element.tag, 0)) + (opens and element.tag == "br")
        preformatted += (element.tag == "pre" and element.get("hidden") is None) * (1 if opens else -1)
        run = (element.text if opens else element is not root and element.tail) or ""
        if preformatted:
            run = run.removeprefix("\n") if element.tag == "pre" else run
        else:
            run = _SPACES.sub(" ", " " + run if element.tag in ("td", "th") else run)
            run = run.lstrip(" ") if after_space or breaks else run
        if run:
            body = run.rstrip("\n")
            yield "\n" * breaks + body
            breaks, after_space = len(run) - len(body), run.endswith(" ")
