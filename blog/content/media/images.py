"""Making an uploaded image fit to serve. This loads Pillow, so import it where it is needed."""

from dataclasses import dataclass
from io import BytesIO

from PIL import ExifTags, Image, ImageCms, ImageOps

from blog.content.media import exif
from blog.errors import Invalid, TooLarge

MAX_PIXELS = 70_000_000  # a 64-megapixel camera fits; decoding one takes up to 280 MB
MAX_WIDTH = 2400  # sharp across a wide column on a high-density screen
COPY_WIDTHS = (480, 960, 1440)  # a thumbnail, a phone, and the text column at double density
QUALITY = 84  # above this, files grow much faster than they improve
WEBP_EFFORT = 2  # of 6: twice as fast as the default, for files a few percent larger
WEBP_MAX_SIDE = 16_383  # the format's own limit

_SERVED = {"JPEG": "jpg", "MPO": "jpg", "PNG": "png", "GIF": "gif", "WEBP": "webp"}
_CONVERTED = {"AVIF": "webp", "TIFF": "png", "BMP": "png", "ICO": "png"}
_READABLE = [name for name in _SERVED | _CONVERTED if name != "MPO"]  # the JPEG reader opens MPO
_ON_ITS_SIDE = (5, 6, 7, 8)  # EXIF orientations


@dataclass(frozen=True)
class Bitmap:
    """An image file that is upright, at most MAX_WIDTH wide if still, and free of metadata."""

    data: bytes
    extension: str
    width: int
    height: int
    still: Image.Image | None  # its pixels, unless it is animated

    def smaller_copies(self, extension: str) -> dict[int, bytes]:
        """Narrower versions by width, where they would save a reader bytes."""
        if self.still is None or self.height > WEBP_MAX_SIDE:
            return {}
        widths = (width for width in COPY_WIDTHS if width < self.width)
        copies = {width: _encode(_narrowed(self.still, width), extension) for width in widths}
        return {width: copy for width, copy in copies.items() if len(copy) < len(self.data)}


def prepare(data: bytes, name: str) -> Bitmap:
    """Make an image fit to serve. It is re-encoded only if need be, so a second pass is a no-op."""
    try:
        return _prepare(Image.open(BytesIO(data), formats=_READABLE), data, name)
    except Image.DecompressionBombError:
        raise _too_many_pixels(name) from None
    except (OSError, SyntaxError, ValueError, EOFError, IndexError, TypeError) as error:
        raise Invalid(
            f"{name} is damaged or cut short. Open it in an image editor and save it again.", "file"
        ) from error


def _prepare(image: Image.Image, data: bytes, name: str) -> Bitmap:
    if image.width * image.height > MAX_PIXELS:
        raise _too_many_pixels(name)
    kind = image.format or ""
    extension = (_SERVED | _CONVERTED)[kind]
    if kind in ("GIF", "PNG", "WEBP", "AVIF") and getattr(image, "is_animated", False):
        if kind == "AVIF":
            raise Invalid(f"{name} is an animated AVIF. Save it as WebP, GIF or MP4.", "file")
        image.load()
        return Bitmap(exif.strip(data, extension), extension, *image.size, None)

    orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
    width = image.height if orientation in _ON_ITS_SIDE else image.width
    fit = kind in _SERVED and orientation == 1 and width <= MAX_WIDTH and image.mode != "CMYK"
    if width > MAX_WIDTH:  # a JPEG can be decoded straight to a fraction of its size
        image.draft(
            None, (image.width * MAX_WIDTH // width, image.height * MAX_WIDTH // width or 1)
        )
    ImageOps.exif_transpose(image, in_place=True)
    still = _narrowed(_in_rgb(image), MAX_WIDTH)
    if not fit:
        extension = "png" if extension == "gif" else extension
        data = _encode(still, extension)
    return Bitmap(exif.strip(data, extension), extension, *still.size, still)


def _in_rgb(image: Image.Image) -> Image.Image:
    """The pixels as RGB or RGBA, with an RGB colour profile as their only metadata."""
    profile = image.info.get("icc_profile") or b""
    if image.mode.startswith("I;16"):
        image = image.point(lambda value: value / 257).convert("L")
    elif image.mode == "CMYK" and profile[16:20] == b"CMYK":
        image = _from_print_colours(image, profile)
    mode = "RGBA" if image.has_transparency_data else "RGB"
    converted = image if image.mode == mode else image.convert(mode)
    converted.info = {"icc_profile": profile} if profile[16:20] == b"RGB " else {}
    return converted


def _from_print_colours(image: Image.Image, profile: bytes) -> Image.Image:
    srgb = ImageCms.createProfile("sRGB")
    try:
        return ImageCms.profileToProfile(image, BytesIO(profile), srgb, outputMode="RGB") or image
    except ImageCms.PyCMSError:
        return image  # browsers ignore a broken profile too


def _narrowed(image: Image.Image, width: int) -> Image.Image:
    if image.width <= width:
        return image
    height = max(1, round(image.height * width / image.width))
    return image.resize((width, height), Image.Resampling.LANCZOS, reducing_gap=2)


def _encode(image: Image.Image, extension: str) -> bytes:
    encoded = BytesIO()
    image.save(
        encoded,
        "JPEG" if extension == "jpg" else extension,
        icc_profile=image.info.get("icc_profile"),
        quality=QUALITY,
        progressive=True,
        method=WEBP_EFFORT,
    )
    return encoded.getvalue()


def _too_many_pixels(name: str) -> TooLarge:
    limit = MAX_PIXELS // 1_000_000
    return TooLarge(f"{name} has more than {limit} million pixels. Scale it down first.", "file")
