package admin

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/reconform/reconform/fakes/ingress/internal/source"
)

// Rejection is Kong's answer to an invalid document.
type Rejection struct {
	// Problems are the flattened errors whose entities name their source.
	Problems []source.Problem
	// Orphans are the messages of the other flattened errors.
	Orphans []string
	// Sections are the top-level keys that Kong refuses outright, each with its reason.
	Sections map[string]string
}

// Error does not quote Kong's own summary, which repeats credentials that were in the document.
func (r *Rejection) Error() string {
	text := fmt.Sprintf("HTTP status 400 (errors traced to objects: %d)", len(r.Problems))
	return strings.Join(append([]string{text}, r.Orphans...), "; ")
}

// parseRejection takes what it can from the body of a 400. The shape is not to be relied on: Kong writes
// an empty list as {}, releases before 3.2 send no flattened errors, and a proxy in between may send HTML.
func parseRejection(body []byte) *Rejection {
	r := &Rejection{Sections: map[string]string{}}
	for section, reason := range gjson.GetBytes(body, "fields").Map() {
		if reason.Type == gjson.String {
			r.Sections[section] = reason.Str
		}
	}
	for _, entity := range list(gjson.GetBytes(body, "flattened_errors")) {
		var tags []string
		for _, tag := range list(entity.Get("entity_tags")) {
			tags = append(tags, tag.Str)
		}
		object, named := source.FromTags(tags)
		for _, message := range messages(entity) {
			if named {
				r.Problems = append(r.Problems, source.Problem{Object: object, Message: message})
			} else {
				r.Orphans = append(r.Orphans, message)
			}
		}
	}
	return r
}

func messages(entity gjson.Result) []string {
	var out []string
	for _, e := range list(entity.Get("errors")) {
		subject := e.Get("field").Str
		if subject == "" {
			subject = entity.Get("entity_type").Str + ":" + entity.Get("entity_name").Str
		}
		if message := e.Get("message").Str; message != "" {
			out = append(out, fmt.Sprintf("invalid %s: %s", subject, message))
		}
		for i, message := range list(e.Get("messages")) {
			if message.Str != "" {
				out = append(out, fmt.Sprintf("invalid %s[%d]: %s", subject, i, message.Str))
			}
		}
	}
	return out
}

func list(value gjson.Result) []gjson.Result {
	if !value.IsArray() {
		return nil
	}
	return value.Array()
}
