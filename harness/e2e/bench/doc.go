// Package bench holds the benchmarks that compare reconform with stock kuttl and chainsaw.
// "make bench-steps" and "make bench-peers" run them.
//
// Each step renames a KongConsumer, and waits until the reference ingress controller reports it as programmed.
// bench-steps times ten steps of one scenario under reconform run, and under stock kuttl with the gate off.
// bench-suites times ten steps under reconform test, stock kuttl and chainsaw, start-up aside, and sixty steps
// with start-up. It needs CHAINSAW, the path of that binary. Stock kuttl is the version in go.mod, or KUTTL.
// bench-peers adds the deletion of a namespace, and also needs KUBE_CONTROLLER_MANAGER and KUBEBUILDER_ASSETS.
package bench
