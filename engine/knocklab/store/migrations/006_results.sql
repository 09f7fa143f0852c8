-- How each side of a matchup was set up, unless it repeats another. See ../fields.py.
CREATE TABLE stored_fields (
    experiment INTEGER NOT NULL,
    matchup INTEGER NOT NULL,
    side TINYINT NOT NULL,
    name VARCHAR NOT NULL,
    parameters VARCHAR NOT NULL,  -- JSON, like the other two that hold values by name
    opponent VARCHAR NOT NULL,
    opponent_name VARCHAR NOT NULL,
    opponent_parameters VARCHAR NOT NULL,
    opponent_version VARCHAR NOT NULL,
    house_rules VARCHAR NOT NULL,
    players INTEGER NOT NULL,
    game_version VARCHAR NOT NULL,
    whole_games BOOLEAN NOT NULL,
    until_decided BOOLEAN NOT NULL,
    setup VARCHAR NOT NULL
);

-- For the same sides, the measures that stored_sides lacks. They follow from the tallies: see
-- ../figures.py.
CREATE TABLE stored_figures (
    experiment INTEGER NOT NULL,
    matchup INTEGER NOT NULL,
    side TINYINT NOT NULL,
    measure VARCHAR NOT NULL,
    count BIGINT NOT NULL,
    mean DOUBLE,
    low DOUBLE,
    high DOUBLE
);

CREATE VIEW results AS
SELECT g.measure, g.mean, g.low, g.high, coalesce(g.count, m.rounds) AS count, m.rounds, e.game,
       s.strategy, f.name, f.parameters, f.opponent, f.opponent_name, f.opponent_parameters,
       s.rules, f.house_rules, f.players, f.whole_games, s.version, f.opponent_version,
       f.game_version, f.setup, e.seed, f.until_decided, m.lacking = 0 AS detailed, e.unchecked,
       e.id AS experiment, f.matchup, f.side
FROM (
    SELECT * FROM stored_figures
    UNION ALL
    SELECT experiment, matchup, side, 'payoff', NULL, mean, low, high FROM stored_sides
    UNION ALL
    SELECT experiment, matchup, side, 'won', NULL, win_rate, win_rate_low, win_rate_high
    FROM stored_sides
) g
JOIN stored_fields f ON f.experiment = g.experiment AND f.matchup = g.matchup AND f.side = g.side
JOIN stored_sides s ON s.experiment = g.experiment AND s.matchup = g.matchup AND s.side = g.side
JOIN stored_matchups m ON m.experiment = g.experiment AND m.matchup = g.matchup
JOIN stored_answers e ON e.number = g.experiment
WHERE m.rounds > 0;
