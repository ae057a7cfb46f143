package kcp

import (
	"net/http"
	"regexp"

	"github.com/reconform/reconform/harness/internal/sandbox"
)

const rootWorkspace = "root"

var (
	workspacePath = regexp.MustCompile(`^/clusters/([^/]+)(/.*)$`)
	providerPath  = regexp.MustCompile(`^/apis/apis\.kcp\.io/[^/]+/(apiexports|apiresourceschemas|apiexportendpointslices)(/|$)`)
	rootPath      = regexp.MustCompile(`^/apis/tenancy\.kcp\.io(/|$)`)
)

// providerOf names the provider's workspace of a sandbox.
func providerOf(namespace string) string { return namespace + "-provider" }

// router lets a scenario address kcp as one cluster, as it does the stand-in. Of its requests to a consumer's
// workspace, those about a provider's kinds go to the provider's, and those about Workspaces go to the root.
type router struct{ next http.RoundTripper }

func (r router) RoundTrip(request *http.Request) (*http.Response, error) {
	if path := route(request.URL.Path); path != request.URL.Path {
		request = request.Clone(request.Context())
		request.URL.Path, request.URL.RawPath = path, ""
	}
	return r.next.RoundTrip(request)
}

func route(path string) string {
	parts := workspacePath.FindStringSubmatch(path)
	if parts == nil {
		return path
	}
	switch namespace, within := sandbox.GeneratedNamespace.FindString(parts[1]), parts[2]; {
	case namespace != "" && providerPath.MatchString(within):
		return "/clusters/" + providerOf(namespace) + within
	case namespace != "" && rootPath.MatchString(within):
		return "/clusters/" + rootWorkspace + within
	}
	return path
}
