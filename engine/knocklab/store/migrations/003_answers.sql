-- A row for each answer, of any kind. An experiment is an answer whose numbers lie in the other
-- tables. Any other has a request as its specification, and rests on experiments: its parts.
-- ../upgrades.py fills the new columns, and moves the answers that were documents here.
CREATE TABLE stored_answers AS
SELECT *,
       NULL::INTEGER AS players,  -- NULL where an axis varies them
       '' AS rules,  -- those that differ from the usual ones
       []::VARCHAR[] AS parts,
       '{}' AS body,  -- JSON: what it found beyond its parts
       true AS own,  -- false: it is here only as a part of other answers
       false AS unchecked  -- its numbers came in a bundle, and have not been played here
FROM stored_experiments;

DROP TABLE stored_experiments;

CREATE VIEW stored_experiments AS
SELECT * FROM stored_answers WHERE kind IN ('match', 'sweep', 'tournament');

-- A part gets no row of its own, unless somebody asked for it or wrote on it.
CREATE VIEW answers AS
SELECT id, kind, game, description, title, notes, tags, strategies, players, rules, seed, done,
       timezone('UTC', created)::TIMESTAMP AS created, parts, specification, body
FROM stored_answers
WHERE own OR title <> '' OR notes <> '' OR len(tags) > 0
   OR id NOT IN (SELECT unnest(parts) FROM stored_answers);
