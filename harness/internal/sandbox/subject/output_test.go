package subject

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/reconform/reconform/harness/internal/base/yamlfile"
)

const (
	pythonStack = `Traceback (most recent call last):
  File "/venv/lib/python3.11/site-packages/kopf/_core/actions/execution.py", line 276, in execute_handler_once
    result = await invoke_handler(
             ^^^^^^^^^^^^^^^^^^^^^
  File "/app/op.py", line 12, in reconcile
    return json.loads(o["size"])
  File "/usr/lib/python3.11/json/__init__.py", line 346, in loads
    return _default_decoder.decode(s)
`
	pythonRefusal = pythonStack + "kubernetes.client.exceptions.ApiException: (500)\nReason: Internal Server Error\nHTTP response body: {}\n"
	pythonChain   = "\nDuring handling of the above exception, another exception occurred:\n\n"
	javaStack     = "\n\tat java.base/java.util.Objects.requireNonNull(Objects.java:209)" +
		"\n\tat com.shop.Cache.lambda$reconcile$0(Cache.java:31) ~[app.jar:?]\n\t... 12 more\n"
	javaWrapper = "io.javaoperatorsdk.operator.OperatorException: wrapped\n\tat io.javaoperatorsdk.Controller.reconcile(Controller.java:9)\n"
	nodeStack   = "\n    at JSON.parse (<anonymous>)\n    at get (/app/node_modules/lib/get.js:3:1)" +
		"\n    at async Cache.reconcile (file:///app/op.mjs:7:59)\n    at node:internal/main:1:1\n"
	nodeRefusal = "ApiException [Error]: HTTP-Code: 409\nMessage: Unknown API Status Code!\nHeaders: {}" + nodeStack
)

// panicsIn names each panic of a log, and its place.
func panicsIn(log string, pattern *regexp.Regexp, failed bool) string {
	p := &Process{}
	p.output.pattern = pattern
	for line := range strings.Lines(log) {
		p.output.read(strings.TrimSuffix(line, "\n"), time.Now())
	}
	if failed {
		p.output.takeFatal(true)
	}
	var all []string
	for _, logged := range p.Panics(time.Time{}) {
		found := logged.Diagnose()
		name, place := found.Identity()
		if !regexp.MustCompile("(?m)" + found.Grep()).MatchString(log) {
			name = "not found by grep"
		}
		all = append(all, strings.TrimSpace(name+" "+place))
	}
	return strings.Join(all, "; ")
}

func TestExceptionsThatCountAsPanics(t *testing.T) {
	const inPython, inJava, inNode = "reconcile KeyError op.py:12", "Cache.lambda$reconcile NullPointerException Cache.java:31", "Cache.reconcile TypeError op.mjs:7"
	inJSON := func(stack string) string {
		return `{"level":50,"err":{"stack":` + strconv.Quote(stack) + `},"msg":"failed"}` + "\n"
	}
	inGroup := "  + Exception Group Traceback (most recent call last):\n  |   File \"/app/op.py\", line 1, in main\n  | ExceptionGroup: one\n" +
		"  +-+--- 1 ---\n    | " + strings.ReplaceAll(pythonStack, "\n", "\n    | ") + "KeyError: 'size'\n"
	installed := strings.Replace(pythonStack, "/app/", "/venv/lib/python3.11/site-packages/shop/", 1)
	for log, want := range map[string]string{
		pythonStack + "KeyError: 'size'\n":                              inPython,
		installed + "KeyError: 'size'\n":                                inPython,
		inJSON(pythonStack + "KeyError: 'size'"):                        inPython,
		pythonRefusal + pythonChain + pythonStack + "KeyError: 'a'\n":   inPython,
		pythonRefusal + pythonStack + "KeyError: 'a'\n" + pythonRefusal: inPython,
		inGroup: inPython,
		"Exception in thread Thread-1 (watch):\n" + pythonRefusal: "reconcile ApiException op.py:12",

		"java.lang.NullPointerException" + javaStack:                                                inJava,
		javaWrapper + "Caused by: java.lang.NullPointerException: size is null" + javaStack:         inJava,
		inJSON("java.lang.NullPointerException: size is null" + javaStack):                          inJava,
		`Exception in thread "watch" ` + javaWrapper + "Caused by: java.io.IOException" + javaStack: "Cache.lambda$reconcile IOException Cache.java:31",

		"Error: reconcile failed: TypeError: size is not a function" + nodeStack:     inNode,
		inJSON("TypeError: size is not a function" + nodeStack):                      inNode,
		strings.Repeat("TypeError [ERR_INVALID_ARG_TYPE]: no string"+nodeStack, 2):   inNode + "; " + inNode,
		"failed: Cannot read properties of undefined (reading 'size')\nreconciled\n": "TypeError",

		"thread 'main' (7) panicked at src/cache.rs:4:30:\n3 is too big\nnote: run with RUST_BACKTRACE\n": "cache is too cache.rs:4",
		"thread 'main' panicked at 'index out of bounds', src/cache.rs:4:30\n":                            "cache index out cache.rs:4",
		"thread 'w' panicked at /root/.cargo/registry/src/a/lib.rs:1:1:\nbad size\nstack backtrace:\n" +
			"   0: core::panicking::panic\n      at /rustc/5/panicking.rs:150:5\n   1: op::size\n      at ./src/op.rs:2:12\n": "op::size bad size op.rs:2",

		// A request has failed, an exception was handled, or a program only tells of another's.
		pythonRefusal: "",
		pythonStack + "KeyError: 'size'\n" + pythonChain + pythonStack + "ValueError: no size\n": "",
		javaWrapper + "Caused by: java.io.IOException: closed" + javaStack:                       "",
		nodeRefusal:                           "",
		"TypeError: fetch failed" + nodeStack: "",
		`{"level":"error","error":"ReferenceError: alpha is not defined at <eval>:1:1(0)","stacktrace":"main.f\n\t/m.go:1"}` + "\n": "",
		"ERROR the job has failed with java.lang.NullPointerException\nmain.f\n\t/m.go:1\n":                                         "",
	} {
		for _, after := range []string{"", "INFO next\n"} {
			if got := panicsIn("INFO first\n"+log+after, nil, false); got != want {
				t.Errorf("%s%sgives %q, want %q", log, after, got, want)
			}
		}
	}
}

