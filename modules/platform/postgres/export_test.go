package postgres

// Alone reports whether the bus publishes at a lone node's pace.
func (b *Bus) Alone() bool { return b.alone.Load() }
