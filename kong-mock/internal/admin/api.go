// Package admin serves Kong's Admin API and its status listener.
package admin

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/reconform/reconform/kong-mock/internal/catalog"
	"github.com/reconform/reconform/kong-mock/internal/release"
	"github.com/reconform/reconform/kong-mock/internal/store"
	"github.com/reconform/reconform/kong-mock/internal/uuids"
	"github.com/reconform/reconform/kong-mock/internal/value"
)

// Node is one running Kong.
type Node struct {
	release  release.Release
	id       string
	config   atomic.Pointer[store.Snapshot]
	requests atomic.Int64
	draining atomic.Bool
}

// NewNode returns a Kong without configuration. It parses no schema.
func NewNode(r release.Release) *Node {
	n := &Node{release: r, id: uuids.Random()}
	n.config.Store(store.Empty())
	return n
}

// ServeAdmin answers a request to the Admin API.
func (n *Node) ServeAdmin(w http.ResponseWriter, r *http.Request) { n.serve(w, r, (*call).adminRoute) }

// ServeStatus answers a request to the status listener.
func (n *Node) ServeStatus(w http.ResponseWriter, r *http.Request) {
	n.serve(w, r, (*call).statusRoute)
}

// call is one request, which sees one configuration throughout.
type call struct {
	node   *Node
	config *store.Snapshot
	method string
	arguments
}

func (c *call) catalog() *catalog.Catalog { return catalog.For(c.node.release) }

// methods maps HTTP methods to the handlers of one path.
type methods map[string]func() answer

// always answers every method alike.
func always(a answer) methods { return methods{"*": func() answer { return a }} }

type answer struct {
	status      int
	body        []byte
	contentType string
	allow       string
}

func respond(status int, body value.Value) answer {
	return encoded(status, value.AppendJSON(nil, body))
}

func encoded(status int, body []byte) answer {
	return answer{status: status, body: body, contentType: "application/json; charset=utf-8"}
}

func say(status int, message string) answer {
	return respond(status, value.Object(value.E("message", value.String(message))))
}

// page is the HTML with which nginx itself refuses a request.
func page(status int, reason string) answer {
	const html = "<html>\r\n<head><title>%d %s</title></head>\r\n<body>\r\n<center><h1>%[1]d %[2]s</h1></center>\r\n</body>\r\n</html>\r\n"
	return answer{status: status, body: fmt.Appendf(nil, html, status, reason), contentType: "text/html; charset=UTF-8"}
}

func notFound() answer { return say(http.StatusNotFound, "Not found") }

func (n *Node) serve(w http.ResponseWriter, r *http.Request, route func(*call, []string) methods) {
	n.requests.Add(1)
	var a answer
	if !value.Survives(func() { a = n.dispatch(w, r, route) }) {
		a = say(http.StatusInternalServerError, "An unexpected error occurred")
	}
	header := w.Header()
	header.Set("Server", "kong/"+n.release.Version)
	if a.allow != "" {
		header.Set("Allow", a.allow)
	}
	if a.body != nil {
		header.Set("Content-Type", a.contentType)
		header.Set("Content-Length", strconv.Itoa(len(a.body)))
	}
	w.WriteHeader(a.status)
	if r.Method != http.MethodHead && a.body != nil {
		_, _ = w.Write(a.body) // The client has gone.
	}
}

func (n *Node) dispatch(w http.ResponseWriter, r *http.Request, route func(*call, []string) methods) answer {
	path := strings.Split(strings.TrimSuffix(strings.TrimPrefix(r.URL.EscapedPath(), "/"), "/"), "/")
	for i := range path {
		path[i], _ = url.PathUnescape(path[i]) // EscapedPath is always valid.
	}
	var yamlTypes []string
	if matches(path, "config") {
		if yamlTypes = []string{"text/yaml"}; n.release.Has(release.ApplicationYAML) {
			yamlTypes = append(yamlTypes, "application/yaml")
		}
	}
	args, err := readArguments(w, r, yamlTypes)
	switch {
	case errors.Is(err, errMediaType):
		return page(http.StatusUnsupportedMediaType, "Unsupported Media Type")
	case errors.As(err, new(*http.MaxBytesError)):
		return page(http.StatusRequestEntityTooLarge, "Request Entity Too Large")
	case errors.Is(err, os.ErrDeadlineExceeded):
		return page(http.StatusRequestTimeout, "Request Timeout")
	case errors.Is(err, value.ErrTooLarge):
		return say(http.StatusRequestEntityTooLarge, err.Error())
	case err != nil:
		return page(http.StatusBadRequest, "Bad Request")
	}
	c := &call{node: n, config: n.config.Load(), method: r.Method, arguments: args}
	if c.method == http.MethodHead {
		c.method = http.MethodGet
	}
	return c.run(route(c, path))
}

