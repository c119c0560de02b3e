"""Making an uploaded image fit to serve, within a bounded amount of memory."""

import math
from io import BytesIO

from PIL import AvifImagePlugin, ExifTags, Image, ImageCms, ImageOps

from blog.content.media import filetypes
from blog.content.media.cleaner import Cleaned
from blog.content.media.cleaning import exif
from blog.errors import Invalid, TooLarge

# In millions of pixels. Each is what its decoder can do in about 250 MB.
LIMITS = {
    "a JPEG": 70,  # decoded straight to a fraction of its size
    "a progressive JPEG": 52,  # all its coefficients are held: a 50-megapixel phone's fit
    "a progressive JPEG with full colour detail": 30,
    "a PNG": 52,
    "a GIF": 52,
    "a TIFF": 26,  # it may be turned upright as it is read, in a copy
    "a BMP": 52,
    "an icon": 16,
    "a WebP": 14,  # these two are copied three times on their way out of the decoder
    "an AVIF": 14,
    "an animation": 14,
}
MAX_WIDTH = 2400  # sharp across a wide column on a high-density screen
COPY_WIDTHS = (480, 960, 1440)  # a thumbnail, a phone, and the text column at double density
QUALITY = 84  # above this, files grow much faster than they improve
WEBP_EFFORT = 2  # of 6: twice as fast as the default, for files a few percent larger
WEBP_MAX_SIDE = 16_383  # the format's own limit
MAX_KEPT_PIXELS = 12_000_000  # of one that is scaled down: a very tall one gets narrower still
BAND_PIXELS = 1_000_000  # converted and scaled at a time, so that no second whole copy is made

# By extension: Pillow's name for the format, ours, and what it is stored as.
_FORMATS = {
    "jpg": ("JPEG", "a JPEG", "jpg"),
    "png": ("PNG", "a PNG", "png"),
    "gif": ("GIF", "a GIF", "gif"),
    "webp": ("WEBP", "a WebP", "webp"),
    "avif": ("AVIF", "an AVIF", "webp"),
    "tiff": ("TIFF", "a TIFF", "png"),
    "bmp": ("BMP", "a BMP", "png"),
    "ico": ("ICO", "an icon", "png"),
}
_ON_ITS_SIDE = (5, 6, 7, 8)  # EXIF orientations

Size = tuple[int, int]


def prepare(data: bytes, extension: str, name: str) -> Cleaned:
    """An image that is upright, at most MAX_WIDTH wide if still, and free of metadata.

    It is encoded anew only if need be, so a second pass changes nothing.
    """
    Image.MAX_IMAGE_PIXELS = None  # LIMITS are lower, and are checked before any decoding
    AvifImagePlugin.DEFAULT_MAX_THREADS = 2  # each thread takes memory
    try:
        return _prepare(data, extension, name)
    except (
        OSError,
        SyntaxError,
        ValueError,
        EOFError,
        IndexError,
        TypeError,
        RuntimeError,
    ) as error:
        raise Invalid(
            f"{name} is damaged or cut short. Open it in an image editor and save it again.", "file"
        ) from error


def _prepare(data: bytes, extension: str, name: str) -> Cleaned:
    reader, kind, stored_as = _FORMATS[extension]
    # Merely to open a WebP takes memory for all its pixels.
    if extension == "webp" and _exceeds(size := _webp_size(data), kind):
        return _undecoded(data, extension, size, kind, name)
    image = Image.open(BytesIO(data), formats=[reader])
    if _exceeds(image.size, kind := _kind(image, kind)):
        return _undecoded(data, extension, image.size, kind, name)
    if kind == "an animation":
        if extension == "avif":
            raise Invalid(f"{name} is an animated AVIF. Save it as WebP, GIF or MP4.", "file")
        image.load()
        return Cleaned(exif.strip(data, extension), extension, *image.size)

    size, mode = image.size, image.mode
    still, orientation = _still(image)
    del image  # a WebP's decoder holds its pixels twice more
    if extension == stored_as and orientation == 1 and size[0] <= MAX_WIDTH and mode != "CMYK":
        data = exif.strip(data, extension)
    else:
        stored_as = "png" if extension == "gif" else stored_as
        data, size = exif.strip(_encode(still, stored_as), stored_as), still.size
    copies = _copies(still, filetypes.of_copies(stored_as))
    saving = {width: copy for width, copy in copies.items() if len(copy) < len(data)}
    return Cleaned(data, stored_as, *size, saving)


