-- +goose Up
-- How far a copy from SQLite to Postgres has come.
CREATE TABLE copy_marks (
    state   TEXT PRIMARY KEY,
    source  TEXT NOT NULL,
    attempt TEXT NOT NULL,
    target  TEXT NOT NULL
);

-- A notice to a route is a delivery that belongs to no request.
ALTER TABLE deliveries RENAME TO first_deliveries;
CREATE TABLE deliveries (
    id             TEXT PRIMARY KEY,
    request_id     TEXT REFERENCES requests (id) ON DELETE CASCADE,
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
INSERT INTO deliveries SELECT * FROM first_deliveries;
DROP TABLE first_deliveries;
CREATE INDEX deliveries_request ON deliveries (request_id);
CREATE INDEX deliveries_message ON deliveries (message_id) WHERE message_id <> '';
CREATE INDEX deliveries_due ON deliveries (due_at) WHERE due_at > 0;
ALTER TABLE deliveries ADD COLUMN prompt_id TEXT NOT NULL DEFAULT '';
ALTER TABLE deliveries ADD COLUMN sender TEXT NOT NULL DEFAULT '';
ALTER TABLE deliveries ADD COLUMN notice TEXT NOT NULL DEFAULT '';
CREATE INDEX deliveries_notices ON deliveries (lane, posted_at) WHERE notice <> '';
ALTER TABLE requests ADD COLUMN notices INTEGER NOT NULL DEFAULT 0;
ALTER TABLE requests ADD COLUMN metadata TEXT NOT NULL DEFAULT '';
ALTER TABLE requests ADD COLUMN requested_by TEXT NOT NULL DEFAULT '';
ALTER TABLE requests ADD COLUMN requester TEXT NOT NULL DEFAULT '';

ALTER TABLE callbacks ADD COLUMN error TEXT NOT NULL DEFAULT '';
ALTER TABLE callbacks ADD COLUMN tried_at BIGINT NOT NULL DEFAULT 0;
-- The operator's history. Only the first of these is written for every new request.
-- Its condition always holds, and keeps it from the queries that have a better index.
CREATE INDEX requests_created ON requests (created_at) WHERE kind <> '';
CREATE INDEX requests_status ON requests (status, created_at) WHERE status <> 'pending';
CREATE INDEX requests_answerer ON requests (answered_by, created_at) WHERE answered_by <> '';
CREATE INDEX requests_quorum ON requests (created_at) WHERE approvals_needed > 1;

ALTER TABLE keys ADD COLUMN stopped_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE keys ADD COLUMN stopping BOOLEAN NOT NULL DEFAULT FALSE;
CREATE INDEX keys_stopping ON keys (name) WHERE stopping;

ALTER TABLE audit_events ADD COLUMN changes TEXT NOT NULL DEFAULT '';
ALTER TABLE audit_events ADD COLUMN detail_id TEXT NOT NULL DEFAULT '';
CREATE TABLE call_details (
    id       TEXT PRIMARY KEY,
    at       BIGINT NOT NULL,
    key_name TEXT NOT NULL,
    event    TEXT NOT NULL,
    rule     TEXT NOT NULL,
    person   TEXT NOT NULL,
    tool     TEXT NOT NULL,
    summary  TEXT NOT NULL,
    session  TEXT NOT NULL,
    project  TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX call_details_key ON call_details (key_name, id);

ALTER TABLE requests ADD COLUMN discuss BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE requests ADD COLUMN comments TEXT NOT NULL DEFAULT '';
ALTER TABLE requests ADD COLUMN comment_count INTEGER NOT NULL DEFAULT 0;
ALTER TABLE requests ADD COLUMN comments_carried INTEGER NOT NULL DEFAULT 0;

ALTER TABLE requests ADD COLUMN allow_other BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE requests ADD COLUMN multi_select BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE requests ADD COLUMN fields TEXT NOT NULL DEFAULT '';
ALTER TABLE requests ADD COLUMN answers TEXT NOT NULL DEFAULT '';

ALTER TABLE requests ADD COLUMN replaced BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE requests ADD COLUMN tool_project TEXT NOT NULL DEFAULT '';
ALTER TABLE requests ADD COLUMN tool_why TEXT NOT NULL DEFAULT '';
ALTER TABLE requests ADD COLUMN tool_part TEXT NOT NULL DEFAULT '';
-- The default is what every prompt of format 1 offered.
ALTER TABLE requests ADD COLUMN tool_grants TEXT NOT NULL DEFAULT '["grant_same","grant_tool"]';
ALTER TABLE requests ADD COLUMN tool_needs TEXT NOT NULL DEFAULT '';
ALTER TABLE requests ADD COLUMN tool_any_code BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE grants ADD COLUMN needs TEXT NOT NULL DEFAULT '';
ALTER TABLE grants ADD COLUMN covers TEXT NOT NULL DEFAULT '';
UPDATE grants SET covers = CASE WHEN whole_tool THEN 'any ' ELSE 'the same ' END
    || (SELECT tool_name FROM requests WHERE requests.id = grants.request_id) || ' call';

ALTER TABLE requests ADD COLUMN editable TEXT NOT NULL DEFAULT '';
ALTER TABLE requests ADD COLUMN arguments BLOB;
ALTER TABLE requests ADD COLUMN edits INTEGER NOT NULL DEFAULT 0;
ALTER TABLE requests ADD COLUMN editors TEXT NOT NULL DEFAULT '';
ALTER TABLE requests ADD COLUMN originals TEXT NOT NULL DEFAULT '';
ALTER TABLE deliveries ADD COLUMN shown_edits INTEGER NOT NULL DEFAULT 0;

ALTER TABLE requests ADD COLUMN tool_origin TEXT NOT NULL DEFAULT '';
ALTER TABLE requests ADD COLUMN tool_facts TEXT NOT NULL DEFAULT '';
ALTER TABLE requests ADD COLUMN tool_session TEXT NOT NULL DEFAULT '';
ALTER TABLE requests ADD COLUMN tool_source TEXT NOT NULL DEFAULT '';
ALTER TABLE requests ADD COLUMN tool_match TEXT NOT NULL DEFAULT '';
ALTER TABLE requests ADD COLUMN tool_used_by TEXT NOT NULL DEFAULT '';
ALTER TABLE requests ADD COLUMN retired BOOLEAN NOT NULL DEFAULT FALSE;
