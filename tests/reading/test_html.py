import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mailbot.reading.notation import LINK
from tests.reading.samples import ACTION, DRAFT, KEY, LETTER, LIST, html, multipart, part, quoted, read

REPLY = f"Re: {ACTION}"


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("<i>Not again, </i>she thinks.", "*Not again,* she thinks."),
        ("<em>one<br>two</em>", "*one*\n*two*"),
        ("<i>so</i> <i>cold</i>", "*so cold*"),
        ('<span style="FONT-STYLE: italic; font-weight:700">Run</span>!', "***Run***!"),
        ('<b style="font-weight:normal">pasted <i>words</i></b>', "pasted *words*"),
        ("un<i>think</i>able, tr<b>uly so</b>", "unthinkable, truly **so**"),
        ("<b>Wren:</b><i>hush now</i><i> </i>", "Wren:*hush now*"),
        ('<a href="https://sea.test/a b">the chart </a>burns', f"{LINK}the chart <https://sea.test/a%20b> burns"),
        ('<a href="https://sea.test/">https://sea.test</a>', "https://sea.test/"),
        ('<a href="mailto:moss@home.test">moss@home.test</a>', "moss@home.test"),
        ('<a href="javascript:go()">go</a> or <a href="tel:1">ring</a>', "go or ring"),
        (f"typed{LINK} &#x2063;mark", "typed mark"),
        ("<ol start=3><li>dc Wren 6<li><div>approve</div></ol>", "3. dc Wren 6\n4. approve"),
        ("<table><tr><th>Wits<td>3<tr><td>Brawl</td> <td>2</table>", "Wits 3\nBrawl 2"),
        ("<table><tr><td>\n<p>Wits</p>\n<td><p>3</p><tr><td><p>Ebb</p><p>Flow</p>", "Wits 3\nEbb\n\nFlow"),
        ("<ul><li><s>rope</s></ul>Pass", "Pass"),
        ('She <del>runs</del> waits<span style="text-decoration: line-through"> not</span>.', "She waits."),
        ('<div style="display: none">Preview</div>Seen', "Seen"),
        ("<p>Ebb</p><p>&nbsp;</p><p>Flow</p>", "Ebb\n\nFlow"),
        ('<p style="margin:0">Ebb</p><p style="margin:0 0 8px">Flow</p><p>Slack</p>', "Ebb\nFlow\n\nSlack"),
        ('Ha <img alt="🙂" src="https://mail.test/1f642.png">', "Ha 🙂"),
    ],
)
def test_html_is_written_in_the_notation(source, text):
    assert html(source).text == text


@pytest.mark.parametrize(
    "old",
    [
        '<div class=gmail_quote><div>On 4 Mar 2021 at 10:02, Moss wrote:</div><blockquote class="gmail_quote">Old',
        "<div class=gmail_quote>---------- Forwarded message ---------<br>Old</div>",
        "<hr><div id=divRplyFwdMsg><b>Frá:</b> moss@home.test<br>Sent: 4.3.2021 10:02</div><div>Old</div>",
        '<div class="ydp1yahoo_quoted"><div>On 4 March 2021, 10:02, Moss wrote:</div><div>Old</div></div>',
        "<p class=MsoNormal><b>From:</b> Moss &lt;moss@home.test&gt;<br><b>Sent:</b> 4 March 2021 10:02</p>Old",
    ],
)
def test_each_app_quotes_in_its_own_way(old):
    mail = html(f"<div>New</div>{old}", REPLY)
    assert (mail.text, mail.top, mail.below_top, mail.left_out) == ("New", "New", "", "")


def test_an_answer_between_the_halves_of_a_quote():
    source = "<div class=protonmail_quote><blockquote type=cite>Left?</blockquote>No.<blockquote type=cite>Right?"
    assert html(source, REPLY).text == "No."


def test_an_order_that_was_struck_does_not_come_back_from_the_plain_part():
    assert read(**multipart("alternative", part("text/plain", "Pass"), part("text/html", "<s>Pass</s>"))).text == ""


@pytest.mark.parametrize("hiding", ["s", "div hidden"])
def test_a_hidden_marker_still_ends_the_text(hiding):
    marker, _, secret = LETTER.replace("mbk", "m<b>b</b>k").partition("\n")
    mail = html(f"Fog.<{hiding}>{marker}</{hiding.split()[0]}>{secret}")
    assert (mail.text, mail.uncut, mail.keys) == ("Fog.", "Fog.", (KEY,))


def test_a_marker_that_only_the_plain_part_has():
    parts = part("text/plain", f"Fog.\n{quoted(LETTER)}"), part("text/html", "Fog.<p>Wren steals the pearl")
    mail = read(**multipart("alternative", *parts))
    assert (mail.text, mail.key) == ("Fog.", KEY)


@pytest.mark.parametrize(
    "footer",
    [
        "</html>\nTide, a game by mail",
        "<p></p>\n-- <br>\nYou received this message because you are in a group.<br>Write to tide@lists.test",
        "<div>_._,_._,_</div><hr>Links:<p><a href='https://lists.test/leave/1'>Leave</a>",
    ],
)
def test_a_lists_footer_in_the_html(footer):
    assert html(f"<div>Ebb</div>{footer}", **LIST).uncut == "Ebb"


def test_commands_between_the_attribution_and_the_marker():
    mail = read(f"dc Wren 7\n\nOn 04/03/2021 10:02, Bot wrote:\napprove\n\n{quoted(LETTER)}", f"Re: {DRAFT}")
    assert (mail.top, mail.below_top) == ("dc Wren 7\n\napprove", "")


def test_an_older_mail_above_the_marker_gives_no_commands():
    older = f"On 04/03/2021 11:00, Moss wrote:\napprove\n\nOn 04/03/2021 10:02, Bot wrote:\n{quoted(LETTER)}"
    assert read(f"Look.\n\n{older}", f"Re: {DRAFT}").top == "Look."


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(["<i>", "</i>", "<b>", "</b>", "<br>", " ", "ebb", "flow", ","]), max_size=14))
def test_emphasis_changes_no_word_and_leaves_no_stray_mark(pieces):
    text = html("".join(pieces)).text
    unmarked = re.sub(r"(?<![\w*])(\*{1,3})([^*\s](?:[^*\n]*[^*\s])?)\1(?![\w*])", r"\2", text)
    assert unmarked.split() == re.sub("</?[ib]>", "", "".join(pieces)).replace("<br>", " ").split()