def _kind(image: Image.Image, kind: str) -> str:
    """The entry of LIMITS that an image comes under."""
    if image.format in ("GIF", "PNG", "WEBP", "AVIF") and getattr(image, "is_animated", False):
        return "an animation"
    if kind != "a JPEG" or not image.info.get("progressive"):
        return kind
    blocks = [across * down for _, across, down, _ in image.layer]  # type: ignore[attr-defined]
    is_full = sum(blocks) > 1.5 * max(blocks)
    return "a progressive JPEG with full colour detail" if is_full else "a progressive JPEG"


def _exceeds(size: Size, kind: str) -> bool:
    return math.prod(size) > LIMITS[kind] * 1_000_000


def _undecoded(data: bytes, extension: str, size: Size, kind: str, name: str) -> Cleaned:
    """Refuse an image too large to decode, unless it is a tall one that can be served as it is."""
    is_servable = extension in exif.FORMATS and size[0] <= MAX_WIDTH
    if is_servable and not _exceeds(size, "a JPEG") and exif.strip(data, extension) == data:
        return Cleaned(data, extension, *size)
    raise TooLarge(
        f"{name} has more than {LIMITS[kind]} million pixels, the limit for {kind}. "
        "Scale it down first.",
        "file",
    )


def _webp_size(data: bytes) -> Size:
    if data.startswith(b"VP8X", 12):
        return int.from_bytes(data[24:27], "little") + 1, int.from_bytes(data[27:30], "little") + 1
    if data.startswith(b"VP8L", 12):
        sides = int.from_bytes(data[21:25], "little")
        return (sides & 0x3FFF) + 1, (sides >> 14 & 0x3FFF) + 1
    sides = int.from_bytes(data[26:30], "little")
    return sides & 0x3FFF, sides >> 16 & 0x3FFF


def _still(image: Image.Image) -> tuple[Image.Image, int]:
    """The image scaled down and upright, and the orientation that it had."""
    if image.format == "TIFF":
        image.load()  # which turns it upright
    orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
    width = image.height if orientation in _ON_ITS_SIDE else image.width
    scale = min(1, MAX_WIDTH / width, math.sqrt(MAX_KEPT_PIXELS / math.prod(image.size)))
    size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    image.draft(None, size)  # a JPEG can be decoded straight to a fraction of its size
    still = _scaled(image, size)
    image.close()
    still.getexif()[ExifTags.Base.Orientation] = orientation
    ImageOps.exif_transpose(still, in_place=True)
    return still, orientation


def _scaled(image: Image.Image, size: Size) -> Image.Image:
    """The image in RGB or RGBA at that size, made band by band."""
    corner = _in_rgb(image.crop((0, 0, 1, 1)))
    scaled = Image.new(corner.mode, size)
    scaled.info = corner.info
    ratio = image.height / scaled.height
    rows = max(1, int(BAND_PIXELS / image.width / ratio))
    reach = math.ceil(3 * ratio) + 1  # of the filter, beyond a band's own rows
    for top in range(0, scaled.height, rows):
        bottom = min(top + rows, scaled.height)
        start, end = top * ratio, min(bottom * ratio, image.height)
        first, last = max(0, int(start) - reach), min(image.height, int(end) + reach)
        band = _in_rgb(image.crop((0, first, image.width, last)))
        own = (0, start - first, image.width, end - first)
        scaled.paste(band.resize((size[0], bottom - top), Image.Resampling.LANCZOS, own), (0, top))
    return scaled


def _copies(still: Image.Image, extension: str) -> dict[int, bytes]:
    """Narrower versions, by width."""
    if still.height > WEBP_MAX_SIDE:
        return {}
    widths = (width for width in COPY_WIDTHS if width < still.width)
    return {width: _encode(_narrowed(still, width), extension) for width in widths}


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
