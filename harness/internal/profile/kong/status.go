package kong

import (
	"cmp"
	"crypto/sha256"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
)

// alwaysPresent are the sections that a scenario can assert to be empty.
var alwaysPresent = []string{"services", "routes", "consumers", "plugins", "upstreams", "targets", "certificates", "snis", "keyauth_credentials"}

// record is what the pushes so far add up to.
type record struct {
	pushes, acceptances, rejections, faulted int32
	// accepted is Kong's answer to the push that it holds: {section: {id: entity}}.
	accepted      []byte
	rejection     []byte
	rejectionCode int
	// held is a digest of the push that Kong holds. isBehind says that it has accepted no other since its latest rejection.
	held     [sha256.Size]byte
	isBehind bool
}

func (r *record) add(sent []byte, code int, body []byte) {
	switch {
	case code == http.StatusNotModified:
		r.acceptances++
	case code/100 == 2:
		r.acceptances++
		digest := sha256.Sum256(sent)
		r.isBehind = r.isBehind && digest == r.held
		r.accepted, r.held = body, digest
	default:
		r.rejections++
		r.rejection, r.rejectionCode, r.isBehind = body, code, true
	}
}

// status says what Kong was sent, and what it holds.
func (r record) status() v1alpha1.KongStatus {
	s := v1alpha1.KongStatus{
		Pushes: r.pushes, Accepted: r.acceptances, Rejected: r.rejections, Faulted: r.faulted, Empty: true,
		Entities: map[string][]runtime.RawExtension{}, Names: map[string][]string{},
	}
	for _, section := range alwaysPresent {
		s.Entities[section], s.Names[section] = []runtime.RawExtension{}, []string{}
	}
	for section, byID := range gjson.ParseBytes(r.accepted).Map() {
		if section == "workspaces" || !byID.IsObject() {
			continue // Kong adds its default workspace to every configuration.
		}
		entities := byID.Get("@values").Array()
		slices.SortFunc(entities, func(a, b gjson.Result) int {
			return cmp.Or(strings.Compare(nameOf(a), nameOf(b)), strings.Compare(a.Get("id").Str, b.Get("id").Str))
		})
		for _, entity := range entities {
			s.Empty = false
			s.Entities[section] = append(s.Entities[section], runtime.RawExtension{Raw: []byte(entity.Raw)})
			s.Names[section] = append(s.Names[section], nameOf(entity))
		}
	}
	if r.rejections > 0 {
		s.LastRejection = rejection(r.rejectionCode, gjson.ParseBytes(r.rejection))
	}
	return s
}

func nameOf(entity gjson.Result) string {
	return cmp.Or(entity.Get("name").Str, entity.Get("username").Str, entity.Get("target").Str, entity.Get("id").Str)
}

func rejection(code int, body gjson.Result) *v1alpha1.Rejection {
	r := &v1alpha1.Rejection{Status: int32(code), Message: body.Get("message").Str, Errors: []v1alpha1.EntityError{}}
	// Kong writes an empty list as {}, which ForEach takes in its stride.
	for _, flattened := range body.Get("flattened_errors").ForEach {
		tags := []string{}
		for _, tag := range flattened.Get("entity_tags").ForEach {
			tags = append(tags, tag.Str)
		}
		for _, e := range flattened.Get("errors").ForEach {
			r.Errors = append(r.Errors, v1alpha1.EntityError{
				EntityType: flattened.Get("entity_type").Str, EntityName: flattened.Get("entity_name").Str, Tags: tags,
				Field: e.Get("field").Str, Message: e.Get("message").Str,
			})
		}
	}
	return r
}

func (t *server) current() record {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.record
}
