"""Making an attached picture fit for mail: upright, scaled down, and with nothing in it but its pixels.

Pillow is imported where it is used, as most runs meet no picture.
"""

import base64
import warnings
from collections.abc import Callable
from contextlib import suppress
from io import BytesIO
from typing import TYPE_CHECKING, NamedTuple

from engine import Mistake

if TYPE_CHECKING:
    from PIL.Image import Image

# The MIME subtype, and the bytes.
PictureFile = tuple[str, bytes]
# Finds a picture's file by its id.
PictureLoader = Callable[[int], PictureFile]

# A map's labels can be read at this size, by zooming in on a phone.
LONGEST_SIDE = 1600
# The largest phone cameras make JPEGs of 200 million pixels, which can be decoded at an eighth of their width.
MOST_PHOTO_PIXELS = 250_000_000
# Any other picture, a progressive JPEG too, must be held whole, at four bytes a pixel.
MOST_PIXELS = 64_000_000

_FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "BMP", "TIFF")
_UNREADABLE = "It is not a picture that I can read: send a JPEG, PNG, GIF, WebP, BMP or TIFF, not HEIC or SVG."
_TOO_LARGE = (
    f"It has too many pixels: the most is {MOST_PHOTO_PIXELS // 10**6} million for a camera's JPEG, "
    f"and {MOST_PIXELS // 10**6} million for any other picture."
)
_PALETTE = 256
_SMALL_FILE = 20_000


class Scaled(NamedTuple):
    data: bytes
    subtype: str
    width: int


def scaled(data: bytes) -> Scaled:
    """Of an animation, the first frame. Raises `Mistake` and nothing else, whatever the bytes."""
    from PIL import Image

    # Pillow refuses at twice this. Its own setting would refuse a phone's largest photos.
    Image.MAX_IMAGE_PIXELS = MOST_PHOTO_PIXELS // 2
    try:
        with warnings.catch_warnings(action="ignore"):
            image = _decoded(data)
            is_drawing = image.getcolors(_PALETTE) is not None
            # Even at the same size this makes a new image, which cannot read the file's metadata back in.
            image = image.resize(_fitted(image), Image.Resampling.LANCZOS)
            return _encoded(_in_srgb(image), is_drawing)
    except Image.DecompressionBombError:
        raise Mistake(_TOO_LARGE) from None
    except Exception:  # A damaged file makes the decoders raise errors of every kind.
        raise Mistake(_UNREADABLE) from None


def data_uri(file: PictureFile) -> str:
    subtype, data = file
    return f"data:image/{subtype};base64,{base64.b64encode(data).decode()}"


def _decoded(data: bytes) -> "Image":
    """Upright, opaque and in RGB."""
    from PIL import Image, ImageOps

    image: Image.Image = Image.open(BytesIO(data), formats=_FORMATS)
    # Many phones write MPO, which is a JPEG with more pictures after it.
    is_photo = image.format in ("JPEG", "MPO") and not image.info.get("progressive")
    if image.width * image.height > (MOST_PHOTO_PIXELS if is_photo else MOST_PIXELS):
        raise Image.DecompressionBombError
    image.draft(None, _fitted(image))
    image.load()
    with suppress(Exception):  # Damaged metadata is no reason to refuse the picture.
        ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith("I;16"):  # Converting would clip these greys to white.
        image = image.convert("I").point(lambda grey: grey / 256).convert("L")
    if image.has_transparency_data:
        return _on_backdrop(image if image.mode == "RGBA" else image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")


def _fitted(image: "Image") -> tuple[int, int]:
    scale = min(LONGEST_SIDE / max(image.size), 1)
    return round(image.width * scale) or 1, round(image.height * scale) or 1


def _on_backdrop(image: "Image") -> "Image":
    """Black lines on nothing vanish in dark mode, and white ones in light mode, so each gets the other behind it."""
    from PIL import Image, ImageStat

    ((darkest, _),) = ImageStat.Stat(image.convert("L"), image.getchannel("A")).extrema
    backed = Image.new("RGB", image.size, "#222" if darkest > 200 else "white")
    backed.paste(image, mask=image)
    backed.info = image.info
    return backed


def _in_srgb(image: "Image") -> "Image":
    """The colour profile is dropped with the other metadata, and a phone's photo would look faded without it."""
    if profile := image.info.get("icc_profile"):
        with suppress(Exception):  # The profile is damaged, or is for other colours than RGB.
            from PIL import ImageCms

            ImageCms.profileToProfile(image, BytesIO(profile), ImageCms.createProfile("sRGB"), inPlace=True)
    return image


def _encoded(image: "Image", is_drawing: bool) -> Scaled:
    """JPEG smears lines and lettering, so it is chosen only where it saves a third of a large file."""
    from PIL.Image import Quantize

    image.info = {}
    png, jpeg = BytesIO(), BytesIO()
    (image.quantize(_PALETTE, Quantize.MEDIANCUT) if is_drawing else image).save(png, "PNG")
    image.save(jpeg, "JPEG", quality=82, subsampling="4:4:4", optimize=True)
    file, subtype = (jpeg, "jpeg") if png.tell() > max(jpeg.tell() * 1.5, _SMALL_FILE) else (png, "png")
    return Scaled(file.getvalue(), subtype, image.width)
