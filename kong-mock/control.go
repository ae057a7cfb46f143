package kongmock

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// controlPrefix starts the routes with which a shell does what Go does with SetFault,
// ClearFault and Reset. Both listeners serve them, and no fault touches them.
const controlPrefix = "/_mock/"

func (s *Server) control(w http.ResponseWriter, r *http.Request, onAdminPort bool) {
	var err error
	switch r.Method + " " + strings.TrimPrefix(r.URL.Path, controlPrefix) {
	case "PUT fault":
		err = s.putFault(r.URL.RawQuery, onAdminPort)
	case "DELETE fault":
		err = s.ClearFault()
	case "POST restart":
		s.Reset()
	default:
		writeMessage(w, http.StatusNotFound, "use PUT /_mock/fault?kind=KIND, DELETE /_mock/fault or POST /_mock/restart")
		return
	}
	if err != nil {
		writeMessage(w, http.StatusBadRequest, err.Error())
		return
	}
	w.WriteHeader(http.StatusNoContent)
}

func (s *Server) putFault(rawQuery string, onAdminPort bool) error {
	query, err := url.ParseQuery(rawQuery)
	if err != nil {
		return err
	}
	var f Fault
	for name := range query {
		switch text := query.Get(name); name {
		case "kind":
			f.Kind = FaultKind(text)
		case "method":
			f.Method = strings.ToUpper(text)
		case "path":
			f.Path = text
		case "status":
			f.Status, err = strconv.Atoi(text)
		case "times":
			f.Times, err = strconv.Atoi(text)
		case "for":
			f.For, err = time.ParseDuration(text)
		default:
			err = errors.New("unknown argument: use kind, status, method, path, times or for")
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	if f.Kind == Refuse && f.For == 0 && onAdminPort {
		return errors.New("refuse closes this port, where it could then not be cleared: add for=DURATION, or use the status listener")
	}
	return s.SetFault(f)
}

func writeMessage(w http.ResponseWriter, status int, message string) {
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(map[string]string{"message": message}) // The client has gone.
}
