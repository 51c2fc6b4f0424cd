-- +goose Up
ALTER TABLE requests ADD COLUMN heard_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE requests ADD COLUMN cancel_reason TEXT NOT NULL DEFAULT '';
UPDATE requests SET cancel_reason = CASE WHEN retired THEN 'retired' ELSE 'replaced' END WHERE retired OR replaced;
ALTER TABLE requests DROP COLUMN retired;
ALTER TABLE requests DROP COLUMN replaced;

CREATE TABLE heartbeats (
    id  TEXT PRIMARY KEY,
    via TEXT NOT NULL,
    at  BIGINT NOT NULL
);

ALTER TABLE requests ADD COLUMN requester_ids TEXT NOT NULL DEFAULT '';

CREATE TABLE signals (
    topic TEXT NOT NULL,
    name  TEXT NOT NULL,
    at    BIGINT NOT NULL,
    PRIMARY KEY (topic, name)
);
