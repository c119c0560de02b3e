import pytest
from selectolax.lexbor import LexborHTMLParser

from blog.exchange.importing import uploads, workspace
from blog.indexer.command import catch_up
from tests.exchange.exports import OLD, item, term, wxr

EXPORT = wxr(
    item(1, "rye", "<script>x()</script>", title="Rye &amp;lt;i&amp;gt;", extra=term("Bread"))
)


@pytest.fixture
def upload(db, admin):
    """Send a file, let the indexer check it, and return the address of its report."""

    def send(content, name="old.xml", sitemaps=(), **fields):
        files = [("file", (name, content)), *(("sitemap", each) for each in sitemaps)]
        sent = admin.post("/admin/import", data=fields, files=files)
        assert "<progress data-job" in admin.get(sent.headers["location"]).text
        catch_up(db)
        return sent.headers["location"]

    return send


@pytest.fixture
def go_on(db, admin):
    def confirm(address):
        going = admin.post(address).headers["location"]
        catch_up(db)
        return going

    return confirm


def test_an_upload_is_written_only_once_it_is_confirmed(db, admin, client, upload, go_on):
    address = upload(EXPORT, "../../old.xml", categories="tags")
    assert "1 will be public" in admin.get(address).text
    assert client.get("/posts/rye").status_code == 404
    report = admin.get(go_on(address)).text
    assert "The import is done" in report
    assert "Rye &lt;i&gt;" in report
    assert client.get("/tags/bread").status_code == 200
    for old in ("/2014/05/rye/", "/?p=1"):
        moved = client.get(old)
        assert (moved.status_code, moved.headers["location"]) == (301, "/posts/rye")
    assert not list(db.folder.glob("uploads/*"))


def test_only_the_first_answer_counts(admin, client, upload, go_on):
    address = upload(EXPORT)
    going = admin.post(address).headers["location"]
    assert admin.post(address, data={"do": "discard"}).headers["location"] == going
    assert [go_on(address), go_on(address), go_on(going)] == [going] * 3
    assert client.get("/posts/rye").status_code == 200
    assert "Import it now" not in admin.get(address).text


@pytest.mark.parametrize("ending", ["discarded", "abandoned"])
def test_an_upload_that_is_not_wanted_is_deleted(db, admin, upload, go_on, monkeypatch, ending):
    address = upload(EXPORT)
    if ending == "discarded":
        admin.post(address, data={"do": "discard"})
    else:
        monkeypatch.setattr(uploads, "KEPT_SECONDS", -60)
        uploads.clean_up(db)
    assert not list(db.folder.glob("uploads/*"))
    assert "Upload it again" in admin.get(go_on(address)).text


def test_an_import_that_had_to_wait_needs_no_second_upload(db, admin, upload, go_on, monkeypatch):
    monkeypatch.setattr(workspace, "LOCK_SECONDS", 0)
    address = upload(EXPORT)
    with workspace.opened(db):
        failed = go_on(address)
    assert "Try again" in admin.get(failed).text
    assert "The import is done" in admin.get(go_on(failed)).text


def test_what_a_sitemap_leaves_out_can_be_published_in_bulk(admin, client, upload, go_on, publish):
    own = publish("Own", status="draft")
    export = wxr(*(item(n, f"p{n}") for n in (1, 2, 3)), item(4, "p4", status="draft"))
    address = upload(export, sitemaps=[("sitemap.txt", f"{OLD}/2014/05/p1/")])
    assert "1 will be public, and 3 will not" in admin.get(address).text
    assert "Review and publish" in admin.get(go_on(address)).text
    page = LexborHTMLParser(admin.get("/admin/import/withheld").text)
    boxes = page.css("section[aria-label*=sitemap] [name=post]")
    ticked = [box.attributes["value"] for box in boxes]
    admin.post("/admin/import/withheld", data={"post": [*ticked, own.id]})
    seen = [client.get(f"/posts/{slug}").status_code for slug in ("p2", "p3", "p4", "own")]
    assert seen == [200, 200, 404, 404]


def test_changed_texts_can_be_taken(client, upload, go_on):
    go_on(upload(wxr(item(1, "rye", "One loaf"))))
    go_on(upload(wxr(item(1, "rye", "Two loaves")), update="on"))
    assert "Two loaves" in client.get("/posts/rye").text


def test_a_broken_upload_says_where_it_is_broken(admin, upload):
    assert "old.xml, line 9" in admin.get(upload(EXPORT[:-60])).text


def test_the_download_is_an_export_that_imports(admin, publish, upload):
    publish("Rye")
    download = admin.post("/admin/export")
    assert download.headers["content-disposition"].endswith('.zip"')
    report = admin.get(upload(download.content, "export.zip")).text
    assert "a Kindred export" in report
    assert "left as they are: 1." in report


def test_only_the_owner_can_import_or_export(client):
    assert client.post("/admin/import", files={"file": ("old.xml", EXPORT)}).status_code == 401
    assert client.post("/admin/export").status_code == 401
