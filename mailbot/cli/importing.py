"""`mailbot import`: a game's old mail becomes the chronicle's past."""

from __future__ import annotations

import sys
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from engine.mistakes import Mistake
from mailbot.cli.shell import config_option, database_of

if TYPE_CHECKING:
    from mailbot.intake.moving_in.shelving import Change
    from mailbot.intake.moving_in.sifting import Sieve

_MOST_NAMED, _MOST_CHARACTERS = 10, 40


@click.command("import")
@click.argument("chronicle")
@click.argument("path", type=click.Path(path_type=Path), required=False)
@click.option("--list", "lists", multiple=True, metavar="ADDRESS", help="A former address of the list.")
@click.option("--storyteller", "storytellers", multiple=True, metavar="ADDRESS", help="A former storyteller.")
@click.option("--dry-run", is_flag=True, help="Say what would be imported, and change nothing.")
@config_option
def import_(
    config_path: Path,
    chronicle: str,
    path: Path | None,
    lists: tuple[str, ...],
    storytellers: tuple[str, ...],
    dry_run: bool,
) -> None:
    """Make a game's old posts its past.

    PATH is an mbox, a Maildir or a folder of archives. Without it, the old mail that the first run set aside is read.
    No points are spent, and no mail is sent.
    """
    from mailbot.games import Directory, Games
    from mailbot.intake.moving_in import archives
    from mailbot.intake.moving_in.shelving import Shelf
    from mailbot.intake.moving_in.sifting import Reason, Sieve

    with database_of(config_path) as (config, database):
        with database.reading() as records:
            game = Games(Directory(config, records), records, time.time()).named(chronicle)
            sieve = Sieve(game, _addresses("--list", lists), _addresses("--storyteller", storytellers))
        mail = archives.mail_in(path) if path else archives.set_aside(database)
        with click.progressbar(mail, label="Reading", show_pos=True, file=sys.stderr, update_min_steps=50) as bar:
            for found in bar:
                sieve.take(found)
        if not sieve.mails:
            none = f"No mail was found in {path}." if path else "The first run set no mail aside. Name an archive."
            raise Mistake("\n".join([none, *_some(sieve.details[Reason.UNREADABLE])]))
        sieve.check_lists()
        shelf, label = Shelf(database, game.id, sieve), "Comparing" if dry_run else "Writing"
        with click.progressbar(length=len(sieve.posts), label=label, file=sys.stderr) as progress:
            for done in shelf.fill(dry_run):
                progress.update(done)
    for line in (*_taken(sieve, shelf.changes, dry_run), *_skipped(sieve)):
        # Strangers wrote some of this, and a terminal obeys control characters.
        click.echo("".join(each if each.isprintable() else "?" for each in line))


def _addresses(option: str, typed: Iterable[str]) -> list[str]:
    from mailbot.reading.headers import addresses

    for each in typed:
        if not addresses(each):
            raise Mistake(f'{option}: "{each}" is not a mail address.')
    return [address for each in typed for address in addresses(each)]


def _taken(sieve: Sieve, changes: Counter[Change], dry_run: bool) -> Iterator[str]:
    from engine.gametime import spell_stamp
    from engine.names import counted
    from mailbot.intake.moving_in.shelving import Change

    new = f"{counted(changes[Change.NEW_POST], 'post')} and {counted(changes[Change.NEW_RESOLUTION], 'resolution')}"
    yield f"Read {counted(sieve.mails, 'mail')}. {'Would add' if dry_run else 'Added'} {new}."
    for change, words in {
        Change.NEWER: "Later versions that would replace" if dry_run else "Later versions that replaced",
        Change.THERE_ALREADY: "In the story already",
        Change.FILE_LEFT_OUT: "Attachments left out, as only pictures go in the book",
    }.items():
        if changes[change]:
            yield f"{words}{' an imported one' * (change is Change.NEWER)}: {changes[change]}."
    if sieve.posts:
        yield f"The stamps run from {spell_stamp(min(sieve.posts))} to {spell_stamp(max(sieve.posts))}."
    if names := Counter(post.name for posts in sieve.posts.values() for post in posts.values() if post.name):
        shown = [f"{name} ({count})" for name, count in names.most_common()]
        yield f"Characters: {', '.join(_some(shown, _MOST_CHARACTERS))}."
    if dry_run:
        yield "This was a dry run, so nothing has changed."


def _skipped(sieve: Sieve) -> Iterator[str]:
    from engine.gametime import spell_stamp
    from mailbot.intake.moving_in.sifting import Reason

    reasons = {
        Reason.TALK: "talk: a reply, or a subject that is not a post's",
        Reason.REPLACED: "replaced by a later version, or a second copy",
        Reason.OTHERS_CHARACTER: "for a character whose own player or storyteller also posted at that stamp",
        Reason.NOT_TO_THE_LIST: f"not addressed to {' or '.join(sorted(sieve.lists))}, so it may be secret",
        Reason.KEY: "holding a key or a quoted private letter",
        Reason.OWN: "the bot's own",
        Reason.ROBOT: "automatic mail and digests",
        Reason.DRAFT: "drafts that were never sent",
        Reason.FROM_START: f"stamped at or after the chronicle's `start`, {spell_stamp(sieve.start)}",
        Reason.OTHER_TAG: "under another tag. If it is a former title, add it to `formerly` in the config",
        Reason.NO_STORYTELLER: "resolutions by no storyteller. For a former one, add --storyteller ADDRESS",
        Reason.BAD_STAMP: "with a stamp that cannot be read",
        Reason.NO_WORDS: "with no words",
        Reason.UNREADABLE: "unreadable",
    }
    if sieve.skipped:
        yield ""
        yield "Skipped:"
    for reason in (each for each in reasons if sieve.skipped[each]):
        yield f"{sieve.skipped[reason]:7}  {reasons[reason]}"
        if reason is not Reason.NOT_TO_THE_LIST:
            details = [each for each, _ in sieve.details[reason].most_common()]
        else:
            details = [f"If {each} was the list, run this again with: --list {each}" for each in sieve.likely_lists()]
            details = details and ["Never name a person's address: their secret actions would become public.", *details]
            details = details or ["If the list had another address, run this again with: --list ADDRESS"]
        yield from (f"{'':9}  {each}" for each in _some(details))


def _some(lines: Iterable[str], most: int = _MOST_NAMED) -> list[str]:
    every = list(lines)
    return every if len(every) <= most else [*every[:most], f"and {len(every) - most} more"]
