"""A book as EPUB 3: a zip of XHTML documents, their pictures, and a package file that lists them."""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path
from uuid import NAMESPACE_URL, uuid5
from xml.parsers import expat
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from mailbot.letters import rendering, typesetting
from mailbot.letters.book import Book
from mailbot.letters.enclosures import ending_for
from mailbot.letters.pictures import PictureLoader
from mailbot.letters.views import Page, Picture
from mailbot.reading.notation import as_typed

MEDIA_TYPE = "application/epub+zip"
# XML forbids these, or advises against them. They can be in a name or a title, as well as in prose.
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def epub(book: Book, templates: Path | None, load_picture: PictureLoader, now: float) -> bytes:
    file = BytesIO()
    with ZipFile(file, "w") as archive:
        _Binder(book, archive, templates, load_picture, datetime.fromtimestamp(now, UTC)).bind()
    return file.getvalue()


class _Binder:
    def __init__(
        self, book: Book, archive: ZipFile, templates: Path | None, load_picture: PictureLoader, now: datetime
    ) -> None:
        self.book, self.archive, self.load_picture, self.now = book, archive, load_picture, now
        self.templates = rendering.new_environment(templates, self._picture_uri)
        self.templates.filters["prose"] = typesetting.as_xhtml
        # What the package file must list: the documents in reading order, and each picture's file and subtype.
        self.documents: list[str] = []
        self.pictures: dict[int, tuple[str, str]] = {}

    def bind(self) -> None:
        # An e-reader knows the format by this, which must come first and uncompressed.
        self._write("mimetype", MEDIA_TYPE, ZIP_STORED)
        self._write("META-INF/container.xml", self._xml("container.xml"))
        self._write("book/style.css", self._render("style.css"))
        for name in ("title", "nav", "cast"):
            self._add_document(name, self._xml(f"{name}.xhtml"))
        chapters = zip(self.book.chapters, _by_chapter(self.book.story()), strict=True)
        for number, (chapter, pages) in enumerate(chapters, 1):
            self._add_document(f"chapter-{number}", self._xml("chapter.xhtml", chapter=chapter, pages=pages))
        package = self._xml(
            "package.opf",
            # It stays the same as the story grows, so that a library can know a new edition.
            identifier=uuid5(NAMESPACE_URL, f"mailbot:{self.book.title}/{self.book.reader}").urn,
            modified=f"{self.now:%Y-%m-%dT%H:%M:%SZ}",
            documents=self.documents,
            pictures=self.pictures.values(),
        )
        self._write("book/package.opf", package)

    def _add_document(self, name: str, text: str) -> None:
        self.documents.append(name)
        self._write(f"book/{name}.xhtml", text)

    def _picture_uri(self, picture: Picture) -> str:
        """A picture joins the book when a template first shows it."""
        if picture.id not in self.pictures:
            subtype, data = self.load_picture(picture.id)
            file = f"pictures/{len(self.pictures) + 1}.{ending_for(subtype)}"
            self._write(f"book/{file}", data, ZIP_STORED)
            self.pictures[picture.id] = file, subtype
        return self.pictures[picture.id][0]

    def _render(self, template: str, **view: object) -> str:
        return as_typed(self.templates.get_template(f"epub/{template}").render(**self.book.front_matter, **view))

    def _xml(self, template: str, **view: object) -> str:
        """An e-reader would refuse the `<br>` that a chronicle's own template may have, so that is a fault."""
        text = _NOT_XML.sub("", self._render(template, **view))
        try:
            expat.ParserCreate().Parse(text, True)
        except expat.ExpatError as error:
            raise rendering.MalformedXml(
                f"epub/{template}, with its macros, makes no well-formed XML: {error}."
            ) from None
        return text

    def _write(self, name: str, data: str | bytes, compression: int = ZIP_DEFLATED) -> None:
        self.archive.writestr(ZipInfo(name), data, compression)


def _by_chapter(story: Iterable[tuple[int, Page]]) -> Iterator[list[Page]]:
    chapter: list[Page] = []
    for opens, page in story:
        if opens and chapter:
            yield chapter
            chapter = []
        chapter.append(page)
    if chapter:
        yield chapter
