package locate

import (
	"crypto/sha3"
	"encoding/hex"
	"regexp"
	"strings"
	"sync"
	"text/template"

	"github.com/Masterminds/sprig/v3"

	"github.com/reconform/reconform/fakes/syncagent/internal/api"
	"github.com/reconform/reconform/fakes/syncagent/internal/problem"
)

// values is what a template sees. Each kind of template gets only some of the fields.
type values struct {
	ClusterName, ClusterPath string

	Side                                             api.Side
	Value                                            string
	Object, LocalObject, RemoteObject, RelatedObject map[string]any
}

// missing is what text/template prints for a field that an object lacks.
const missing = "<no value>"

// The hermetic functions leave out the environment, the clock and chance: a name must not change between syncs.
var functions = sync.OnceValue(func() template.FuncMap {
	funcs := sprig.HermeticTxtFuncMap()
	funcs["sha3sum"] = sha3sum
	funcs["sha3short"] = func(text string, length ...int) string {
		sum := sha3sum(text)
		if len(length) == 0 {
			return sum[:20]
		}
		return sum[:min(max(length[0], 0), len(sum))]
	}
	return funcs
})

func sha3sum(text string) string {
	sum := sha3.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

// render returns the trimmed output, or nothing if it prints a field that is not set yet.
func render(text string, data values) (string, error) {
	if !strings.Contains(text, "{{") {
		return strings.TrimSpace(text), nil
	}
	var out strings.Builder
	parsed, err := template.New("").Funcs(functions()).Parse(text)
	if err == nil {
		err = parsed.Execute(&out, data)
	}
	if err != nil {
		return "", problem.Errorf("bad template %q: %w", text, err)
	}
	if strings.Contains(out.String(), missing) {
		return "", nil
	}
	return strings.TrimSpace(out.String()), nil
}

func replace(regex api.Regex, value string) (string, error) {
	if regex.Pattern == "" {
		return regex.Replacement, nil
	}
	pattern, err := regexp.Compile(regex.Pattern)
	if err != nil {
		return "", problem.Errorf("bad pattern %q: %w", regex.Pattern, err)
	}
	return pattern.ReplaceAllString(value, regex.Replacement), nil
}
