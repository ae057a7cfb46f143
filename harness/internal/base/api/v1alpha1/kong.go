package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Kong is a Kong Admin API for the subjects of its namespace.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
type Kong struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              KongSpec   `json:"spec,omitempty"`
	Status            KongStatus `json:"status,omitempty"`
}

// KongSpec says which Kong runs, and how it misbehaves.
type KongSpec struct {
	// Version is "3.1" to "3.9", the default. A change restarts Kong empty.
	Version string `json:"version,omitempty"`
	// +kubebuilder:validation:Enum=traditional;traditional_compatible;expressions
	RouterFlavor string `json:"routerFlavor,omitempty"`
	// Restarts is raised to restart Kong empty.
	Restarts int32      `json:"restarts,omitempty"`
	Fault    *KongFault `json:"fault,omitempty"`
}

// KongFault disturbs requests to Kong.
//
// +kubebuilder:validation:XValidation:rule="self.action != 'Respond' || has(self.status)",message="Respond needs a status"
type KongFault struct {
	// +kubebuilder:validation:Enum=Respond;Hang;Drop;Refuse
	Action Action `json:"action"`
	// +kubebuilder:validation:Minimum=200
	// +kubebuilder:validation:Maximum=599
	Status      int32  `json:"status,omitempty"`
	Body        string `json:"body,omitempty"`
	ContentType string `json:"contentType,omitempty"`
	// AllRequests hits every request, not only POST /config.
	AllRequests bool `json:"allRequests,omitempty"`
	// Times limits the hits; zero means no limit.
	// +kubebuilder:validation:Minimum=0
	Times int32 `json:"times,omitempty"`
}

// KongStatus is what Kong was sent, and what it holds.
type KongStatus struct {
	Pushes   int32 `json:"pushes"`
	Accepted int32 `json:"accepted"`
	Rejected int32 `json:"rejected"`
	Faulted  int32 `json:"faulted"`
	Empty    bool  `json:"empty"`
	// Entities is what Kong holds, by section.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	Entities map[string][]runtime.RawExtension `json:"entities"`
	// Names has the entities' names, by section, sorted.
	Names         map[string][]string `json:"names"`
	LastRejection *Rejection          `json:"lastRejection,omitempty"`
}

// Rejection is Kong's answer to a push that it refused.
type Rejection struct {
	Status  int32         `json:"status"`
	Message string        `json:"message"`
	Errors  []EntityError `json:"errors"`
}

// EntityError is one flattened error.
type EntityError struct {
	EntityType string   `json:"entityType"`
	EntityName string   `json:"entityName"`
	Tags       []string `json:"tags"`
	Field      string   `json:"field"`
	Message    string   `json:"message"`
}
