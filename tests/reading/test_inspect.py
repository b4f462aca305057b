import json

from click.testing import CliRunner

from mailbot.cli.inspect import inspect
from tests.reading.samples import ACTION, raw


def run(folder, mails, *options):
    paths = [folder / f"{number}.eml" for number in range(len(mails))]
    for path, mail in zip(paths, mails, strict=True):
        path.write_bytes(mail)
    result = CliRunner().invoke(inspect, [*options, *map(str, paths)])
    assert result.exit_code == 0
    return result.output


def test_one_line_for_each_file_even_if_refused(tmp_path):
    mails = raw(), raw(subject="[Tide] Wren - 31/03/21-10:00"), raw("x" * 300_000)
    good, misdated, refused = map(json.loads, run(tmp_path, mails, "--json", "--config", "absent.toml").splitlines())
    assert (good["subject"], good["character"], good["stamp"]) == (ACTION, "Wren", "03/04/21-10:00:00")
    assert (misdated["stamp"], refused["text"]) == (None, None)
    assert "month" in misdated["mistake"]
    assert "limit" in refused["refused"]


def test_readable_output_holds_no_escape_codes(tmp_path):
    output = run(tmp_path, [raw("Ebb\n\x1b]0;Flow")])
    assert "author:      wren@home.test" in output
    assert "\x1b" not in output
