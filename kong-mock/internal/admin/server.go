package admin

import (
	"net/http"
	"time"
)

// NewHTTPServer returns a server that gives up on a client that stalls. The times
// are the defaults of nginx's client_body_timeout and keepalive_timeout.
func NewHTTPServer(handler http.Handler) *http.Server {
	return &http.Server{Handler: handler, ReadTimeout: time.Minute, IdleTimeout: 75 * time.Second}
}
