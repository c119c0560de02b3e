import pytest

from blog.content.posts import reading, writing
from blog.content.posts.manuscript import Manuscript
from blog.content.series import deciding, records
from blog.exchange.export.writer import to_folder
from blog.exchange.importing.importer import import_path
from blog.indexer.command import catch_up
from blog.store.database import Database


def everything(db):
    catch_up(db)
    with db.read() as conn:
        found = records.newest(conn, 9, states=(*records.STANDING, "dissolved"), owner=True)
    return {each.name: (each.state, [part.slug for part in each.parts]) for each in found}


@pytest.fixture
def copy(tmp_path):
    with Database(tmp_path / "copy") as other:
        yield other


def test_every_decision_survives_an_export(db, publish, copy, tmp_path):
    rye, oat, _ = (
        [publish(f"{name}, part {number}").id for number in (1, 2, 3)]
        for name in ("Rye", "Oat", "Spelt")
    )
    draft = publish("Crumbs", status="draft").id
    catch_up(db)
    with db.write() as conn:
        ours = records.of_post(conn, rye[0]).id
        deciding.rename(conn, ours, "Dark loaves")
        deciding.arrange(conn, ours, [rye[2], draft, rye[0]])
        deciding.dissolve(conn, records.of_post(conn, oat[0]).id)
        deciding.create(conn, "Planned")
    to_folder(db, tmp_path / "out")
    for _ in range(2):
        import_path(copy, tmp_path / "out")
        assert everything(copy) == everything(db)
    assert everything(copy)["Dark loaves"] == ("confirmed", ["rye-part-3", "crumbs", "rye-part-1"])
    writing.create(copy, Manuscript("Oat, part 4", status="published"))
    assert everything(copy)["Oat"] == ("dissolved", [f"oat-part-{n}" for n in (1, 2, 3, 4)])


def test_a_later_export_brings_new_parts_and_undoes_nothing(db, publish, copy, tmp_path):
    ids = [publish(title).id for title in ("Rye", "Oat")]
    with db.write() as conn:
        ours = deciding.create(conn, "Grains", ids)
    to_folder(db, tmp_path / "first")
    import_path(copy, tmp_path / "first")
    with copy.write() as conn:
        oat = reading.by_slug(conn, "oat").id
        deciding.remove(conn, records.of_post(conn, oat).id, oat)
    spelt = publish("Spelt").id
    with db.write() as conn:
        deciding.add(conn, ours, [spelt])
    to_folder(db, tmp_path / "second")
    import_path(copy, tmp_path / "second")
    assert everything(copy) == {"Grains": ("confirmed", ["rye", "spelt"])}


def test_front_matter_names_a_series(db, load):
    def post(day, *lines):
        return "\n".join(
            ["---", f"title: Loaf {'abcdef'[day]}", f"date: 2020-01-0{day}", *lines, "---", "Hi."]
        )

    load(
        {
            "rye.md": post(1, "series: [Grains]", "series_order: 2"),
            "oat.md": post(2, "series: grains", "series_order: 1"),
            "tin.md": post(2, "series: Tins, pans and trays"),
            "pan.md": post(1, "series: Tins, pans and trays", "series_order: soon"),
            "jam.md": post(3, "series:"),
        }
    )
    load({"spelt.md": post(4, "series: GRAINS")})
    assert everything(db) == {
        "grains": ("confirmed", ["oat", "rye", "spelt"]),
        "Tins, pans and trays": ("confirmed", ["pan", "tin"]),
    }
