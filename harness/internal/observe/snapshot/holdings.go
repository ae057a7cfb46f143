package snapshot

// Entity is something that a dependency holds.
type Entity struct {
	Kind, Name string
	Content    map[string]any
	// IsSecret says that only digests of its values may be kept.
	IsSecret bool
}

// Holdings are what the dependencies of a subject hold at one moment.
type Holdings struct {
	Entities []Entity
	// Rejections counts the changes that they have ever rejected. IsBehind says that they have accepted nothing new since the latest.
	Rejections int
	IsBehind   bool
}

// A Holder is a dependency that can tell what it holds.
type Holder interface {
	Holdings() (Holdings, error)
}
