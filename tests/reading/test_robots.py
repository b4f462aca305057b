import pytest

from tests.reading.samples import ACTION, KEY, LIST, multipart, part, raw, read


def report(action, returned=None):
    returned = returned or raw(Message_ID=f"<{KEY}@bot.test>").decode()
    return multipart("report", part("message/delivery-status", f"Action: {action}"), part("message/rfc822", returned))


@pytest.mark.parametrize(
    ("headers", "automatic", "bounce"),
    [
        ({"Auto_Submitted": "auto-replied"}, True, False),
        ({"Return_Path": "<>"}, True, False),
        ({"X_Autoreply": "yes"}, True, False),
        ({"Precedence": "auto_reply"}, True, False),
        (LIST | {"subject": f"[Tide] Automatische Antwort: {ACTION}"}, True, False),
        ({"subject": f"Out of Office Re: {ACTION}"}, True, False),
        ({"From": "MAILER-DAEMON"}, True, True),
        ({"From": "postmaster@home.test", "subject": "Warning: message delayed"}, True, False),
        ({"subject": f"Undeliverable: {ACTION} - a delay"}, True, True),
        (report("failed"), True, True),
        (report("delayed"), True, False),
        ({"Auto_Submitted": "no", "Precedence": "bulk", "X_Auto_Response_Suppress": "All"}, False, False),
        ({"From": "postmasterful@home.test"}, False, False),
        ({"subject": "[Tide] Out of office until May"}, False, False),
        ({"subject": "Re: Automatic reply: hello"}, False, False),
        ({"subject": "Delivery failed at 10:00?"}, False, False),
        (multipart("mixed", part("message/rfc822", raw(**report("failed")).decode()), boundary="out"), False, False),
    ],
)
def test_robots(headers, automatic, bounce):
    mail = read(**headers)
    assert (mail.automatic, mail.bounce) == (automatic, bounce)


def test_a_bounce_that_garbles_our_letter_still_gives_its_key():
    mail = read(**report("failed", f"  Message-ID: <{KEY}@bot.test>"), From="mailer-daemon@home.test")
    assert (mail.bounce, mail.keys) == (True, (KEY,))
