// Package kong is all that the harness knows of Kong. It plugs in as a dependency of the
// subject, with a harness object, a part in snapshots, and faults of its own.
//
// A rejection leaves Kong with the last configuration that it accepted. If a clean run ends that way, a replay
// that is rejected too may end with anything that Kong held earlier in the step of the first rejection,
// because a subject need not push a step's changes one by one.
package kong
