"""The notation of story text, as HTML and as Markdown."""

import html
import re
import time
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mailbot.letters.typesetting import as_html, as_markdown
from mailbot.reading.notation import LINK

SIGNS = ["*", "**", "***", "_", " ", " ", "\n", "\n\n", "oak", "שלום", "走", "1.", *"()[]<>!&\"'\\`#-\0", LINK]
MARKUP = ["<b>", "&lt;", "http://a.example/", " <https://b.example>", "mailto:c@d", " <javascript:e>", "![f](g)"]
TEXTS = st.lists(st.sampled_from(SIGNS + MARKUP) | st.text(max_size=2), max_size=40).map("".join)


def inside(text):
    return html.unescape(as_html(text).removeprefix('<p dir="auto">').removesuffix("</p>"))


@pytest.mark.parametrize(
    "text",
    [
        *("2 * 3 * 4", "2*3*4", "* * *", "***", "* one\n* two", "snake_case_name", "*unclosed", "closed*"),
        *("f*ck this sh*t", "f*** that s***", "__init__", "^_^ or ^_^", "(*) and (*)", "*.txt or *.md", "****x****"),
        *(
            "javascript:alert(1)",
            "ftp://example.org",
            "http://",
            "mailto:",
            "xhttp://a",
            f"mailto:a@b?body={'я' * 300}",
        ),
    ],
)
def test_what_is_not_notation_stays_as_typed(text):
    assert inside(text) == text.replace("\n", "<br/>\n")


@pytest.mark.parametrize(
    ("text", "as_page", "as_file"),
    [
        ("*a* _b_ **c**", "<em>a</em> <em>b</em> <strong>c</strong>", "*a* *b* **c**"),
        ("***a***", "<em><strong>a</strong></em>", "***a***"),
        ("**a *b***", "<strong>a <em>b</em></strong>", "**a *b***"),
        ("*a _b_ c*", "<em>a b c</em>", "*a b c*"),
        ("*a _b* c_", "<em>a _b</em> c_", r"*a \_b* c\_"),
        ("*one\ntwo*", "<em>one<br/>\ntwo</em>", "*one  \ntwo*"),
        ("*one\n\ntwo*", '*one</p>\n<p dir="auto">two*', "\\*one\n\ntwo\\*"),
        ("彼は*走った*。", "彼は<em>走った</em>。", "彼は*走った*。"),
        (f"{LINK}*a* b <http://c>", '<a href="http://c"><em>a</em> b</a>', "[*a* b](<http://c>)"),
        (f"Look!{LINK}a <http://c>", 'Look!<a href="http://c">a</a>', r"Look\![a](<http://c>)"),
        (f"{LINK}a <javascript:b>", "a <javascript:b>", "a &lt;javascript:b&gt;"),
        (f"{LINK} - one", "- one", r"\- one"),
        ("1. one\n    # two", "1. one<br/>\n# two", "1\\. one  \n\\# two"),
    ],
)
def test_notation(text, as_page, as_file):
    assert (inside(text), as_markdown(text)) == (as_page, as_file)


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("See https://a.example/_b_/c_.", "https://a.example/_b_/c_"),
        ("_See https://a.example/b_c_", "https://a.example/b_c"),
        ("(*https://a.example/b_(c)*)!", "https://a.example/b_(c)"),
        ("<mailto:a@b.example>", "mailto:a@b.example"),
        ("“HTTP://a.example/я?b=1&c=%20”", "HTTP://a.example/%D1%8F?b=1&c=%20"),
    ],
)
def test_where_a_bare_address_ends(text, address):
    assert ElementTree.fromstring(as_html(text)).find(".//a").get("href") == address


@settings(max_examples=500)
@given(TEXTS)
def test_html_is_well_formed_and_holds_every_word_and_no_markup_of_the_senders(text):
    tree = ElementTree.fromstring(f"<p>{as_html(text)}</p>")
    for node in tree.iter():
        assert node.tag in ("p", "br", "em", "strong", "a")
        assert set(node.attrib) <= {"dir", "href"}
        assert re.match(r"(?i)https?://|mailto:", node.get("href", "mailto:"))
    # An address that has words of its own is in the link, so what is shown may lack it.
    shown = iter("".join(tree.itertext()))
    words = re.sub(r"(?i)<(https?://|mailto:)[^\s<>]+>", "", text.replace("\0", "")) if LINK in text else text
    assert all(sign in shown for sign in words if sign.isalnum())


@settings(max_examples=500)
@given(TEXTS)
def test_markdown_has_the_same_links_and_no_other_markup(text):
    links = [node.get("href") for node in ElementTree.fromstring(f"<p>{as_html(text)}</p>").iter("a")]
    unescaped = re.sub(r"\\[^!]", "x", as_markdown(text).replace("\\\\", "x")).replace("\\![", "[")
    assert "![" not in unescaped
    link = re.compile(r"\[([^\[\]]*)\]\(<([^<>]*)>\)")
    assert len(link.findall(unescaped)) == len(links)
    assert not re.search(r"(?m)[<>\[\]`#_|~]|^(    |[-+=*] |\d+\. )", link.sub(r"x\1", unescaped))


@pytest.mark.parametrize("unit", ["*a ", "*a _b ", "a* ", "*a* ", LINK, f"{LINK}a <http://", ")", " <http://a", "\n "])
def test_a_long_text_of_any_shape_takes_little_time(unit):
    text, start = f"{LINK}http://a" + unit * 30_000 + " b_ b*" * 10_000, time.process_time()
    as_html(text), as_markdown(text)
    assert time.process_time() - start < 5
