// Package e2e tests the reconform binary from outside, as a CI server uses it.
//
// The specs build the binary, or take the one in RECONFORM_BIN. Each run happens
// in a directory with spaces in its name and, if the tests run as root, as
// another user. They read /proc, so they exist only on Linux.
package e2e
