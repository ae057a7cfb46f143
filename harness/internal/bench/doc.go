// Package bench holds the benchmarks that compare reconform with stock kuttl and chainsaw.
// "make bench-steps" and "make bench-peers" run them.
package bench
