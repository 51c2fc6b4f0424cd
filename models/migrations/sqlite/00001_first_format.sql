-- Times are milliseconds since 1970, and 0 means never. A migration that has
-- been released is never edited: add the next file, here and for the other database.

-- +goose Up
CREATE TABLE keyrings (
    version     INTEGER PRIMARY KEY,
    data_key    BLOB NOT NULL,
    receipt_key BLOB NOT NULL
);

CREATE TABLE keys (
    name         TEXT PRIMARY KEY,
    hash         TEXT NOT NULL UNIQUE,
    secret       BLOB,
    old_hash     TEXT NOT NULL,
    old_secret   BLOB,
    old_until    BIGINT NOT NULL,
    plan         TEXT NOT NULL,
    route        TEXT NOT NULL,
    allow_notify BLOB,
    allow_sites  TEXT NOT NULL,
    policy       TEXT NOT NULL,
    created_at   BIGINT NOT NULL,
    paused_at    BIGINT NOT NULL,
    paused_from  TEXT NOT NULL,
    revoked_at   BIGINT NOT NULL
);
CREATE INDEX keys_old_hash ON keys (old_hash);

CREATE TABLE requests (
    id               TEXT PRIMARY KEY,
    key_name         TEXT NOT NULL REFERENCES keys (name),
    kind             TEXT NOT NULL,
    status           TEXT NOT NULL,
    version          INTEGER NOT NULL,
    routes           TEXT NOT NULL,
    unreachable      BOOLEAN NOT NULL,
    created_at       BIGINT NOT NULL,
    expires_at       BIGINT NOT NULL,
    remind_at        BIGINT NOT NULL,
    escalate_at      BIGINT NOT NULL,
    due_at           BIGINT NOT NULL,
    decided_at       BIGINT NOT NULL,
    approvals_needed INTEGER NOT NULL,
    approvers        TEXT NOT NULL,
    answered_by      TEXT NOT NULL,
    answered_via     TEXT NOT NULL,
    answered_at      BIGINT NOT NULL,
    note             TEXT NOT NULL,
    answer           TEXT NOT NULL,
    receipt          TEXT NOT NULL,
    code_read_at     BIGINT NOT NULL,
    paused_by        TEXT NOT NULL,
    idempotency_key  TEXT NOT NULL,
    fingerprint      TEXT NOT NULL,
    inbox            TEXT NOT NULL,
    callback_url     BLOB,
    callback_secret  BLOB,
    live_view_url    BLOB,
    has_screenshot   BOOLEAN NOT NULL,
    another_try      BOOLEAN NOT NULL,
    site             TEXT NOT NULL,
    url              TEXT NOT NULL,
    options          TEXT NOT NULL,
    action_sha256    TEXT NOT NULL,
    tool_name        TEXT NOT NULL,
    tool_cwd         TEXT NOT NULL,
    task             TEXT NOT NULL,
    context          TEXT NOT NULL,
    action           TEXT NOT NULL,
    tool_input       TEXT NOT NULL
);
CREATE UNIQUE INDEX requests_idempotency ON requests (key_name, idempotency_key) WHERE idempotency_key <> '';
CREATE INDEX requests_open ON requests (key_name) WHERE status IN ('pending', 'code_ready');
CREATE INDEX requests_due ON requests (due_at) WHERE due_at > 0;
CREATE INDEX requests_decided ON requests (decided_at) WHERE decided_at > 0;
CREATE INDEX requests_report ON requests (key_name, created_at, kind, site, answered_at);

CREATE TABLE codes (
    request_id TEXT PRIMARY KEY REFERENCES requests (id) ON DELETE CASCADE,
    sealed     BLOB NOT NULL
) WITHOUT ROWID;

CREATE TABLE screenshots (
    request_id TEXT PRIMARY KEY REFERENCES requests (id) ON DELETE CASCADE,
    image      BLOB NOT NULL
);

