// Package scenarios holds the conformance profiles, as plain kuttl test cases.
package scenarios

import "embed"

// FS has one folder for each profile.
//
//go:embed */*
var FS embed.FS
