package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Invariant is checked against every revision of some objects.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
type Invariant struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              InvariantSpec   `json:"spec"`
	Status            InvariantStatus `json:"status,omitempty"`
}

// InvariantSpec has one CEL expression over object, previous, first and deleted.
//
// +kubebuilder:validation:XValidation:rule="[has(self.always), has(self.never), has(self.sometime)].filter(x, x).size() == 1",message="set exactly one of always, never and sometime"
type InvariantSpec struct {
	// Cluster names a further cluster of the profile.
	Cluster  string  `json:"cluster,omitempty"`
	Objects  Objects `json:"objects"`
	Always   string  `json:"always,omitempty"`
	Never    string  `json:"never,omitempty"`
	Sometime string  `json:"sometime,omitempty"`
}

// Objects selects the objects of one kind.
type Objects struct {
	APIVersion    string `json:"apiVersion"`
	Kind          string `json:"kind"`
	Name          string `json:"name,omitempty"`
	LabelSelector string `json:"labelSelector,omitempty"`
	// Namespace is the Invariant's by default; "*" means all.
	Namespace string `json:"namespace,omitempty"`
}

// Verdict is the state of an Invariant.
type Verdict string

// The verdicts.
const (
	Holds    Verdict = "Holds"
	Violated Verdict = "Violated"
	Pending  Verdict = "Pending"
	Error    Verdict = "Error"
)

// InvariantStatus is the verdict over the revisions so far.
type InvariantStatus struct {
	Verdict   Verdict `json:"verdict"`
	Revisions int32   `json:"revisions"`
	// Message shows the deciding revision.
	Message string `json:"message,omitempty"`
}