CREATE TABLE deliveries (
    id             TEXT PRIMARY KEY,
    request_id     TEXT NOT NULL REFERENCES requests (id) ON DELETE CASCADE,
    purpose        TEXT NOT NULL,
    route          TEXT NOT NULL,
    via            TEXT NOT NULL,
    recipient      TEXT NOT NULL,
    personal       BOOLEAN NOT NULL,
    link           BOOLEAN NOT NULL,
    address        BLOB,
    state          TEXT NOT NULL,
    error          TEXT NOT NULL,
    place          TEXT NOT NULL,
    message_id     TEXT NOT NULL,
    parent_id      TEXT NOT NULL,
    posted_at      BIGINT NOT NULL,
    wanted_version INTEGER NOT NULL,
    lane           TEXT NOT NULL,
    queued_at      BIGINT NOT NULL,
    due_at         BIGINT NOT NULL,
    owner          TEXT NOT NULL,
    attempts       INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX deliveries_request ON deliveries (request_id);
CREATE INDEX deliveries_message ON deliveries (message_id) WHERE message_id <> '';
CREATE INDEX deliveries_due ON deliveries (due_at) WHERE due_at > 0;

CREATE TABLE callbacks (
    id         TEXT PRIMARY KEY,
    request_id TEXT NOT NULL REFERENCES requests (id) ON DELETE CASCADE,
    lane       TEXT NOT NULL,
    queued_at  BIGINT NOT NULL,
    due_at     BIGINT NOT NULL,
    owner      TEXT NOT NULL,
    attempts   INTEGER NOT NULL,
    body       TEXT NOT NULL
);
CREATE INDEX callbacks_request ON callbacks (request_id);
CREATE INDEX callbacks_due ON callbacks (due_at) WHERE due_at > 0;

CREATE TABLE grants (
    request_id TEXT PRIMARY KEY REFERENCES requests (id) ON DELETE CASCADE,
    key_name   TEXT NOT NULL,
    scope      TEXT NOT NULL,
    whole_tool BOOLEAN NOT NULL,
    person     TEXT NOT NULL,
    via        TEXT NOT NULL,
    ends_at    BIGINT NOT NULL,
    revoked_by TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX grants_key ON grants (key_name, ends_at);

CREATE TABLE handles (
    key_name    TEXT NOT NULL REFERENCES keys (name),
    name        TEXT NOT NULL,
    secret_hash TEXT NOT NULL,
    created_at  BIGINT NOT NULL,
    PRIMARY KEY (key_name, name)
) WITHOUT ROWID;

CREATE TABLE notifications (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    request_id TEXT NOT NULL UNIQUE REFERENCES requests (id) ON DELETE CASCADE,
    key_name   TEXT NOT NULL,
    inbox      TEXT NOT NULL
);
CREATE INDEX notifications_inbox ON notifications (key_name, inbox, id);

CREATE TABLE sightings (
    key_name TEXT NOT NULL,
    at       BIGINT NOT NULL,
    kind     TEXT NOT NULL,
    site     TEXT NOT NULL
);
CREATE INDEX sightings_report ON sightings (key_name, at, kind, site);
CREATE INDEX sightings_at ON sightings (at);

CREATE TABLE counters (
    name    TEXT PRIMARY KEY,
    used    BIGINT NOT NULL,
    ends_at BIGINT NOT NULL
) WITHOUT ROWID;

CREATE TABLE claims (
    id TEXT PRIMARY KEY,
    at BIGINT NOT NULL
) WITHOUT ROWID;
CREATE INDEX claims_at ON claims (at);

CREATE TABLE audit_events (
    id            INTEGER PRIMARY KEY,
    at            BIGINT NOT NULL,
    event         TEXT NOT NULL,
    key_name      TEXT NOT NULL,
    request_id    TEXT NOT NULL,
    status        TEXT NOT NULL,
    person        TEXT NOT NULL,
    via           TEXT NOT NULL,
    action_sha256 TEXT NOT NULL,
    rule          TEXT NOT NULL
);
CREATE INDEX audit_events_request ON audit_events (request_id);
