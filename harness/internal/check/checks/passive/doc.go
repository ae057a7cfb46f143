// Package passive has the judgements of the checks that only look, one to a file. They are asked after each step of a history.
package passive
