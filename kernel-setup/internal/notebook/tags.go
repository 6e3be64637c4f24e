package notebook

// ID returns the cell's identifier, or "" if it has none.
func (c *Cell) ID() string { return c.id }

// Tags returns the words that the author has attached to the cell.
func (c *Cell) Tags() ([]string, error) {
	var tags []string
	err := c.metadata.get("tags", &tags)
	return tags, err
}
