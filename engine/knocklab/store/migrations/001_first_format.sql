-- Tables are private; the views are the promise. No table has an index: writers hold the file lock,
-- and rows arrive in experiment order, so DuckDB's block statistics find them.

CREATE TABLE stored_experiments (
    number INTEGER NOT NULL,
    id VARCHAR NOT NULL,
    family VARCHAR NOT NULL,
    specification VARCHAR NOT NULL,
    game VARCHAR NOT NULL,
    kind VARCHAR NOT NULL,
    description VARCHAR NOT NULL,
    strategies VARCHAR[] NOT NULL,
    seed BIGINT NOT NULL,
    scale BIGINT NOT NULL,  -- imported scores are summed in units of 1 / scale
    done BOOLEAN NOT NULL,
    created TIMESTAMP NOT NULL,
    title VARCHAR NOT NULL,
    notes VARCHAR NOT NULL,
    tags VARCHAR[] NOT NULL
);

-- Deals 0 to deals - 1 are stored. The figures after it follow from the tallies.
CREATE TABLE stored_matchups (
    experiment INTEGER NOT NULL,
    matchup INTEGER NOT NULL,
    strategies VARCHAR[] NOT NULL,
    x VARCHAR,
    y VARCHAR,
    deals BIGINT NOT NULL DEFAULT 0,
    rounds BIGINT NOT NULL DEFAULT 0,
    mean DOUBLE,
    stderr DOUBLE,
    low DOUBLE,
    high DOUBLE,
    win_rate DOUBLE,
    win_rate_low DOUBLE,
    win_rate_high DOUBLE,
    turns DOUBLE
);

-- Exact sums, a set of rows for each write. Side 5 is the table itself.
CREATE TABLE stored_tallies (
    experiment INTEGER NOT NULL,
    matchup INTEGER NOT NULL,
    side TINYINT NOT NULL,
    measure VARCHAR NOT NULL,
    bucket INTEGER NOT NULL,
    count BIGINT NOT NULL,
    total BIGINT NOT NULL,
    squares BIGINT NOT NULL,
    count_count BIGINT NOT NULL,
    count_total BIGINT NOT NULL,
    total_total BIGINT NOT NULL,
    count_rounds BIGINT NOT NULL
);

CREATE TABLE stored_rounds (
    experiment INTEGER NOT NULL,
    matchup INTEGER NOT NULL,
    deal BIGINT NOT NULL,
    rotation TINYINT NOT NULL,
    payoff INTEGER NOT NULL,
    turns INTEGER NOT NULL
);

CREATE VIEW experiments AS
SELECT id, game, kind, description, title, notes, tags, strategies, seed, done, created,
       specification
FROM stored_experiments;

CREATE VIEW matchups AS
SELECT e.id AS experiment, e.game, m.matchup, m.strategies[1] AS first, m.strategies[2] AS second,
       m.strategies, TRY_CAST(m.x AS DOUBLE) AS x, TRY_CAST(m.y AS DOUBLE) AS y,
       m.x AS x_text, m.y AS y_text, m.deals, m.rounds, m.mean, m.stderr, m.low, m.high,
       m.win_rate, m.win_rate_low, m.win_rate_high, m.turns
FROM stored_matchups m JOIN stored_experiments e ON e.number = m.experiment;

CREATE VIEW measures AS
SELECT e.id AS experiment, t.matchup, nullif(t.side, 5) AS side,
       m.strategies[t.side + 1] AS strategy, t.measure, t.bucket,
       sum(t.count)::BIGINT AS count, sum(t.count) / any_value(m.rounds) AS share,
       sum(t.total) / any_value(if(t.measure = 'payoff', e.scale, 1)) / sum(t.count) AS mean
FROM stored_tallies t
JOIN stored_experiments e ON e.number = t.experiment
JOIN stored_matchups m ON m.experiment = t.experiment AND m.matchup = t.matchup
WHERE t.measure <> 'block_payoff'
GROUP BY ALL;

CREATE VIEW rounds AS
SELECT e.id AS experiment, r.matchup, r.deal, r.rotation, r.payoff, r.turns
FROM stored_rounds r JOIN stored_experiments e ON e.number = r.experiment;
