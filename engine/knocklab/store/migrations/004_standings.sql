-- A row for each entry of a finished tournament. All of it follows from the tournament's tallies
-- and body: see ../standings.py.
CREATE TABLE stored_standings (
    experiment INTEGER NOT NULL,
    strategy VARCHAR NOT NULL,
    rank INTEGER,
    rank_low INTEGER,
    rank_high INTEGER,
    score DOUBLE,
    stderr DOUBLE,
    low DOUBLE,
    high DOUBLE,
    tied_for_best BOOLEAN,
    elo DOUBLE,
    elo_low DOUBLE,
    elo_high DOUBLE,
    own_share DOUBLE,
    own_share_low DOUBLE,
    own_share_high DOUBLE,
    forfeit VARCHAR  -- its cause. Such a row has no figures
);

CREATE VIEW standings AS
SELECT e.id AS experiment, e.game, s.strategy, s.rank, s.rank_low, s.rank_high, s.score, s.stderr,
       s.low, s.high, s.tied_for_best, s.elo, s.elo_low, s.elo_high,
       s.own_share, s.own_share_low, s.own_share_high, s.forfeit
FROM stored_standings s JOIN stored_answers e ON e.number = s.experiment;
