package postgres

// InOrder returns rows in the order of the keys that they were fetched by.
func InOrder[Row any](keys []string, rows []Row, key func(Row) string) []Row {
	places := make(map[string]int, len(rows))
	for i, row := range rows {
		places[key(row)] = i
	}
	ordered := make([]Row, 0, len(rows))
	for _, key := range keys {
		if i, found := places[key]; found {
			ordered = append(ordered, rows[i])
		}
	}
	return ordered
}
