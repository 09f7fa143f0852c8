-- What is kept beside the experiments, like a tuning's search. The body is a JSON object.
CREATE TABLE stored_documents (
    kind VARCHAR NOT NULL,
    key VARCHAR NOT NULL,
    body VARCHAR NOT NULL,
    saved TIMESTAMP NOT NULL
);

-- An experiment that continues another shares its single rounds: they lie under this number, and
-- those below its own count of deals are its own. NULL: they lie under its own number.
ALTER TABLE stored_experiments ADD COLUMN rounds_under INTEGER;

-- The notes that came with the last run, as JSON. They tell a later edit from the run's own text.
ALTER TABLE stored_experiments ADD COLUMN run_notes VARCHAR;

-- Each matchup as each of its sides saw it. All of it follows from the other tables: see sides.py.
CREATE TABLE stored_sides (
    experiment INTEGER NOT NULL,
    matchup INTEGER NOT NULL,
    side TINYINT NOT NULL,
    strategy VARCHAR NOT NULL,
    version VARCHAR NOT NULL,
    opponents VARCHAR[] NOT NULL,
    rules VARCHAR NOT NULL,
    repeated BOOLEAN NOT NULL,  -- another row of the experiment says the same
    mean DOUBLE,
    stderr DOUBLE,
    low DOUBLE,
    high DOUBLE,
    win_rate DOUBLE,
    win_rate_low DOUBLE,
    win_rate_high DOUBLE
);

-- The table holds UTC. The view gives the reader's own time, which is what now() is compared in.
CREATE OR REPLACE VIEW experiments AS
SELECT id, game, kind, description, title, notes, tags, strategies, seed, done,
       timezone('UTC', created)::TIMESTAMP AS created, specification
FROM stored_experiments;

CREATE OR REPLACE VIEW matchups AS
SELECT e.id AS experiment, e.game, m.matchup, m.strategies[1] AS first, m.strategies[2] AS second,
       m.strategies, TRY_CAST(m.x AS DOUBLE) AS x, TRY_CAST(m.y AS DOUBLE) AS y,
       m.x AS x_text, m.y AS y_text, m.deals, m.rounds, m.mean, m.stderr, m.low, m.high,
       m.win_rate, m.win_rate_low, m.win_rate_high, m.turns,
       s.strategy AS first_name, s.opponents[1] AS second_name,
       len(m.strategies) AS players, s.rules
FROM stored_matchups m
JOIN stored_experiments e ON e.number = m.experiment
JOIN stored_sides s ON s.experiment = m.experiment AND s.matchup = m.matchup AND s.side = 0;

CREATE VIEW pairings AS
SELECT s.strategy,
       CASE WHEN list_min(s.opponents) = list_max(s.opponents) THEN s.opponents[1]
            ELSE list_aggregate(s.opponents, 'string_agg', ' v ') END AS opponent,
       s.mean, s.stderr, s.low, s.high, s.win_rate, s.win_rate_low, s.win_rate_high, m.rounds,
       e.game, len(s.opponents) + 1 AS players, s.rules, s.version, s.opponents,
       e.id AS experiment, s.matchup, s.side
FROM stored_sides s
JOIN stored_experiments e ON e.number = s.experiment
JOIN stored_matchups m ON m.experiment = s.experiment AND m.matchup = s.matchup
WHERE NOT s.repeated AND m.rounds > 0;

-- DuckDB 2.0 stores if(...) in a form that 1.4 and 1.5 cannot read. They can read CASE.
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
WHERE t.measure <> 'block_payoff'
GROUP BY ALL;

CREATE OR REPLACE VIEW rounds AS
SELECT e.id AS experiment, r.matchup, r.deal, r.rotation, r.payoff, r.turns
FROM stored_experiments e
JOIN stored_matchups m ON m.experiment = e.number
JOIN stored_rounds r ON r.experiment = coalesce(e.rounds_under, e.number) AND r.matchup = m.matchup
WHERE r.deal < m.deals;
