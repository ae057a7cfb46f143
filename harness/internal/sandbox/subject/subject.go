// Package subject describes the controller under test, and supervises its process.
package subject

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"
)

// Subject is the content of a subject file.
type Subject struct {
	// APIVersion is optional.
	APIVersion string `yaml:"apiVersion"`
	// Name and Version are for the reports.
	Name    string `yaml:"name"`
	Version string `yaml:"version"`
	// Profiles it takes part in; by default all.
	Profiles []string `yaml:"profiles"`
	// Features are the optional features that it has.
	Features []string `yaml:"features"`
	// Command, Args and Env are templates. An argument that renders empty is left out.
	Command []string          `yaml:"command"`
	Args    []string          `yaml:"args"`
	Env     map[string]string `yaml:"env"`
	// Ready says when it has started; by default at once.
	Ready Ready `yaml:"ready"`
	// Quiet is how long it must be silent before checks begin; 40ms by default.
	Quiet time.Duration `yaml:"quiet"`
	// Timeout is per step; 15s by default.
	Timeout time.Duration `yaml:"timeout"`
	// Metrics is a template for the URL of its Prometheus metrics.
	Metrics string `yaml:"metrics"`
	// Confine narrows its cluster-wide lists and watches of namespaced kinds to the scenario's namespace.
	Confine bool `yaml:"confine"`
	// ConfineLabel narrows its lists and watches of ConfineResources to objects with this label set to the scenario's namespace.
	ConfineLabel     string   `yaml:"confineLabel"`
	ConfineResources []string `yaml:"confineResources"`
	// PrivateNetwork runs it in a network namespace of its own.
	PrivateNetwork bool `yaml:"privateNetwork"`
	// Webhooks are registered for the scenario's namespace.
	Webhooks []Webhook `yaml:"webhooks"`
	// Manifests is a template of objects to apply before it starts.
	Manifests string `yaml:"manifests"`
	// ServiceAccount is who it acts as; by default an administrator.
	ServiceAccount *ServiceAccount `yaml:"serviceAccount"`
	// KnownFailures must each fail, at the step named.
	KnownFailures []KnownFailure `yaml:"knownFailures"`

	// Bin is the path given with --bin.
	Bin string `yaml:"-"`
	// Dir is the base of relative paths.
	Dir string `yaml:"-"`
}

// Ready has at most one sign that the subject has started.
type Ready struct {
	// KongPush waits for its first POST /config.
	KongPush bool `yaml:"kongPush"`
	// Watch waits until it watches this resource.
	Watch string `yaml:"watch"`
	// Log waits for a line that matches this regular expression.
	Log string `yaml:"log"`
	// HTTP is a template for a URL that must answer 200.
	HTTP string `yaml:"http"`
	// Probe is the harness's own sign, which no file can give. It is repeated until it returns nil.
	Probe func(context.Context) error `yaml:"-"`
	// MaySleep lets its clock be moved while it is not ready, whatever the sign is. No file can give it.
	MaySleep bool `yaml:"-"`
	// Timeout is 30s by default.
	Timeout time.Duration `yaml:"timeout"`
}

// Webhook is an admission webhook that the subject serves.
type Webhook struct {
	// Type is "mutating" or "validating".
	Type string `yaml:"type"`
	Path string `yaml:"path"`
	// Port is by default the port named "webhook".
	Port  int    `yaml:"port"`
	Rules []Rule `yaml:"rules"`
	// AdmissionReviewVersions is [v1] by default.
	AdmissionReviewVersions []string `yaml:"admissionReviewVersions"`
}

// Rule selects the requests that a Webhook sees.
type Rule struct {
	Operations  []string `yaml:"operations" json:"operations"`
	APIGroups   []string `yaml:"apiGroups" json:"apiGroups"`
	APIVersions []string `yaml:"apiVersions" json:"apiVersions"`
	Resources   []string `yaml:"resources" json:"resources"`
	Scope       string   `yaml:"scope" json:"scope,omitempty"`
}

// ServiceAccount is an identity with its own RBAC rules.
type ServiceAccount struct {
	Name string `yaml:"name"`
	// Namespace is by default the scenario's.
	Namespace string `yaml:"namespace"`
	// RBAC lists manifest files.
	RBAC []string `yaml:"rbac"`
}

// KnownFailure is a scenario that the subject is known to fail.
type KnownFailure struct {
	// Scenario is "name" or "profile/name".
	Scenario string `yaml:"scenario"`
	// Step is "2" or "2-create-secret".
	Step   string `yaml:"step"`
	Reason string `yaml:"reason"`
}

// TakesPart reports whether the subject is meant for any of the profiles.
func (s *Subject) TakesPart(profiles ...string) bool {
	return len(s.Profiles) == 0 || slices.ContainsFunc(profiles, func(p string) bool { return slices.Contains(s.Profiles, p) })
}

// KnownFailure returns the entry for a scenario, or nil.
func (s *Subject) KnownFailure(profile, scenario string) *KnownFailure {
	for i, k := range s.KnownFailures {
		if k.Scenario == scenario || k.Scenario == profile+"/"+scenario {
			return &s.KnownFailures[i]
		}
	}
	return nil
}

// SameStep reports whether stated, a step's number or name, means the step that kuttl calls actual.
func SameStep(stated, actual string) bool {
	statedNumber, statedName, named := strings.Cut(stated, "-")
	actualNumber, actualName, _ := strings.Cut(actual, "-")
	return actual != "" && strings.TrimLeft(statedNumber, "0") == strings.TrimLeft(actualNumber, "0") && (!named || statedName == actualName)
}

// IsReference reports whether the program is one of reconform's reference controllers.
func (s *Subject) IsReference() bool {
	return len(s.Command) > 1 && s.Command[0] == "{{ .Self }}" && s.Command[1] == "reference"
}

// Program is the path of the subject's program, if that is known before its templates are rendered.
func (s *Subject) Program() string {
	if s.IsReference() {
		self, _ := os.Executable() // Rendering the command reports the error.
		return self
	}
	return s.Bin
}
