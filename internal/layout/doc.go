// Package layout tests that each package of the module is small, and says what it does.
package layout
