import pytest

from tests.exchange.readers.static_site.pages import post

SITE = {
    "astro.config.mjs": "export default {site: 'https://old.example'}",
    "src/content.config.ts": """
        const a = defineCollection({loader: glob({base: './writing', pattern: ['**/[^_]*.md']})});
        export const collections = {blog: a};""",
    "src/pages/p/[...slug].astro": "import {posts} from '@/lib/posts'",
}


def test_a_collection_is_public_if_a_page_shows_it(read):
    code = {"src/lib/posts.ts": "getCollection('blog', ({data}) => !data.draft)"}
    posts = "writing/_b.md src/content/diary/a.md src/pages/about.md src/pages/_c.md"
    site = read(SITE | code | {"writing/Go 1.21/index.md": post()}, posts)
    assert site.public == {site.at("/p/go-121/"), site.at("/about/")}
    assert site.public == {"writing/Go 1.21/index.md", "src/pages/about.md"}
    assert site.in_doubt == {"src/content/diary/a.md"}


@pytest.mark.parametrize("test", ["({data}) => data.live", "({id}) => id.startsWith('en/')"])
def test_a_filter_that_is_not_understood_leaves_posts_in_doubt(read, test):
    site = read(SITE | {"src/lib/posts.ts": f"getCollection('blog', {test})"}, "writing/a.md")
    assert (site.in_doubt, site.at("/p/a/")) == ({"writing/a.md"}, "writing/a.md")


def test_a_filter_is_followed_to_its_function(read):
    code = "const ok = (post) => post.data.live;\n(await getCollection('blog')).filter(ok)"
    assert read(SITE | {"src/lib/posts.ts": code}, "writing/a.md").in_doubt == {"writing/a.md"}
