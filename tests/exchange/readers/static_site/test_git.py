import os
from datetime import UTC, datetime

import pytest
from dulwich import porcelain

from tests.exchange.readers.static_site.pages import post

TEXT = "".join(f"Line {number} of a long note.\n" for number in range(20))


def commit(folder, year):
    with (
        porcelain.open_repo_closing(folder)
        if (folder / ".git").exists()
        else porcelain.init(folder) as repo
    ):
        names = {
            *map(os.fsdecode, repo.open_index()),
            *(str(path.relative_to(folder)) for path in folder.glob("[!.]*/*.md")),
        }
        repo.get_worktree().stage(sorted(names))
        moment = datetime(year, 6, 1, tzinfo=UTC).timestamp()
        who = b"A <a@example.org>"
        return repo.get_worktree().commit(
            b"Write", who, who, commit_timestamp=moment, author_timestamp=moment, sign=False
        )


def test_an_undated_file_has_the_date_of_its_first_commit_under_any_name(write, read):
    folder = write({"notes/a.md": TEXT})
    commit(folder, 2015)
    (folder / "notes/a.md").unlink()
    commit(write({"notes/b.md": TEXT + "More", "notes/c.md": "Other"}), 2018)
    assert {file: entry.date.year for file, entry in read({}).items()} == {
        "notes/b.md": 2015,
        "notes/c.md": 2018,
    }


def test_a_shallow_clone_dates_nothing(write, read):
    last = commit(write({"notes/a.md": TEXT}), 2024)
    assert read({".git/shallow": last})["notes/a.md"].date.year == 2000


def test_the_repositorys_settings_run_nothing(write, read, tmp_path):
    commit(write({"notes/a.md": TEXT}), 2015)
    run = f"touch {tmp_path}/ran"
    config = f"[core]\nfsmonitor = {run}\npager = {run}\n[diff]\nexternal = {run}\n"
    assert read({".git/config": config})["notes/a.md"].date.year == 2015
    assert not (tmp_path / "ran").exists()


def test_a_damaged_repository_is_passed_over(read):
    assert read({".git/HEAD": "ref: refs/heads/gone", "a.md": TEXT}).public == {"a.md"}


@pytest.mark.parametrize(
    "rule",
    [
        {".gitignore": "odd\\\nwip/\n!notes/wip/a.md"},
        {".gitignore": "*.md", "notes/.gitignore": "!/b.md"},
        {".git/info/exclude": "/notes/wip"},
    ],
)
def test_what_git_ignores_is_in_doubt(read, rule):
    site = read(rule, "notes/wip/a.md notes/b.md")
    assert (site.in_doubt, site.public) == ({"notes/wip/a.md"}, {"notes/b.md"})


def test_a_committed_file_is_not_ignored(write, read):
    commit(write({"notes/a.md": post()}), 2015)
    assert read({".gitignore": "notes"}).public == {"notes/a.md"}


def test_without_history_an_undated_file_is_older_than_the_rest(write, read):
    os.utime(write({"old.md": TEXT}) / "old.md", (1.2e9, 1.2e9))
    site = read({"copied.md": TEXT}, "dated.md")
    assert (f"{site['copied.md'].date:%F}", site["old.md"].date.year) == ("2021-03-24", 2008)
