package value

// crash stands for a Lua runtime error, which unwinds Kong's request from any depth and
// answers 500. Controllers meet those answers, so the mock reproduces them.
type crash struct{}

// Crash abandons the request at a point where Kong's own code raises an error.
// It must be called below Survives.
func Crash() { panic(crash{}) }

// Survives runs f and reports whether it ended without a Crash. Other panics pass through.
func Survives(f func()) (ok bool) {
	defer func() {
		if r := recover(); r != nil && r != any(crash{}) {
			panic(r)
		}
	}()
	f()
	return true
}

// Index is Lua's v[key]: a string has no members, and any other scalar crashes.
func Index(v Value, key string) Value {
	if _, ok := v.(String); ok {
		return nil
	}
	return MustTable(v).Get(key)
}

// MustTable returns v as a table, and crashes where Kong iterates over or assigns to a scalar.
func MustTable(v Value) *Table {
	t, ok := v.(*Table)
	if !ok {
		Crash()
	}
	return t
}

// Concat returns v as an operand of Lua's "..", which crashes on all but strings and numbers.
func Concat(v Value) string {
	switch v.(type) {
	case String, Number:
	default:
		Crash()
	}
	return Text(v)
}
