-- One pass stores only a matchup's headline sums. Its details, which are the other measures and the
-- single rounds, lack for so many of its last deals until somebody asks for them.
ALTER TABLE stored_matchups ADD COLUMN lacking BIGINT DEFAULT 0;

-- Reading a row of this fails, so no view gives less in silence. ../sandbox.py knows the message.
-- A filter on the two keys is applied before the grouping, and spares the other matchups.
CREATE VIEW stored_gaps AS
SELECT e.id AS experiment, m.matchup,
       CASE WHEN sum(m.lacking) > 0 THEN error(
           'The details of experiment ' || e.id || ', matchup ' || m.matchup
           || ', are played on demand. Ask this once with knocklab sql, which stores them.'
       ) ELSE sum(m.lacking) END AS gap
FROM stored_matchups m JOIN stored_experiments e ON e.number = m.experiment
WHERE m.lacking > 0
GROUP BY e.id, m.matchup;

CREATE OR REPLACE VIEW measures AS
SELECT e.id AS experiment, t.matchup, nullif(t.side, 5) AS side,
       m.strategies[t.side + 1] AS strategy, t.measure, t.bucket,
       sum(t.count)::BIGINT AS count, sum(t.count) / any_value(m.rounds) AS share,
       sum(t.total) / any_value(CASE WHEN t.measure = 'payoff' THEN e.scale ELSE 1 END)
           / sum(t.count) AS mean,
       s.strategy AS strategy_name
FROM stored_tallies t
JOIN stored_experiments e ON e.number = t.experiment
JOIN stored_matchups m ON m.experiment = t.experiment AND m.matchup = t.matchup
LEFT JOIN stored_sides s ON s.experiment = t.experiment AND s.matchup = t.matchup AND s.side = t.side
WHERE t.measure <> 'block_payoff' AND m.lacking = 0
GROUP BY ALL
UNION ALL
SELECT experiment, matchup, gap::TINYINT, gap::VARCHAR, gap::VARCHAR, gap::INTEGER, gap::BIGINT,
       gap::DOUBLE, gap::DOUBLE, gap::VARCHAR
FROM stored_gaps WHERE gap IS NOT NULL;

CREATE OR REPLACE VIEW rounds AS
SELECT e.id AS experiment, r.matchup, r.deal, r.rotation, r.payoff, r.turns
FROM stored_experiments e
JOIN stored_matchups m ON m.experiment = e.number
JOIN stored_rounds r ON r.experiment = coalesce(e.rounds_under, e.number) AND r.matchup = m.matchup
WHERE r.deal < m.deals - m.lacking
UNION ALL
SELECT experiment, matchup, gap::BIGINT, gap::TINYINT, gap::INTEGER, gap::INTEGER
FROM stored_gaps WHERE gap IS NOT NULL;
