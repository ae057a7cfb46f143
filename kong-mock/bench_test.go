package kongmock_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	kongmock "github.com/reconform/reconform/kong-mock"
)

// services returns a document of n services, each with a route and a plugin. Flat ones refer
// to their service by an object, which makes Kong validate the document twice.
func services(n int, flat bool) string {
	var serviceList, routeList, pluginList []string
	for i := range n {
		id := fmt.Sprintf(`"id":"00000000-0000-4000-8000-%012d"`, i)
		tags := fmt.Sprintf(`"tags":["k8s-name:web-%d","k8s-namespace:default","k8s-kind:Ingress"]`, i)
		service := fmt.Sprintf(`%s,"name":"default.web-%d.80","host":"web-%[2]d.default.80.svc","port":80,%s`, id, i, tags)
		route := fmt.Sprintf(`"name":"default.web-%d.0","hosts":["web-%[1]d.example.test"],"paths":["/web-%[1]d"],%s`, i, tags)
		plugin := `"name":"rate-limiting","config":{"minute":5},` + tags
		if flat {
			routeList = append(routeList, fmt.Sprintf(`{%s,"service":{%s}}`, route, id))
			pluginList = append(pluginList, fmt.Sprintf(`{"id":"00000000-0000-4000-9000-%012d",%s,"service":{%s}}`, i, plugin, id))
		} else {
			service += `,"routes":[{` + route + `}],"plugins":[{` + plugin + `}]`
		}
		serviceList = append(serviceList, "{"+service+"}")
	}
	return fmt.Sprintf(`{"_format_version":"3.0","services":[%s],"routes":[%s],"plugins":[%s]}`,
		strings.Join(serviceList, ","), strings.Join(routeList, ","), strings.Join(pluginList, ","))
}

// cost is CPU time, the collector's included, and bytes allocated.
type cost struct {
	cpu   time.Duration
	bytes uint64
}

func spent(b *testing.B) cost {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return cost{time.Duration(usage.Utime.Nano() + usage.Stime.Nano()), memory.TotalAlloc}
}

// measure returns the cost of one call of f, as the mean of some calls in the best of three rounds.
func measure(b *testing.B, calls int, f func()) (best cost) {
	for round := range 3 {
		runtime.GC()
		before := spent(b)
		for range calls {
			f()
		}
		after := spent(b)
		if cpu := (after.cpu - before.cpu) / time.Duration(calls); round == 0 || cpu < best.cpu {
			best = cost{cpu, (after.bytes - before.bytes) / uint64(calls)}
		}
	}
	return best
}

// discard is a ResponseWriter that keeps no copy of the answer.
type discard struct{ *httptest.ResponseRecorder }

func (discard) Write(p []byte) (int, error) { return len(p), nil }

// pushCost returns the cost of a push, and that of decoding it and encoding its answer as generic values.
func pushCost(b *testing.B, n int, flat bool) (mock, plain cost) {
	kong, document := newKong(b, kongmock.Options{}), services(n, flat)
	mock = measure(b, 10_000/n, func() {
		request, w := httptest.NewRequest("POST", "/config?check_hash=1&flatten_errors=1", strings.NewReader(document)), discard{httptest.NewRecorder()}
		request.Header.Set("Content-Type", "application/json")
		if kong.ServeHTTP(w, request); w.Code != http.StatusCreated {
			b.Fatalf("the push was answered with %d", w.Code)
		}
	})
	var answer map[string]any
	if err := json.Unmarshal([]byte(push(kong, document).Body), &answer); err != nil || len(answer["plugins"].(map[string]any)) != n {
		b.Fatalf("the answer lacks some of %d plugins: %v", n, err)
	}
	kong.Reset()
	text := []byte(document)
	return mock, measure(b, 10_000/n, func() {
		var request any
		if err := json.Unmarshal(text, &request); err != nil {
			b.Fatal(err)
		}
		if _, err := json.Marshal(answer); err != nil {
			b.Fatal(err)
		}
	})
}

// BenchmarkPush pushes services that each have a route and a plugin, and compares the CPU time with that of
// encoding/json decoding the request and encoding the answer. Flat documents are validated twice, as in Kong.
func BenchmarkPush(b *testing.B) {
	for b.Loop() {
		for _, shape := range []string{"nested", "flat"} {
			small, smallJSON := pushCost(b, 1_000, shape == "flat")
			large, largeJSON := pushCost(b, 10_000, shape == "flat")
			ratio := func(a, b cost) float64 { return float64(a.cpu) / float64(b.cpu) }
			fmt.Printf("kong-mock, %s: 1,000 services take %v of CPU and allocate %d MB; 10,000 take %v and %d MB\n",
				shape, small.cpu.Round(time.Millisecond), small.bytes/1e6, large.cpu.Round(time.Millisecond), large.bytes/1e6)
			fmt.Printf("  ten times the input: %.1fx the time, %.1fx the memory (target: at most 12x)\n",
				ratio(large, small), float64(large.bytes)/float64(small.bytes))
			fmt.Printf("  against encoding/json: %.2fx at 1,000, %.2fx at 10,000 (target: at most 3x)\n", ratio(small, smallJSON), ratio(large, largeJSON))
		}
	}
}
