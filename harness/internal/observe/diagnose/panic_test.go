package diagnose

import (
	"strconv"
	"strings"
	"testing"
)

const recovered = `goroutine 71 [running]:
k8s.io/apimachinery/pkg/util/runtime.logPanic({0x1b2, 0xc0}, {0x17, 0x2a})
	/go/pkg/mod/k8s.io/apimachinery@v0.31.0/pkg/util/runtime/runtime.go:107 +0xbc
panic({0x17e2f00?, 0x2a5c0?})
	/usr/local/go/src/runtime/panic.go:785 +0x132
` + below

const below = `k8s.io/apimachinery/pkg/api/resource.MustParse({0xc0, 0x3})
	/go/pkg/mod/k8s.io/apimachinery@v0.31.0/pkg/api/resource/quantity.go:141 +0x173
slices.SortFunc[...](...)
	/usr/local/go/src/slices/sort.go:32
example.com/shop/controller.(*Reconciler).size(0xc000, {0x1, 0x2})
	/my src/controller/size.go:12 +0x1d
sigs.k8s.io/controller-runtime/pkg/internal/controller.(*Controller[...]).Reconcile(0xc0?, {0x1b?})
	/go/pkg/mod/sigs.k8s.io/controller-runtime@v0.19.0/pkg/internal/controller/controller.go:116 +0xbf
created by sigs.k8s.io/controller-runtime/pkg/internal/controller.(*Controller[...]).Start.func2 in goroutine 5
	/go/pkg/mod/sigs.k8s.io/controller-runtime@v0.19.0/pkg/internal/controller/controller.go:220 +0x490
`

func TestPanicLeadsWithItsMessageAndOwnFrame(t *testing.T) {
	const want = `panic: bad size
  in its own code: example.com/shop/controller.(*Reconciler).size (/my src/controller/size.go:12)
  at k8s.io/apimachinery/pkg/api/resource.MustParse (/go/pkg/mod/k8s.io/apimachinery@v0.31.0/pkg/api/resource/quantity.go:141)
  at slices.SortFunc[...] (/usr/local/go/src/slices/sort.go:32)
  at example.com/shop/controller.(*Reconciler).size (/my src/controller/size.go:12)
  at sigs.k8s.io/controller-runtime/pkg/internal/controller.(*Controller[...]).Reconcile (/go/pkg/mod/sigs.k8s.io/controller-runtime@v0.19.0/pkg/internal/controller/controller.go:116)`
	const logger = "go.uber.org/zap.log\n\t/go/pkg/mod/go.uber.org/zap@v1.0.0/log.go:1\nruntime.gopanic\n\t/usr/local/go/src/runtime/panic.go:785\n"
	for name, log := range map[string]string{
		"the runtime":    "panic: bad size\n\ngoroutine 71 [running]:\n" + below,
		"panicked again": "panic: bad size [recovered]\n\tpanic: bad size\n\n" + recovered,
		"JSON":           `{"level":"error","msg":"Observed a panic","panic":"bad size","stacktrace":` + strconv.Quote(recovered) + "}",
		"zap's console":  "2026-01-01\tERROR\tObserved a panic\t" + `{"panic": "bad size", "stacktrace": ` + strconv.Quote(recovered) + "}\n" + logger,
		"klog":           `E0101 1 panic.go:262] "Observed a panic" panic="bad size" stacktrace=<` + "\n\t" + strings.ReplaceAll(recovered, "\n", "\n\t") + " >",
		"older klog":     `E0101 1 runtime.go:79] Observed a panic: "bad size" (bad size)` + "\n" + recovered,
		"a reconciler's": "INFO\tObserved a panic in reconciler: bad size\t{\"name\": \"a\"}\npanic: bad size [recovered]\n\n" + recovered,
		"a webhook's":    "2026/01/01 http: panic serving 127.0.0.1:4242: bad size\n" + recovered,
	} {
		log = "starting\n" + log + strings.Repeat("\ngoroutine 9 [select]:\nmain.idle()\n\t/src/main.go:1\n", 50)
		if got := FindPanic(strings.Split(log, "\n")).String(); got != want {
			t.Errorf("%s gives:\n%s", name, got)
		}
	}
}

func TestCauseOfAPanic(t *testing.T) {
	const std = "strings.Repeat()\n\tstrings/strings.go:5\n"
	for log, want := range map[string]string{
		`E0101 "Observed a panic" panic="index 3 out of range"`:                                           "panic: index 3 out of range",
		"fatal error: concurrent map writes\n\ngoroutine 1:\nmain.f()\n\t/m.go:2\n\ngoroutine 2:\n" + std: "a panic in main.f (/m.go:2)",
		"panic: x\n\n" + std + "shop/api.F()\n\tshop/api/f.go:3":                                          "a panic in shop/api.F (shop/api/f.go:3)",
		"panic: x\n\nk8s.io/a.F()\n\tk8s.io/a@v1/f.go:1\nx.io/op.G()\n\tx.io/op@v1/g.go:2":                "a panic in x.io/op.G (x.io/op@v1/g.go:2)",
		"panic: x\n\nx.io/lib.F()\n\t/op/vendor/x.io/lib/f.go:1\nx.io/op.G()\n\t/op/g.go:2":               "a panic in x.io/op.G (/op/g.go:2)",
	} {
		if got := FindPanic(strings.Split(log, "\n")).Cause(); got != want {
			t.Errorf("%s\ngives %q, want %q", log, got, want)
		}
	}
	if p := FindPanic([]string{"no need to panic: all is well"}); p != nil {
		t.Errorf("found %v", p)
	}
}