func (c *call) run(m methods) answer {
	switch {
	case m == nil:
		return notFound()
	case m["*"] != nil:
		return m["*"]()
	case c.method == http.MethodOptions:
		allowed := append(slices.Collect(maps.Keys(m)), http.MethodOptions)
		if m[http.MethodGet] != nil {
			allowed = append(allowed, http.MethodHead)
		}
		slices.Sort(allowed)
		return answer{status: http.StatusNoContent, allow: strings.Join(allowed, ", ")}
	case m[c.method] == nil:
		return say(http.StatusMethodNotAllowed, "Method not allowed")
	case c.isJSON && c.body == nil:
		return say(http.StatusBadRequest, "Cannot parse JSON body")
	}
	c.mergeParams()
	return m[c.method]()
}

// matches reports whether the path has the pattern's segments. A * stands for any one.
func matches(path []string, pattern string) bool {
	return slices.EqualFunc(path, strings.Split(pattern, "/"), func(got, want string) bool { return got == want || want == "*" && got != "" })
}

func (c *call) adminRoute(path []string) methods {
	get := func(handler func() answer) methods { return methods{"GET": handler} }
	switch {
	case matches(path, ""):
		return get(c.root)
	case matches(path, "status"):
		return get(c.status)
	case matches(path, "config"):
		return methods{"GET": c.export, "POST": c.push}
	case matches(path, "endpoints"):
		return get(func() answer { return respond(http.StatusOK, c.catalog().Describe("endpoints")) })
	case matches(path, "plugins/enabled"):
		return get(c.enabledPlugins)
	case path[0] == "schemas", matches(path, "plugins/schema/*"):
		return c.schemaRoute(path)
	case matches(path, "tags"), matches(path, "tags/*"):
		return c.tagsRoute(path)
	case matches(path, "clustering/data-planes"), matches(path, "clustering/status"):
		return get(func() answer {
			return say(http.StatusBadRequest, "this endpoint is only available when Kong is configured to run as Control Plane for the cluster")
		})
	case matches(path, "status/dns"):
		return get(func() answer { return say(http.StatusNotImplemented, "not implemented with the legacy DNS client") })
	case c.node.release.Has(release.Wasm) && (path[0] == "filter-chains" || len(path) > 2 && (path[2] == "filter-chains" || path[2] == "filters")):
		return always(say(http.StatusBadRequest, "this endpoint is only available when wasm is enabled"))
	case slices.Contains([]string{"acme", "cache", "debug", "metrics", "proxy-cache", "timers"}, path[0]):
		return notSimulated()
	}
	return c.entityRoute(path)
}

func (c *call) statusRoute(path []string) methods {
	switch {
	case matches(path, "status"), matches(path, "status/dns"), matches(path, "metrics"):
		return c.adminRoute(path)
	case matches(path, "status/ready") && c.node.release.Has(release.ReadinessProbe):
		return methods{"GET": c.ready, "POST": c.drain}
	case len(path) > 2 && path[0] == "upstreams" && (path[2] == "targets" || path[2] == "health"):
		if get := c.entityRoute(path)["GET"]; get != nil {
			return methods{"GET": get}
		}
	}
	return nil
}

// notSimulated answers a route that Kong has and the mock has not.
func notSimulated() methods {
	return always(say(http.StatusNotImplemented, "kong-mock does not simulate this endpoint"))
}
