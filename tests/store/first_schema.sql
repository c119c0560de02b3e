-- A small blog in the first schema. Every later migration is tested on it, so it never changes.
BEGIN;
CREATE TABLE owner ( id INTEGER NOT NULL, name TEXT NOT NULL, password_hash TEXT NOT NULL, CONSTRAINT pk_owner PRIMARY KEY (id), CONSTRAINT ck_owner_only_one CHECK (id = 1) );
INSERT INTO owner VALUES (1, 'owner', '$argon2id$v=19$m=8,t=1,p=1$DOp24s0YfkLHxSRwtsd0/g$GAe6bYmK6IUn3VmA/NqBtIiBjNsw6bDsXTkxyE2vOtM');
CREATE TABLE sessions ( digest TEXT NOT NULL, expires_at INTEGER NOT NULL, CONSTRAINT pk_sessions PRIMARY KEY (digest) );
CREATE TABLE tokens ( id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, digest TEXT NOT NULL, can_write BOOLEAN NOT NULL, created_at INTEGER NOT NULL, CONSTRAINT uq_tokens_name UNIQUE (name), CONSTRAINT uq_tokens_digest UNIQUE (digest) );
INSERT INTO tokens VALUES (1, 'deploy', '1c0d27c271448cd4e0c55b2d57e534fad5293815f830846f9aec4b4acd3cf533', 1, 1798904460346876);
CREATE TABLE link_keys ( purpose TEXT NOT NULL, "key" TEXT NOT NULL, CONSTRAINT pk_link_keys PRIMARY KEY (purpose) );
CREATE TABLE index_state ( "key" TEXT NOT NULL, value JSON NOT NULL, CONSTRAINT pk_index_state PRIMARY KEY ("key") );
INSERT INTO index_state VALUES ('model', '{"analyser": [1, "en", ["loaf"]], "cursor": 8, "drift": 0, "posts": 2}');
INSERT INTO index_state VALUES ('categories', '{"reviewed_at": 2, "seeds": [[1, 1]], "category_count": null, "only_my_categories": false, "last_step": 1, "seen_up_to": 2, "mark": [8, 2, 10, 48.0]}');
CREATE TABLE index_entries ( post_id INTEGER NOT NULL, day FLOAT NOT NULL, error TEXT, neighbours BLOB NOT NULL, forms BLOB NOT NULL, phrases BLOB NOT NULL, CONSTRAINT pk_index_entries PRIMARY KEY (post_id) );
INSERT INTO index_entries VALUES (1, 19844.0, NULL, X'ffffffffffffffff00000000ffffffffffffffff00000000ffffffffffffffff00000000ffffffffffffffff00000000ffffffffffffffff00000000ffffffffffffffff00000000ffffffffffffffff00000000ffffffffffffffff00000000ffffffffffffffff00000000ffffffffffffffff00000000ffffffffffffffff00000000ffffffffffffffff00000000ffffffffffffffff00000000ffffffffffffffff00000000ffffffffffffffff00000000ffffffffffffffff00000000ffffffffffffffff00000000ffffffffffffffff00000000ffffffffffffffff00000000ffffffffffffffff00000000', X'000000002800010000002800020000000400030000000400040000000400050000000400', X'000000001400010000002800020000000400');
INSERT INTO index_entries VALUES (2, 19844.0, NULL, X'ffffffffffffffff00000000ffffffffffffffff00000000ffffffffffffffff00000000ffffffffffffffff00000000ffffffffffffffff00000000ffffffffffffffff00000000ffffffffffffffff00000000ffffffffffffffff00000000ffffffffffffffff00000000ffffffffffffffff00000000ffffffffffffffff00000000ffffffffffffffff00000000ffffffffffffffff00000000ffffffffffffffff00000000ffffffffffffffff00000000ffffffffffffffff00000000ffffffffffffffff00000000ffffffffffffffff00000000ffffffffffffffff00000000ffffffffffffffff00000000', X'000000002c00010000000400050000000400060000002800070000000400', X'020000000400030000002800');
CREATE INDEX ix_index_entries_error ON index_entries (error) WHERE error IS NOT NULL;
CREATE TABLE index_vocabulary ( id INTEGER NOT NULL, terms TEXT NOT NULL, forms TEXT NOT NULL, form_terms BLOB NOT NULL, phrase_keys BLOB NOT NULL, CONSTRAINT pk_index_vocabulary PRIMARY KEY (id) );
INSERT INTO index_vocabulary VALUES (1, 'rye
starter
feed
daili
flour
bread
dens', 'Rye
starter
Feed
daily
rye
flour
bread
dense', X'0000000001000000020000000300000000000000040000000500000006000000', X'797db115ffffffff010000000000000004000000000000000500000000000000');
CREATE TABLE edition ( number INTEGER NOT NULL );
INSERT INTO edition VALUES (8);
CREATE TABLE changes ( id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, post_id INTEGER, made_at INTEGER NOT NULL );
CREATE TABLE jobs ( id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, state TEXT NOT NULL, progress FLOAT NOT NULL, step TEXT NOT NULL, error TEXT, created_at INTEGER NOT NULL, finished_at INTEGER, params JSON NOT NULL, result JSON );
INSERT INTO jobs VALUES (1, 'organise', 'done', 1.0, '', NULL, 1798904460758118, 1798904460780000, '{}', '{"categories": 1, "moved": 0}');
CREATE INDEX ix_jobs_state ON jobs (state);
CREATE TABLE settings ( "key" TEXT NOT NULL, value JSON NOT NULL, CONSTRAINT pk_settings PRIMARY KEY ("key") );
INSERT INTO settings VALUES ('timezone', '"Europe/Paris"');
INSERT INTO settings VALUES ('ignored_words', '["loaf"]');
CREATE TABLE categories ( id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, name_key TEXT NOT NULL, slug TEXT NOT NULL, description TEXT DEFAULT '' NOT NULL, named_by TEXT NOT NULL, CONSTRAINT uq_categories_name_key UNIQUE (name_key), CONSTRAINT uq_categories_slug UNIQUE (slug) );
INSERT INTO categories VALUES (1, 'Baking', 'baking', 'baking', '', 'author');
CREATE TABLE tags ( id INTEGER NOT NULL, name TEXT NOT NULL, name_key TEXT NOT NULL, slug TEXT NOT NULL, CONSTRAINT pk_tags PRIMARY KEY (id), CONSTRAINT uq_tags_name_key UNIQUE (name_key), CONSTRAINT uq_tags_slug UNIQUE (slug) );
INSERT INTO tags VALUES (1, 'Sourdough', 'sourdough', 'sourdough');
CREATE TABLE category_history ( id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, made_at INTEGER NOT NULL, label TEXT NOT NULL, "before" BLOB NOT NULL );
INSERT INTO category_history VALUES (1, 1798904460341337, 'Pin 1 post to “Baking”', X'7801458d3b0ac0201044af225bdbe453e52a6211749005d1e0a712ef1e0d21e9f60d336f1b99b3c0c5c4c87408a5a5209762bd1e52a17a3f1204c701342eb5c8556e72d7a46735c1728229df36a3140e6e72ebfff2355b18b6b0f3d11009ca18f058a7afdf20e52a8f');
CREATE TABLE media ( id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL, name TEXT NOT NULL, content_type TEXT NOT NULL, size INTEGER NOT NULL, digest TEXT NOT NULL, width INTEGER, height INTEGER, widths JSON NOT NULL, alt TEXT NOT NULL, created_at INTEGER NOT NULL, CONSTRAINT uq_media_path UNIQUE (path) );
CREATE INDEX ix_media_digest ON media (digest);
CREATE TABLE category_summaries ( category_id INTEGER NOT NULL, key_words JSON NOT NULL, typical JSON NOT NULL, doubtful JSON NOT NULL, neighbours JSON NOT NULL, mixed BOOLEAN NOT NULL, CONSTRAINT pk_category_summaries PRIMARY KEY (category_id), CONSTRAINT fk_category_summaries_category_id FOREIGN KEY(category_id) REFERENCES categories (id) ON DELETE CASCADE );
INSERT INTO category_summaries VALUES (1, '[]', '[1]', '[]', '[]', 0);
CREATE TABLE map_regions ( category_id INTEGER NOT NULL, colour INTEGER NOT NULL, CONSTRAINT pk_map_regions PRIMARY KEY (category_id), CONSTRAINT fk_map_regions_category_id FOREIGN KEY(category_id) REFERENCES categories (id) ON DELETE CASCADE );
CREATE TABLE trees ( id INTEGER NOT NULL, category_id INTEGER, leaves JSON NOT NULL, merges JSON NOT NULL, CONSTRAINT pk_trees PRIMARY KEY (id), CONSTRAINT uq_trees_category_id UNIQUE (category_id), CONSTRAINT fk_trees_category_id FOREIGN KEY(category_id) REFERENCES categories (id) ON DELETE CASCADE );
CREATE TABLE posts ( id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, slug TEXT NOT NULL, title TEXT NOT NULL, status TEXT NOT NULL, published_at INTEGER, updated_at INTEGER NOT NULL, trashed_at INTEGER, staged_by TEXT, public_from INTEGER GENERATED ALWAYS AS (CASE WHEN status = 'published' AND trashed_at IS NULL AND staged_by IS NULL THEN published_at END) STORED, version INTEGER NOT NULL, category_id INTEGER, placed_by TEXT NOT NULL, suggestible BOOLEAN NOT NULL, comments_open BOOLEAN NOT NULL, lang TEXT, words INTEGER NOT NULL, byline TEXT NOT NULL, byline_slug TEXT NOT NULL, cover TEXT NOT NULL, excerpt TEXT NOT NULL, opening TEXT NOT NULL, feed_id TEXT NOT NULL, source_id TEXT, preview_token TEXT, CONSTRAINT fk_posts_category_id FOREIGN KEY(category_id) REFERENCES categories (id) ON DELETE SET NULL, CONSTRAINT uq_posts_preview_token UNIQUE (preview_token) );
INSERT INTO posts VALUES (1, 'post', 'rye-starter', 'Rye starter', 'published', 1714521600000000, 1798904460308467, NULL, NULL, 2, 1, 'seed', 1, 1, NULL, 6, '', '', '', '', 'Feed it daily with rye flour.', 'urn:uuid:60592095-02cd-47c7-afc2-6ea65987c681', NULL, NULL);
INSERT INTO posts VALUES (2, 'post', 'rye-bread', 'Rye bread', 'published', 1714521600000000, 1798904460317650, NULL, NULL, 1, NULL, 'engine', 1, 1, NULL, 9, '', '', '', '', 'Rye flour and a starter make a dense loaf.', 'urn:uuid:6fbe5d91-e5f3-40aa-9080-a0c241a11107', NULL, NULL);
INSERT INTO posts VALUES (3, 'post', 'unfinished', 'Unfinished', 'draft', NULL, 1798904460320728, NULL, NULL, 1, NULL, 'engine', 1, 1, NULL, 2, '', '', '', '', '黑麦面包', 'urn:uuid:2bdf2e09-b5ee-4f99-b72c-aa844c01fe8d', NULL, NULL);
INSERT INTO posts VALUES (4, 'page', 'about', 'About', 'published', 1714521600000000, 1798904460323581, NULL, NULL, 1, NULL, 'engine', 1, 1, NULL, 3, '', '', '', '', 'A small bakery.', 'urn:uuid:56b169ab-1093-4a79-a5d6-30b14dd7e8dc', NULL, NULL);
CREATE INDEX ix_posts_listed_at ON posts (coalesce(published_at, updated_at));
CREATE INDEX ix_posts_slug ON posts (slug);
CREATE INDEX ix_posts_staged_by ON posts (staged_by) WHERE staged_by IS NOT NULL;
CREATE INDEX ix_posts_kind_public_from ON posts (kind, public_from);
CREATE INDEX ix_posts_category_id_public_from ON posts (category_id, public_from);
CREATE INDEX ix_posts_source_id ON posts (source_id);
CREATE UNIQUE INDEX uq_posts_live_slug ON posts (slug) WHERE trashed_at IS NULL;
CREATE INDEX ix_posts_category_id_placed_by ON posts (category_id, placed_by);
CREATE INDEX ix_posts_byline_slug_public_from ON posts (byline_slug, public_from);
CREATE TABLE fits ( post_id INTEGER NOT NULL, fit FLOAT NOT NULL, runner_up_id INTEGER, runner_up_fit FLOAT, reasons JSON NOT NULL, CONSTRAINT pk_fits PRIMARY KEY (post_id), CONSTRAINT fk_fits_post_id FOREIGN KEY(post_id) REFERENCES posts (id) ON DELETE CASCADE, CONSTRAINT fk_fits_runner_up_id FOREIGN KEY(runner_up_id) REFERENCES categories (id) ON DELETE SET NULL );
INSERT INTO fits VALUES (1, 0.0, NULL, NULL, '[]');
CREATE TABLE related ( post_id INTEGER NOT NULL, entries JSON NOT NULL, CONSTRAINT pk_related PRIMARY KEY (post_id), CONSTRAINT fk_related_post_id FOREIGN KEY(post_id) REFERENCES posts (id) ON DELETE CASCADE );
INSERT INTO related VALUES (1, '[]');
INSERT INTO related VALUES (2, '[]');
CREATE TABLE map_points ( post_id INTEGER NOT NULL, x FLOAT NOT NULL, y FLOAT NOT NULL, placed_in INTEGER, squeezed_in BOOLEAN NOT NULL, CONSTRAINT pk_map_points PRIMARY KEY (post_id), CONSTRAINT fk_map_points_post_id FOREIGN KEY(post_id) REFERENCES posts (id) ON DELETE CASCADE );
CREATE TABLE post_bodies ( post_id INTEGER NOT NULL, format TEXT NOT NULL, renderer_version INTEGER NOT NULL, headings JSON NOT NULL, html TEXT NOT NULL, source TEXT NOT NULL, CONSTRAINT pk_post_bodies PRIMARY KEY (post_id), CONSTRAINT fk_post_bodies_post_id FOREIGN KEY(post_id) REFERENCES posts (id) ON DELETE CASCADE );
INSERT INTO post_bodies VALUES (1, 'markdown', 1, '[]', '<p>Feed it <em>daily</em> with rye flour.</p>
', 'Feed it *daily* with rye flour.');
INSERT INTO post_bodies VALUES (2, 'markdown', 1, '[]', '<p>Rye flour and a starter make a dense loaf.</p>
', 'Rye flour and a starter make a dense loaf.');
INSERT INTO post_bodies VALUES (3, 'markdown', 1, '[]', '<p>黑麦面包</p>
', '黑麦面包');
INSERT INTO post_bodies VALUES (4, 'html', 1, '[]', '<p>A small bakery.</p>', '<p>A small bakery.</p>');
CREATE INDEX ix_post_bodies_renderer_version ON post_bodies (renderer_version);
CREATE TABLE post_texts ( post_id INTEGER NOT NULL, linked TEXT NOT NULL, text TEXT NOT NULL, code TEXT NOT NULL, CONSTRAINT pk_post_texts PRIMARY KEY (post_id), CONSTRAINT fk_post_texts_post_id FOREIGN KEY(post_id) REFERENCES posts (id) ON DELETE CASCADE );
INSERT INTO post_texts VALUES (1, '', 'Feed it daily with rye flour.', '');
INSERT INTO post_texts VALUES (2, '', 'Rye flour and a starter make a dense loaf.', '');
INSERT INTO post_texts VALUES (3, '', '黑麦面包', '');
INSERT INTO post_texts VALUES (4, '', 'A small bakery.', '');
CREATE TABLE revisions ( id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, post_id INTEGER NOT NULL, saved_at INTEGER NOT NULL, reason TEXT NOT NULL, title TEXT NOT NULL, format TEXT NOT NULL, source TEXT NOT NULL, CONSTRAINT fk_revisions_post_id FOREIGN KEY(post_id) REFERENCES posts (id) ON DELETE CASCADE );
INSERT INTO revisions VALUES (1, 1, 1798904460290462, 'replaced', 'Rye starter', 'markdown', 'Feed it.');
CREATE INDEX ix_revisions_post_id ON revisions (post_id);
CREATE TABLE autosaves ( editor TEXT NOT NULL, post_id INTEGER, saved_at INTEGER NOT NULL, form JSON NOT NULL, CONSTRAINT pk_autosaves PRIMARY KEY (editor), CONSTRAINT fk_autosaves_post_id FOREIGN KEY(post_id) REFERENCES posts (id) ON DELETE CASCADE );
CREATE INDEX ix_autosaves_post_id ON autosaves (post_id);
CREATE TABLE post_tags ( post_id INTEGER NOT NULL, tag_id INTEGER NOT NULL, position INTEGER NOT NULL, CONSTRAINT pk_post_tags PRIMARY KEY (post_id, tag_id), CONSTRAINT fk_post_tags_post_id FOREIGN KEY(post_id) REFERENCES posts (id) ON DELETE CASCADE, CONSTRAINT fk_post_tags_tag_id FOREIGN KEY(tag_id) REFERENCES tags (id) ON DELETE CASCADE ) WITHOUT ROWID ;
INSERT INTO post_tags VALUES (1, 1, 0);
CREATE INDEX ix_post_tags_tag_id ON post_tags (tag_id);
CREATE TABLE related_rules ( post_id INTEGER NOT NULL, other_id INTEGER NOT NULL, rule TEXT NOT NULL, CONSTRAINT pk_related_rules PRIMARY KEY (post_id, other_id), CONSTRAINT fk_related_rules_post_id FOREIGN KEY(post_id) REFERENCES posts (id) ON DELETE CASCADE, CONSTRAINT fk_related_rules_other_id FOREIGN KEY(other_id) REFERENCES posts (id) ON DELETE CASCADE );
INSERT INTO related_rules VALUES (1, 2, 'always');
CREATE INDEX ix_related_rules_other_id ON related_rules (other_id);
CREATE TABLE redirects ( path TEXT NOT NULL, post_id INTEGER, category_id INTEGER, target TEXT, CONSTRAINT pk_redirects PRIMARY KEY (path), CONSTRAINT fk_redirects_post_id FOREIGN KEY(post_id) REFERENCES posts (id) ON DELETE CASCADE, CONSTRAINT fk_redirects_category_id FOREIGN KEY(category_id) REFERENCES categories (id) ON DELETE CASCADE );
INSERT INTO redirects VALUES ('/posts/an-old-slug', 1, NULL, NULL);
CREATE INDEX ix_redirects_post_id ON redirects (post_id);
CREATE INDEX ix_redirects_category_id ON redirects (category_id);
CREATE TABLE comments ( id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, post_id INTEGER NOT NULL, parent_id INTEGER, status TEXT NOT NULL, created_at INTEGER NOT NULL, by_owner BOOLEAN NOT NULL, name TEXT NOT NULL, email TEXT NOT NULL, website TEXT NOT NULL, body TEXT NOT NULL, CONSTRAINT fk_comments_post_id FOREIGN KEY(post_id) REFERENCES posts (id) ON DELETE CASCADE, CONSTRAINT fk_comments_parent_id FOREIGN KEY(parent_id) REFERENCES comments (id) ON DELETE SET NULL );
INSERT INTO comments VALUES (1, 1, NULL, 'approved', 1714521600000000, 0, 'A reader', '', '', 'Thank you');
CREATE INDEX ix_comments_status ON comments (status);
CREATE INDEX ix_comments_post_id ON comments (post_id);
CREATE INDEX ix_comments_parent_id ON comments (parent_id);
CREATE TABLE media_uses ( post_id INTEGER NOT NULL, stem TEXT NOT NULL, CONSTRAINT pk_media_uses PRIMARY KEY (post_id, stem), CONSTRAINT fk_media_uses_post_id FOREIGN KEY(post_id) REFERENCES posts (id) ON DELETE CASCADE ) WITHOUT ROWID ;
CREATE INDEX ix_media_uses_stem ON media_uses (stem);
CREATE VIRTUAL TABLE post_search USING fts5(title, body, tokenize="ascii tokenchars '+#.'");
INSERT INTO post_search (rowid, title, body) VALUES (1, 'rye starter', 'feed it daily with rye flour sourdough');
INSERT INTO post_search (rowid, title, body) VALUES (2, 'rye bread', 'rye flour and a starter make a dense loaf');
INSERT INTO post_search (rowid, title, body) VALUES (3, 'unfinished', '黑麦 麦面 面包 包');
INSERT INTO post_search (rowid, title, body) VALUES (4, 'about', 'a small bakery');
CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL PRIMARY KEY);
INSERT INTO alembic_version VALUES ('0001');
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES ('posts', 4);
INSERT INTO sqlite_sequence VALUES ('changes', 8);
INSERT INTO sqlite_sequence VALUES ('revisions', 1);
INSERT INTO sqlite_sequence VALUES ('categories', 1);
INSERT INTO sqlite_sequence VALUES ('category_history', 1);
INSERT INTO sqlite_sequence VALUES ('comments', 1);
INSERT INTO sqlite_sequence VALUES ('tokens', 1);
INSERT INTO sqlite_sequence VALUES ('jobs', 1);
COMMIT;
