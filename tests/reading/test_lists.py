import pytest

from mailbot.reading import is_list_made
from tests.reading.samples import ACTION, LIST, multipart, part, raw, read

WREN, MOSS, TIDE = "wren@home.test", "moss@home.test", "tide@lists.test"
REWRITTEN = LIST | {"From": f"Wren via Tide <{TIDE}>"}
MAILMAN_3 = REWRITTEN | {"X_Mailman_Version": "3.3.9"}
MAILMAN_2 = REWRITTEN | {"X_Mailman_Version": "2.1.39", "X_BeenThere": TIDE}
SYMPA = REWRITTEN | {"X_Sequence": "12"}
GOOGLE = REWRITTEN | {"X_Google_Group_Id": "1"}
FOOTER = part("text/plain", f"Tide mailing list: write to tide-leave@{TIDE[5:]}")


@pytest.mark.parametrize(
    ("headers", "author"),
    [
        (LIST | {"Reply_To": MOSS, "X_Original_From": MOSS}, WREN),
        (MAILMAN_3 | {"X_MailFrom": [MOSS, WREN], "Reply_To": f"{MOSS}, {WREN}", "X_Original_From": MOSS}, WREN),
        (MAILMAN_3 | {"X_MailFrom": WREN, "Reply_To": TIDE, "Cc": WREN}, WREN),
        (MAILMAN_3 | {"X_MailFrom": "srs@relay.test", "Reply_To": WREN}, WREN),
        (MAILMAN_3 | {"X_MailFrom": f"prvs=77aa={WREN}", "Reply_To": f"{MOSS}, {WREN}"}, WREN),
        (MAILMAN_3 | {"X_MailFrom": "srs@relay.test", "Reply_To": f"{MOSS}, {WREN}"}, None),
        (MAILMAN_2 | {"From": f"Wren über Tide <{TIDE}>", "Reply_To": f"Wren <{WREN}>", "Cc": f"Wren <{MOSS}>"}, WREN),
        (LIST | {"From": "Wren <dmarc-noreply@lists.test>"}, None),
        (LIST | {"From": "dmarc-noreply@lists.test", "X_Ecartis_Version": "1", "X_Original_Sender": WREN}, WREN),
        (LIST | {"From": "00a1f-dmarc-request@lists.test"}, "00a1f-dmarc-request@lists.test"),
        (MAILMAN_3 | {"From": TIDE, "Reply_To": TIDE, "X_Original_From": MOSS}, None),
        (MAILMAN_2 | {"Reply_To": TIDE, "Cc": WREN}, WREN),
        (MAILMAN_2 | {"Reply_To": f"{MOSS}, Wren <{WREN}>"}, WREN),
        (MAILMAN_2 | {"Reply_To": f"Wren <{MOSS}>, Wren <{WREN}>"}, None),
        (MAILMAN_2 | {"From": TIDE, "Cc": MOSS}, None),
        (SYMPA | {"X_Original_From": f"Wren <{WREN}>", "Reply_To": MOSS}, WREN),
        (SYMPA | {"X_Original_From": [MOSS, WREN]}, None),
        (SYMPA | {"X_Original_From": WREN, "X_Mailman_Version": "3.3.9", "X_MailFrom": MOSS, "Cc": MOSS}, None),
        (GOOGLE | {"X_Original_From": WREN, "X_Original_Sender": WREN}, WREN),
        (GOOGLE | {"X_Original_From": MOSS, "X_Original_Sender": WREN}, None),
        ({"List_Id": "<tide.groups.io>", "From": "wren=home.test@groups.io"}, WREN),
        ({"List_Id": "<tide.crew.groups.io>", "From": "wren=home.test@groups.io"}, WREN),
        (LIST | {"From": "wren=home.test@elsewhere.test"}, "wren=home.test@elsewhere.test"),
    ],
)
def test_the_author_behind_the_list(headers, author):
    mail = read(**headers)
    assert (mail.author, mail.doubt is None, mail.via_list) == (author, author is not None, True)


@pytest.mark.parametrize(
    "headers",
    [
        {"List_Id": "Tide v1.2 <Tide.lists.test>", "List_Post": "NO"},
        {"List_Id": "<other.name.test>", "List_Post": f"<https://lists.test/post>, <mailto:{TIDE}?subject=x>"},
        {"Mailing_List": f"list {TIDE}; contact tide+owners@lists.test"},
    ],
)
def test_the_posting_address(headers):
    assert read(**headers).lists == {TIDE}


def test_a_moved_message_id():
    assert read(**LIST, X_Orig_Message_Id="<first@home>").message_id == "<first@home>"


def test_a_wrapped_post_reads_as_the_post():
    inner = part("message/rfc822", raw("Ebb", Message_ID="<inner@home>", X_Mailbot_Letter="resolution").decode())
    mail = read(**multipart("mixed", inner, FOOTER), **MAILMAN_3)
    assert (mail.author, mail.message_id, mail.text, mail.own) == (WREN, "<inner@home>", "Ebb", True)


def test_an_attached_mail_is_not_a_wrapped_post():
    parts = part("text/plain", "Look."), part("message/rfc822", raw("Ebb", From=MOSS).decode()), FOOTER
    mail = read(**multipart("mixed", *parts), **MAILMAN_3, X_MailFrom=WREN, Reply_To=WREN)
    assert (mail.author, mail.text) == (WREN, "Look.")


EBB, PICTURE = part("text/plain", "Ebb"), part("image/png", "x")
BY_SYMPA = part("text/plain", "Be kind.", "MIME-Version: 1.0")
TWO_PARTS = part(
    "multipart/alternative; boundary=in", multipart("", EBB, part("text/html", "Ebb"), boundary="in")["body"]
)


@pytest.mark.parametrize("post", [[EBB], [TWO_PARTS], [EBB, PICTURE]])
@pytest.mark.parametrize("header", [[], [BY_SYMPA]])
@pytest.mark.parametrize("footer", [[], [BY_SYMPA]])
def test_sympas_own_parts_are_dropped_and_the_post_is_not(header, post, footer):
    assert read(**multipart("mixed", *header, *post, *footer), **SYMPA).text == "Ebb"


def test_text_after_a_picture_is_no_footer():
    assert read(**multipart("mixed", EBB, PICTURE, part("text/plain", "Flow")), **SYMPA).text == "Ebb\nFlow"


@pytest.mark.parametrize(("header", "post"), [("Be kind.", "Ebb"), (f"Sent to {TIDE}", f"Is {TIDE} up?")])
def test_a_short_post_below_an_unmarked_header_is_kept(header, post):
    parts = part("text/plain", header), part("text/plain", post)
    assert read(**multipart("mixed", *parts), **SYMPA).text.endswith(post)


def test_addresses_that_many_people_share():
    assert all(map(is_list_made, ["DMARC-noreply@lists.test", "tide-bounces@lists.test"]))
    assert not any(map(is_list_made, [WREN, "00a1f-dmarc-request@lists.test", "wren=home.test@groups.io"]))


def test_digests():
    assert read(**multipart("digest", "\n" + raw().decode()), **LIST).digest
    assert read(subject="Tide Digest, Vol 3, Issue 9", **LIST).digest
    assert not read(subject="Re: Tide Digest, Vol 3, Issue 9", **LIST).digest
    assert not read(subject=f"{ACTION} - time to digest", **LIST).digest
