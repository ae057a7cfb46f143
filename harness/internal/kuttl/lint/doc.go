// Package lint finds kuttl tests that cannot fail or do not run. It reads files and needs no cluster.
//
// A skipped file or a folder without steps is no finding if a TestStep, a command, a script that a command names
// or the TestSuite uses it, or if ignoreFiles matches it. profile.yaml, scenario.yaml and fixture-*.yaml are never
// taken for steps. A finding about a whole file or folder has line 1.
//
// An errors file that is the only check after an apply passes before the controller has acted. "reconform test" does
// not report it, since it waits for the controller. A script that has a check before its last line and no "set -e"
// gets a warning, because kuttl sees only the last status and ignores a "#!/bin/sh -e" line.
//
// In a folder that has a kuttl*.yaml with testDirs, just those are read. testDirs: [.] names whichever folder
// kuttl is started in, so the cases are then looked for below the file. Without variables, a template that needs
// them is checked for its syntax and for whatever it renders without them. A TestStep's URLs are not downloaded.
//
// Files are UTF-8. A byte order mark, CRLF, comments, empty documents and anchors change nothing. A file may have
// 16 MiB, also once it is rendered and its aliases are expanded, 200 levels of nesting, and 500,000 keys and values.
package lint
