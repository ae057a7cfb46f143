// Package uuids checks, draws and derives entity ids as Kong does.
package uuids

import (
	"encoding/binary"
	"math/rand/v2"

	"github.com/google/uuid"
)

// Valid reports whether s is a UUID in its 36-character form, of either case.
func Valid(s string) bool { return len(s) == 36 && uuid.Validate(s) == nil }

// Random returns a version 4 id. Ids are no secrets, and a large push draws many.
func Random() string {
	var id uuid.UUID
	binary.BigEndian.PutUint64(id[:8], rand.Uint64()&^0xf000|0x4000)
	binary.BigEndian.PutUint64(id[8:], rand.Uint64()>>2|1<<63)
	return id.String()
}

// Namespace derives the version 5 ids of one kind of entity.
type Namespace uuid.UUID

// NamespaceOf returns the namespace of a section, such as "services".
func NamespaceOf(section string) Namespace {
	return Namespace(uuid.NewSHA1(uuid.MustParse("fd02801f-0957-4a15-a55a-c8d9606f30b5"), []byte(section)))
}

// Derive returns the id of the entity with the given name.
func (n Namespace) Derive(name string) string {
	return uuid.NewSHA1(uuid.UUID(n), []byte(name)).String()
}
