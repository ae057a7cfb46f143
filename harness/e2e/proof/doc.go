// Package proof holds the long checks of the harness as a whole, which run the
// built binary. They have the build tag "long", and targets in .make/proof.mk.
package proof
