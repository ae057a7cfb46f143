// Package finding has what a check reports.
package finding

import "github.com/reconform/reconform/reports"

// MaxDetails is how many details of one sort a problem shows.
const MaxDetails = 5

// Problem is something that a check has found.
type Problem struct {
	Check string
	// Level is a bug by default.
	Level reports.FindingLevel
	// Cause is the same for problems that are one finding, such as "service metadata.annotations".
	Cause string
	// Also has the causes of further differences, which probably follow from the first.
	Also []string
	// Aspect narrows the check to what shows the problem.
	Aspect  string
	Summary string
	Details []string
}
