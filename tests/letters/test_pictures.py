"""Scaling pictures for mail."""

import random
import struct
from contextlib import suppress
from io import BytesIO

import pytest
from PIL import ExifTags, Image, ImageCms

from engine import Mistake
from mailbot.letters.pictures import scaled
from tests.letters.samples import drawn_map, saved

FORMATS = ["JPEG", "PNG", "GIF", "WEBP", "BMP", "TIFF"]


def opened(data):
    return Image.open(BytesIO(scaled(data).data)).convert("RGB")


def photo(size=(300, 200)):
    return Image.frombytes("RGB", (60, 40), random.Random(1).randbytes(7200)).resize(size)


@pytest.mark.parametrize("form", ["JPEG", "PNG", "WEBP", "TIFF"])
def test_a_photo_is_turned_upright_and_loses_its_metadata(form):
    exif, profile = Image.Exif(), ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = 6, "Mill Lane"
    data = saved(photo(), form, exif=exif, comment="Mill Lane", xmp=b"Mill Lane", icc_profile=profile)
    picture = scaled(data + b"Mill Lane")
    image = Image.open(BytesIO(picture.data))
    assert (picture.subtype, picture.width, image.size) == ("jpeg", 200, (200, 300))
    assert b"Mill Lane" not in picture.data
    assert all(name.startswith("jfif") for name in image.info)


def test_a_map_is_scaled_down_and_stays_a_png():
    picture = scaled(drawn_map())
    assert (picture.subtype, picture.width) == ("png", 1600)


@pytest.mark.parametrize(("ink", "backdrop"), [("black", (255, 255, 255)), ("white", (34, 34, 34))])
def test_lines_on_nothing_get_a_backdrop_that_shows_them(ink, backdrop):
    image = Image.new("RGBA", (40, 40))
    image.paste(ink, (10, 10, 20, 20))
    assert opened(saved(image)).getpixel((0, 0)) == backdrop


def test_an_animation_gives_its_first_frame():
    red, blue = (Image.new("RGB", (9, 9), colour) for colour in ("red", "blue"))
    assert opened(saved(red, "GIF", save_all=True, append_images=[blue])).getpixel((0, 0)) == (255, 0, 0)


def test_deep_greys_stay_grey():
    assert opened(saved(Image.new("I;16", (9, 9), 0x8000))).getpixel((0, 0)) == (128, 128, 128)


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "RGBA", "CMYK", "I", "F"])
def test_every_kind_of_colour(mode):
    assert scaled(saved(Image.new(mode, (5000, 1)), "TIFF")).width == 1600


def test_the_largest_photo_of_a_phone_is_taken():
    assert scaled(saved(Image.new("L", (16320, 12240)), "JPEG")).width == 1600


@pytest.mark.parametrize("side", [9_000, 60_000])
def test_too_many_pixels_are_refused_by_the_header_alone(side):
    data = saved(photo(), "BMP")
    with pytest.raises(Mistake, match="too many pixels"):
        scaled(data[:18] + struct.pack("<ii", side, side) + data[26:])


@pytest.mark.parametrize(
    "data", [b"", b"<svg/>", b"\0\0\0\x18ftypheic", saved(photo(), "PPM"), drawn_map()[:999]], ids=len
)
def test_other_files_are_refused(data):
    with pytest.raises(Mistake, match="not a picture that I can read"):
        scaled(data)


@pytest.mark.parametrize("form", FORMATS)
def test_a_damaged_file_raises_nothing_but_a_mistake(form):
    chance, whole = random.Random(form), saved(photo((12, 8)), form)
    for _ in range(40):
        data = bytearray(whole)
        data[chance.randrange(len(data))] = chance.randrange(256)
        with suppress(Mistake):
            scaled(bytes(data))
