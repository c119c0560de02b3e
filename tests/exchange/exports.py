"""Small exports in each format, written the way their engines write them."""

import io
import json
import zipfile

from PIL import Image

OLD = "https://old.example"


def jsonl(*posts):
    return "".join(
        json.dumps({"body": "Words."} | post, ensure_ascii=False) + "\n" for post in posts
    )


def wxr(*items, site=OLD):
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/"
  xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:wp="https://wordpress.org/export/1.2/">
<channel><title>Old &amp; Good</title><link>{site}</link><wp:wxr_version>1.2</wp:wxr_version>
<wp:author><wp:author_login>ed</wp:author_login>
<wp:author_display_name>The Editor</wp:author_display_name></wp:author>
{"".join(items)}
</channel></rss>
"""


def item(number, slug, body="Words.", *, title=None, extra="", site=OLD, **fields):
    fields = {
        "post_id": number,
        "post_name": slug,
        "post_date_gmt": "2014-05-06 07:08:09",
        "status": "publish",
        "post_type": "post",
    } | fields
    tags = "".join(f"<wp:{key}>{value}</wp:{key}>" for key, value in fields.items())
    return f"""<item><title>{slug if title is None else title}</title>
<link>{site}/2014/05/{slug}/</link><guid>{site}/?p={number}</guid><dc:creator>ed</dc:creator>
<content:encoded><![CDATA[{body}]]></content:encoded>{tags}{extra}</item>
"""


def term(name, domain="category"):
    return f'<category domain="{domain}" nicename="{name.lower()}">{name}</category>'


def category(number, slug, parent="", extra=""):
    return f"""<wp:category><wp:term_id>{number}</wp:term_id>
<wp:category_nicename>{slug}</wp:category_nicename><wp:category_parent>{parent}</wp:category_parent>
<wp:cat_name>{slug.title()}</wp:cat_name>{extra}</wp:category>"""


def meta(key, value, tag="postmeta"):
    pair = f"<wp:meta_key>{key}</wp:meta_key><wp:meta_value>{value}</wp:meta_value>"
    return f"<wp:{tag}>{pair}</wp:{tag}>"


def comment(number, body, parent=0, approved=1):
    return f"""<wp:comment><wp:comment_id>{number}</wp:comment_id>
<wp:comment_author>Reader {number}</wp:comment_author>
<wp:comment_author_url>http://</wp:comment_author_url>
<wp:comment_content><![CDATA[{body}]]></wp:comment_content>
<wp:comment_approved>{approved}</wp:comment_approved>
<wp:comment_parent>{parent}</wp:comment_parent></wp:comment>"""


def ghost(*posts, settings=None, **tables):
    defaults = {
        "html": "<p>Words.</p>",
        "status": "published",
        "published_at": "2021-03-24T04:34:10.000Z",
    }
    rows = [
        {"id": f"{number:024}", "title": post["slug"]} | defaults | post
        for number, post in enumerate(posts, 1)
    ]
    pairs = [{"key": key, "value": value} for key, value in (settings or {}).items()]
    data = {"posts": rows, "settings": pairs} | tables
    return json.dumps({"db": [{"meta": {"version": "6.0.0"}, "data": data}]}, indent=1)


def picture(colour="red"):
    output = io.BytesIO()
    Image.new("RGB", (4, 3), colour).save(output, "PNG")
    return output.getvalue()


def zipped(files):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return output.getvalue()


def told(report):
    return "\n".join(report.lines(100))
