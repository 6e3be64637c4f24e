package book

// A Book is what a module says about its notebooks as a whole.
type Book struct {
	Root string // The module's folder.
}

// Load reads the book of the module in root. All of its files are optional.
func Load(root string) (*Book, error) { return &Book{Root: root}, nil }

// Compare orders the names of chapters as the book does.
func (b *Book) Compare(x, y string) int { return Compare(x, y) }
