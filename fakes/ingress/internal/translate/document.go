package translate

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/kong/go-kong/kong"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconform/reconform/fakes/ingress/internal/source"
)

// Document is Kong's declarative configuration.
type Document struct {
	FormatVersion  string                `json:"_format_version"`
	Services       []*Service            `json:"services,omitempty"`
	Upstreams      []*Upstream           `json:"upstreams,omitempty"`
	Consumers      []*Consumer           `json:"consumers,omitempty"`
	ConsumerGroups []*kong.ConsumerGroup `json:"consumer_groups,omitempty"`
	Plugins        []*Plugin             `json:"plugins,omitempty"`
	Certificates   []*kong.Certificate   `json:"certificates,omitempty"`
	// SNIs stand apart, because Kong blames a certificate with nested ones for the errors of other entities.
	SNIs   []*SNI        `json:"snis,omitempty"`
	Vaults []*kong.Vault `json:"vaults,omitempty"`
}

// Service is a Kong service with its routes.
type Service struct {
	kong.Service
	Routes []*kong.Route `json:"routes,omitempty"`
}

// Upstream is a Kong upstream with its targets.
type Upstream struct {
	kong.Upstream
	Targets []*kong.Target `json:"targets,omitempty"`
}

// Consumer is a Kong consumer with its credentials.
type Consumer struct {
	kong.Consumer
	Groups    []*kong.ConsumerGroup `json:"groups,omitempty"`
	KeyAuth   []Credential          `json:"keyauth_credentials,omitempty"`
	BasicAuth []Credential          `json:"basicauth_credentials,omitempty"`
	HMACAuth  []Credential          `json:"hmacauth_credentials,omitempty"`
	JWT       []Credential          `json:"jwt_secrets,omitempty"`
	ACLs      []Credential          `json:"acls,omitempty"`
}

// Credential holds the fields of a credential of any type. Kong validates them.
type Credential map[string]any

// Plugin is a Kong plugin, with the ID of what it is attached to. A global one has none.
type Plugin struct {
	kong.Plugin
	Service  string `json:"service,omitempty"`
	Route    string `json:"route,omitempty"`
	Consumer string `json:"consumer,omitempty"`
}

// SNI is a host name, with the ID of its certificate.
type SNI struct {
	kong.SNI
	Certificate string `json:"certificate"`
}

// Encode returns the document as JSON. The same objects always give the same text.
func (d Document) Encode() (string, error) {
	d.FormatVersion = "3.0"
	if len(d.Upstreams) == 0 {
		// Without an entity Kong would report the hash of a Kong that has just restarted.
		d.Upstreams = []*Upstream{{Upstream: kong.Upstream{Name: new("kong")}}}
	}
	text, err := json.Marshal(d)
	return string(text), err
}

// idOf derives an entity's ID, so that the entity keeps it from push to push.
func idOf(parts ...string) *string {
	return new(uuid.NewSHA1(uuid.NameSpaceURL, []byte(strings.Join(parts, "/"))).String())
}

// tagsOf returns the tags that lead back to the object, then its owner's own.
func tagsOf(obj client.Object) []*string {
	tags := source.Of(obj).Tags()
	for _, tag := range annotationList(obj, "tags") {
		// An owner's tag must not pass the blame to another object.
		if !source.IsIdentifying(tag) {
			tags = append(tags, tag)
		}
	}
	return kong.StringSlice(tags...)
}

func annotation(obj client.Object, name string) string {
	return obj.GetAnnotations()["konghq.com/"+name]
}

// annotationList returns the distinct items of a comma-separated annotation.
func annotationList(obj client.Object, name string) []string {
	var items []string
	for item := range strings.SplitSeq(annotation(obj, name), ",") {
		if item = strings.TrimSpace(item); item != "" && !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	return items
}

// optional returns nil for the zero value, which leaves the field to Kong's default.
func optional[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}
