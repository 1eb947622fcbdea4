"""What a file really holds, whatever it is called."""

import enum
import re

from ...diagnostics import File, Problems
from ...formats.tolerant_json import load_json
from ...language import marked

_PNG_MARK = b"\x89PNG\r\n\x1a\n"
_IMAGE_MARKS = (b"\xff\xd8\xff", b"GIF8", b"RIFF", b"BM")
_OBJ_LINE = re.compile(r"^[ \t]*(?:v[ \t]+[-+.\d]|mtllib[ \t])", re.MULTILINE)
_LOGIN = re.compile(r"type=.?password|log[ -]?in\b|sign[ -]?in\b|登录|登入", re.IGNORECASE)
_CAPTCHA = re.compile(r"captcha|验证码|just a moment", re.IGNORECASE)
_SHARE = re.compile(r"分享|网盘|提取码|\bshared?\b", re.IGNORECASE)
_DOWNLOAD = re.compile(r"download|下载", re.IGNORECASE)
_LOOKED_AT = 200_000


class Content(enum.Enum):
    GEOMETRY = marked("a Bedrock geometry")
    BBMODEL = marked("a Blockbench project")
    JAVA = marked("a Java JSON model")
    OBJ = marked("an OBJ model")
    PNG = marked("a PNG image")
    ANIMATION = marked("an animation file")
    OTHER_IMAGE = marked("an image that is not a PNG")
    OTHER_JSON = marked("JSON of another kind")
    LOGIN_PAGE = marked("a login page")
    CAPTCHA_PAGE = marked("a captcha page")
    SHARE_PAGE = marked("a share page")
    DOWNLOAD_PAGE = marked("a page with a download button")
    WEB_PAGE = marked("a web page")
    UNKNOWN = marked("nothing that the client reads")

    @property
    def is_page(self) -> bool:
        return self.name.endswith("_PAGE")


ENDINGS = {
    Content.GEOMETRY: ".json",
    Content.JAVA: ".json",
    Content.BBMODEL: ".bbmodel",
    Content.OBJ: ".obj",
    Content.PNG: ".png",
    Content.ANIMATION: ".json",
}


def content_of(file: File, problems: Problems) -> Content | None:
    """None, with a problem reported, for JSON that does not parse. Raises `UnreadableFile`."""
    start = file.read()[:16]
    if start.startswith(_PNG_MARK):
        return Content.PNG
    if start.startswith(_IMAGE_MARKS):
        return Content.OTHER_IMAGE
    text = file.text[:_LOOKED_AT].lstrip()
    if text.startswith("<") and not text.startswith("<lz>"):
        return _page(text)
    if text.startswith(("{", "[", "//", "/*")):
        document = load_json(file, problems)
        return None if document is None else _json(document)
    return Content.OBJ if _OBJ_LINE.search(text) else Content.UNKNOWN


def _json(document: object) -> Content:
    if not isinstance(document, dict):
        return Content.OTHER_JSON
    if "minecraft:geometry" in document or any(key.startswith("geometry.") for key in document):
        return Content.GEOMETRY
    if "outliner" in document or ("meta" in document and "elements" in document):
        return Content.BBMODEL
    if "elements" in document or "parent" in document:
        return Content.JAVA
    return Content.ANIMATION if isinstance(document.get("animations"), dict) else Content.OTHER_JSON


def _page(text: str) -> Content:
    """Nearly every page has a link to log in, so its title counts first."""
    title = re.search(r"<title[^>]{0,200}>([^<]*)", text, re.IGNORECASE)
    kinds = (
        (_CAPTCHA, Content.CAPTCHA_PAGE),
        (_SHARE, Content.SHARE_PAGE),
        (_LOGIN, Content.LOGIN_PAGE),
        (_DOWNLOAD, Content.DOWNLOAD_PAGE),
    )
    found = (kind for part in (title[1] if title else "", text) for mark, kind in kinds if mark.search(part))
    return next(found, Content.WEB_PAGE)
