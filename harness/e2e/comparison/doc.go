// Package comparison holds the cluster fakes to Kubernetes' own controllers. It has only tests.
//
// The files in testdata hold cases. A case begins with "=== " and its name,
// and each further line is a step:
//
//	create KIND NAME [YAML]    the YAML is merged into the kind's object in testdata/objects.yaml
//	refuse KIND NAME [YAML]    the apiserver must come to forbid that creation
//	patch KIND NAME YAML       a merge patch
//	status KIND NAME YAML      the same for the status
//	delete KIND NAME [POLICY]
//	evict Pod NAME
//	keep Pod NAME              the apiserver must refuse to evict it
//
// A NAME such as #1 picks among objects with generated names, and $NS stands
// for the case's namespace. After a step that ends in " &", the next follows at
// once. A name that ends in "(alone)" marks a case that changes the whole
// cluster, and one that ends in "(before 1.37)" a case with another outcome since.
//
// The indented lines under a step say what came (+) and went (-) under the real
// controllers. `go test` holds the fakes to those lines. With the build tag
// peers, the cases and random histories run on both at once and whole objects
// are compared; -update then rewrites the lines.
//
// After each step, every field of every object of 23 kinds must agree, apart from times, generated names and
// addresses, and the differences that fakes/cluster/doc.go lists. A random history is a workload, eight edits
// (scale, template, strategy, pause, delete a Pod, delete with each policy and create again) and its deletion.
// Where Kubernetes stalls after a change to Recreate, a label of the Deployment is touched on both sides.
//
// After adding a case, record it with: make compare-cluster ARGS='-histories 0 -update'
//
// With etcd 3.4.16, the apiserver may end a watch that names no resourceVersion with "Too large resource
// version". Informers name one.
package comparison
