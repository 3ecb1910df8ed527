-- +goose Up
-- One row, once any have been fetched: the latest exchange rates.
CREATE TABLE control.exchange_rates (
    id         boolean PRIMARY KEY DEFAULT true CHECK (id),
    day        date NOT NULL,
    -- The price of one unit of each currency, by its code.
    roubles    jsonb NOT NULL,
    fetched_at timestamptz NOT NULL DEFAULT now()
);

-- +goose Down
DROP TABLE control.exchange_rates;
