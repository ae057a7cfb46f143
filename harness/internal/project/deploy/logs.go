package deploy

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/reconform/reconform/harness/internal/observe/diagnose"
	"github.com/reconform/reconform/harness/internal/observe/tap"
)

// serveLog answers `kubectl logs` for the operator's container, with the lines that are still kept. It does not follow the log.
func (r *Running) serveLog(x *tap.Exchange) (answered bool) {
	in, query := r.current.Load(), x.Query()
	if in == nil || x.Subresource != "log" || x.Sender.Role == tap.Subject {
		return false
	}
	pod, container := in.kubelet.Pod(), cmp.Or(query.Get("container"), in.Container.Name)
	if x.Namespace != pod.Namespace || x.Name != pod.Name || container != in.Container.Name {
		return false
	}
	var since time.Time
	if seconds, err := strconv.Atoi(query.Get("sinceSeconds")); err == nil {
		since = r.env.Clock.Now().Add(-time.Duration(seconds) * time.Second)
	}
	lines := r.Process.LogSince(since)
	// A panic is kept for longer than other lines.
	if panics := r.Process.Panics(since); len(panics) > 0 && !slices.ContainsFunc(lines, diagnose.IsPanic) {
		lines = slices.Concat(panics[len(panics)-1].Lines, lines)
	}
	if tail, err := strconv.Atoi(query.Get("tailLines")); err == nil {
		lines = lines[len(lines)-min(max(tail, 0), len(lines)):]
	}
	x.Reply(&tap.Answer{Code: http.StatusOK, Body: []byte(r.env.Redactor.String(strings.Join(append(lines, ""), "\n")))})
	return true
}
