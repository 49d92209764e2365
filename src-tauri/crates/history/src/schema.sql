CREATE TABLE projects (
    id             TEXT PRIMARY KEY,
    path           TEXT NOT NULL UNIQUE,
    opened_at      INTEGER NOT NULL,
    last_agents    TEXT NOT NULL DEFAULT '[]',
    last_reviewers TEXT NOT NULL DEFAULT '[]',
    trusted_hash   TEXT
);

CREATE TABLE threads (
    id         TEXT PRIMARY KEY,
    project_id TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
    title      TEXT NOT NULL,
    updated_at INTEGER NOT NULL,
    last_seq   INTEGER NOT NULL DEFAULT 0,
    mode       TEXT NOT NULL,
    agents     TEXT NOT NULL,
    approve    TEXT NOT NULL,
    usage      TEXT NOT NULL DEFAULT '{}',
    pinned     INTEGER NOT NULL DEFAULT 0,
    archived   INTEGER NOT NULL DEFAULT 0,
    unread     INTEGER NOT NULL DEFAULT 0,
    -- It is hidden, and waits to be purged.
    deleted_at INTEGER
);
CREATE INDEX threads_by_project ON threads (project_id, updated_at);
CREATE INDEX deleted_threads ON threads (project_id, deleted_at) WHERE deleted_at IS NOT NULL;

CREATE TABLE runs (
    id         TEXT PRIMARY KEY,
    thread_id  TEXT NOT NULL REFERENCES threads ON DELETE CASCADE,
    first_seq  INTEGER NOT NULL,
    -- Its `done` event is not stored yet.
    open       INTEGER NOT NULL DEFAULT 1,
    -- The run that the user went back to, which hides this one until a redo.
    rewound_to TEXT,
    -- All its text is in `passages`.
    indexed    INTEGER NOT NULL DEFAULT 0
);
CREATE UNIQUE INDEX runs_by_thread ON runs (thread_id, first_seq);
CREATE INDEX open_runs ON runs (thread_id) WHERE open;
CREATE INDEX unindexed_runs ON runs (thread_id) WHERE NOT indexed;

-- A row holds the events of one write, as a JSON array.
CREATE TABLE event_batches (
    run_id   TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    last_seq INTEGER NOT NULL,
    events   TEXT NOT NULL,
    PRIMARY KEY (run_id, last_seq)
);

CREATE TABLE sessions (
    thread_id  TEXT NOT NULL REFERENCES threads ON DELETE CASCADE,
    seat       TEXT NOT NULL,
    session_id TEXT NOT NULL,
    seen_seq   INTEGER NOT NULL,
    PRIMARY KEY (thread_id, seat)
);

-- Every session that Tercet has worked in or imported. It outlives its thread, which must not come back as an import.
CREATE TABLE known_sessions (
    id         TEXT PRIMARY KEY,
    -- Set for an imported one, so that it can be imported again once its project is forgotten.
    project_id TEXT REFERENCES projects ON DELETE CASCADE,
    seen_at    INTEGER NOT NULL DEFAULT 0,
    -- How far its file has been looked at.
    bookmark   TEXT,
    -- A terminal may be working in it.
    lent       INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE grants (
    thread_id TEXT NOT NULL REFERENCES threads ON DELETE CASCADE,
    action    TEXT NOT NULL,
    PRIMARY KEY (thread_id, action)
);

-- The state of a review, as each run left it.
CREATE TABLE reviews (
    run_id TEXT PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    state  TEXT NOT NULL
);

-- The draft of a new thread has an empty thread_id.
CREATE TABLE drafts (
    project_id TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
    thread_id  TEXT NOT NULL,
    text       TEXT NOT NULL,
    PRIMARY KEY (project_id, thread_id)
);

CREATE TABLE queued (
    id        TEXT PRIMARY KEY,
    thread_id TEXT NOT NULL REFERENCES threads ON DELETE CASCADE,
    options   TEXT NOT NULL,
    -- It was meant to steer a turn, so it goes first.
    urgent    INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE attachments (
    id         TEXT PRIMARY KEY,
    project_id TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
    thread_id  TEXT REFERENCES threads ON DELETE CASCADE,
    -- The thread_id of the draft that holds it, until it is sent.
    draft      TEXT,
    added_at   INTEGER NOT NULL,
    facts      TEXT NOT NULL,
    content    BLOB NOT NULL
);

CREATE TABLE agent_commands (
    project_id TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
    agent      TEXT NOT NULL,
    commands   TEXT NOT NULL,
    PRIMARY KEY (project_id, agent)
);

-- As each agent last reported it. The default model has an empty name.
CREATE TABLE context_sizes (
    agent  TEXT NOT NULL,
    model  TEXT NOT NULL,
    tokens INTEGER NOT NULL,
    PRIMARY KEY (agent, model)
);

-- A row for each turn. It outlives its thread.
CREATE TABLE spending (
    project_id  TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
    day         TEXT NOT NULL,
    agent       TEXT NOT NULL,
    input       INTEGER,
    cache_read  INTEGER,
    cache_write INTEGER,
    output      INTEGER,
    cost_usd    REAL
);
CREATE INDEX spending_by_day ON spending (day);

CREATE TABLE quotas (
    agent TEXT PRIMARY KEY,
    quota TEXT NOT NULL
);

-- What search looks in. It is made from the events, and can be made again.
CREATE TABLE passages (
    id       INTEGER PRIMARY KEY,
    run_id   TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    source   TEXT NOT NULL,
    agent    TEXT,
    at       INTEGER NOT NULL,
    -- Not while its run works and its text still changes: taking text out of the index is slow.
    in_index INTEGER NOT NULL,
    text     TEXT NOT NULL
);
CREATE INDEX passages_by_run ON passages (run_id);
-- It knows which passages hold a trigram, but not where.
CREATE VIRTUAL TABLE passage_index USING fts5 (
    text, content = passages, content_rowid = id, tokenize = trigram, detail = none, columnsize = 0
);
INSERT INTO passage_index (passage_index, rank) VALUES ('secure-delete', 1);
CREATE VIRTUAL TABLE trigrams USING fts5vocab (passage_index, row);
CREATE TRIGGER passage_removed AFTER DELETE ON passages WHEN old.in_index BEGIN
    INSERT INTO passage_index (passage_index, rowid, text) VALUES ('delete', old.id, old.text);
END;
