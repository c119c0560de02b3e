import pytest

from blog.indexer.command import catch_up
from tests.exchange.exports import item, term, wxr

EXPORT = wxr(
    item(1, "rye", "<script>x()</script>", title="Rye &amp;lt;i&amp;gt;", extra=term("Bread"))
)


@pytest.fixture
def upload(db, admin):
    """Send a file, let the indexer run the job, and return the address of its report."""

    def send(content, name="old.xml", **fields):
        sent = admin.post("/admin/import", data=fields, files={"file": (name, content)})
        assert "<progress data-job" in admin.get(sent.headers["location"]).text
        catch_up(db)
        return sent.headers["location"]

    return send


def test_an_upload_is_imported_and_reported(db, admin, client, upload):
    report = admin.get(upload(EXPORT, "../../old.xml", categories="tags")).text
    assert "The import is done" in report
    assert "Rye &lt;i&gt;" in report
    assert client.get("/tags/bread").status_code == 200
    for old in ("/2014/05/rye/", "/?p=1"):
        moved = client.get(old)
        assert (moved.status_code, moved.headers["location"]) == (301, "/posts/rye")
    assert not list(db.folder.glob("uploads/*"))


def test_a_trial_changes_nothing_until_it_is_confirmed(db, admin, client, upload):
    address = upload(EXPORT, dry_run="yes")
    assert "Import it now" in admin.get(address).text
    assert client.get("/posts/rye").status_code == 404
    admin.post(address)
    catch_up(db)
    assert client.get("/categories/bread").status_code == 200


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