func TestAnyExceptionCountsIfTheProcessEndsWithIt(t *testing.T) {
	for log, want := range map[string]string{
		pythonRefusal:                         "reconcile ApiException op.py:12",
		pythonStack + "KeyError: 'size'\n":    "reconcile KeyError op.py:12",
		nodeRefusal + "\nNode.js v20.20.2\n":  "Cache.reconcile ApiException op.mjs:7",
		pythonRefusal + "INFO lost the lease": "",
		"Error: unknown flag\n":               "",
	} {
		if got := panicsIn(log, nil, true); got != want {
			t.Errorf("%sgives %q, want %q", log, got, want)
		}
	}
}

func TestThePatternAddsPanics(t *testing.T) {
	pattern := regexp.MustCompile(`Unhandled \w+(?: at (?P<place>\S+:\d+))?|IOException|panic`)
	for log, want := range map[string]string{
		"12:00 Unhandled NilClass at lib/cache.rb:9 for demo\n":            "cache Unhandled NilClass cache.rb:9",
		"Error: slow\nUnhandled Timeout\nUnhandled Refusal\n":              "Unhandled Timeout; Unhandled Refusal",
		javaWrapper + "Caused by: java.io.IOException: closed" + javaStack: "Cache.lambda$reconcile IOException Cache.java:31",
		"panic: bad size\n\ngoroutine 1:\nmain.f()\n\t/m.go:2\n":           "f bad size m.go:2",
		nodeRefusal: "",
	} {
		if got := panicsIn(log, pattern, false); got != want {
			t.Errorf("%sgives %q, want %q", log, got, want)
		}
	}
}

func TestABadPanicPatternIsRefusedAtItsLine(t *testing.T) {
	for value, want := range map[string]string{
		"|\n  Unhandled\n": "<nil>",
		"'Unhandled ('":    "reconform.yaml:2: panicPattern: error parsing regexp: missing closing )",
		"'Unhandled|'":     "reconform.yaml:2: panicPattern: matches an empty line",
		"|\n  a\n  b\n":    "reconform.yaml:2: panicPattern: is matched against one line at a time",
	} {
		var file struct {
			Pattern string `yaml:"panicPattern"`
		}
		source, err := yamlfile.Read(fstest.MapFS{"f": {Data: []byte("\npanicPattern: " + value)}}, "f", "reconform.yaml", &file)
		if err != nil {
			t.Fatal(err)
		}
		CompilePanicPattern(&source, file.Pattern)
		if got := fmt.Sprint(source.Err()); !strings.HasPrefix(got, want) {
			t.Errorf("%q gives %s, want %s", value, got, want)
		}
	}
}
