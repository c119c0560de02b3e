import json
from xml.etree import ElementTree

import numpy as np
import pytest

TABLE = """\
Blog\tflour\toven\tquery\tindex
Café <b> & co\t1200\t900\t0\t10
Crumbs\t4\t5\t0\t1
Tables\t0\t0\t7\t2
Rows\t0\t1\t9\t4
"""


@pytest.fixture
def cluster(command, tmp_path):
    def run(*options, text=TABLE, encoding="utf-8"):
        (tmp_path / "counts.txt").write_bytes(text.encode(encoding))
        return command("cluster", tmp_path / "counts.txt", *options)

    return run


def merges(cluster, **file):
    result = cluster("--method", "hierarchical", "--metric", "pearson", "--json", **file)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)["merges"]


def test_the_hierarchy_lists_each_merge_with_its_pearson_distance(cluster):
    first, _, last = merges(cluster)
    assert first["members"] == ["Tables", "Rows"]
    assert first["distance"] == round(1 - np.corrcoef([0, 0, 7, 2], [0, 1, 9, 4])[0, 1], 6)
    assert len(last["members"]) == 4


@pytest.mark.parametrize("metric", ["cosine", "pearson"])
@pytest.mark.parametrize(
    "options",
    [
        ("--init", "kmeans++"),
        ("--init", "random"),
        ("--init", "range"),
        ("--method", "hierarchical"),
    ],
)
def test_every_method_finds_the_two_subjects(cluster, metric, options):
    found = json.loads(cluster("--k", 2, "--metric", metric, "--json", *options).stdout)
    groups = sorted(sorted(group["members"]) for group in found["clusters"])
    assert groups == [["Café <b> & co", "Crumbs"], ["Rows", "Tables"]]


@pytest.mark.parametrize("method", ["kmeans", "hierarchical"])
def test_the_text_and_the_picture_name_every_row(cluster, tmp_path, method):
    printed = cluster("--method", method, "--svg", tmp_path / "out.svg").stdout
    titles = ElementTree.parse(tmp_path / "out.svg").findall(".//{*}a/{*}title")
    assert sorted(title.text for title in titles) == ["Café <b> & co", "Crumbs", "Rows", "Tables"]
    assert all(title.text in printed for title in titles)


@pytest.mark.parametrize(
    "file",
    [
        {"text": TABLE.replace("\n", "\r\n"), "encoding": "utf-16"},
        {"text": TABLE.replace("\t", ";").replace("1200", "1.200"), "encoding": "cp1252"},
        {"text": TABLE.replace("\t", ",").replace("1200", '"1,200"'), "encoding": "utf-8-sig"},
        {"text": "My counts\n\n" + TABLE + "Total\t1204\t906\t16\t17\n"},
        {"text": TABLE.replace("\t0", "\t").replace("\t9\t", "\t9.0\t")},
        {"text": TABLE.removeprefix("Blog\t")},
        {"text": TABLE.replace("\n", "\tremark\n")},
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(cluster, file):
    assert merges(cluster, **file) == merges(cluster)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no table"),
        (TABLE.split("\n", 1)[1], "Line 1 should name the words"),
        (TABLE.replace("\t7", "\tn/a"), "Line 4 has “n/a” for “query”"),
        (TABLE.replace("\t7", "\t-7"), "Line 4 has “-7”"),
        (TABLE.replace("\t7", ""), "Line 4 has 4 cells"),
        ("Blog,a,b\n" + "x,1,2\n" * 3001, "the limit is 3,000"),
    ],
    ids=range(6),
)
def test_a_bad_table_is_refused_with_its_cause(cluster, text, message):
    result = cluster(text=text)
    assert result.exit_code == 1
    assert message in result.stderr


def test_more_clusters_than_rows_are_refused(cluster):
    assert "too few for 5 clusters" in cluster("--k", 5).stderr


def groups_of(result):
    return sorted(sorted(group["members"]) for group in json.loads(result.stdout)["clusters"])


@pytest.mark.parametrize("rows", [("Crumbs", "Rows"), ("crumbs", "4")])
def test_kmeans_starts_from_the_rows_that_are_named(cluster, rows):
    text = "Blog,a,b\nOne,9,0\nCrumbs,9,2\nThree,9,6\nRows,9,7\nFive,0,9\n"
    found = cluster("--from", rows[0], "--from", rows[1], "--json", text=text)
    assert groups_of(found) == [["Crumbs", "One"], ["Five", "Rows", "Three"]]
    found = cluster("--from", rows[1], "--from", "Five", "--json", text=text)
    assert groups_of(found) == [["Crumbs", "One", "Rows", "Three"], ["Five"]]


@pytest.mark.parametrize("init", ["kmeans++", "random", "range"])
def test_the_other_starts_are_picked_when_too_few_rows_are_named(cluster, init):
    found = cluster("--from", "Rows", "--k", 2, "--init", init, "--json")
    assert groups_of(found) == [["Café <b> & co", "Crumbs"], ["Rows", "Tables"]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--from", "Crumb"), "Is it “Crumbs”?"),
        (("--from", "Rows", "--from", "Tables", "--k", 1), "too many for --k 1"),
        (("--from", "Rows", "--method", "hierarchical"), "has no starts"),
    ],
)
def test_a_start_that_cannot_be_used_is_refused(cluster, options, message):
    assert message in cluster(*options).stderr
