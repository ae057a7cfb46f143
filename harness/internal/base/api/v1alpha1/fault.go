package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Fault disturbs apiserver requests of the subjects of its namespace.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
type Fault struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              FaultSpec   `json:"spec"`
	Status            FaultStatus `json:"status,omitempty"`
}

// FaultSpec says which requests are hit, and what happens to them.
//
// +kubebuilder:validation:XValidation:rule="self.action != 'Respond' || has(self.status)",message="Respond needs a status"
type FaultSpec struct {
	// Cluster names a further cluster of the profile.
	Cluster string `json:"cluster,omitempty"`
	// Controller limits it to one Controller's requests.
	Controller string `json:"controller,omitempty"`
	Match      Match  `json:"match,omitempty"`
	// +kubebuilder:validation:Enum=Respond;Drop;Hold
	Action Action `json:"action"`
	// +kubebuilder:validation:Minimum=400
	// +kubebuilder:validation:Maximum=599
	Status int32 `json:"status,omitempty"`
	// Reason replaces the reason that the apiserver gives with that status.
	Reason string `json:"reason,omitempty"`
	// Skip lets so many matches pass first.
	// +kubebuilder:validation:Minimum=0
	Skip int32 `json:"skip,omitempty"`
	// Times limits the hits; zero means no limit.
	// +kubebuilder:validation:Minimum=0
	Times int32 `json:"times,omitempty"`
}

// Match selects requests. A field left out matches anything.
type Match struct {
	// +kubebuilder:validation:items:Enum=get;list;watch;create;update;patch;delete;deletecollection
	Verbs []string `json:"verbs,omitempty"`
	Group string   `json:"group,omitempty"`
	// Resource is the plural alone, as in "deployments".
	// +kubebuilder:validation:Pattern=`^[a-z][a-z0-9-]*$`
	Resource    string `json:"resource,omitempty"`
	Subresource string `json:"subresource,omitempty"`
	Namespace   string `json:"namespace,omitempty"`
	// Name is a regular expression for the whole name.
	Name string `json:"name,omitempty"`
}

// Action is what a fault does to a request.
type Action string

// The actions.
const (
	Respond Action = "Respond"
	Drop    Action = "Drop"
	Hold    Action = "Hold"
	Hang    Action = "Hang"
	Refuse  Action = "Refuse"
)

// FaultStatus counts the hits.
type FaultStatus struct {
	Fired    int32 `json:"fired"`
	HasFired bool  `json:"hasFired"`
}
