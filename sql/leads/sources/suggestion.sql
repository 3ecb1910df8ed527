-- name: SuggestionListHidden :many
SELECT "Channel" FROM tenant."HiddenSuggestions" ORDER BY "Channel";

-- name: SuggestionHide :exec
INSERT INTO tenant."HiddenSuggestions" ("Channel") VALUES (@channel) ON CONFLICT DO NOTHING;

-- name: SuggestionShow :exec
DELETE FROM tenant."HiddenSuggestions" WHERE "Channel" = @channel;
