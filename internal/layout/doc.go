// Package layout tests that each package of the module is small, and is named in docs/architecture.md.
package layout
