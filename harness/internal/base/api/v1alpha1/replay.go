package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Replay sends recorded writes without a fault and then with one, and compares the states that they lead to.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
type Replay struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              ReplaySpec   `json:"spec"`
	Status            ReplayStatus `json:"status,omitempty"`
}

// ReplaySpec has the writes and the fault.
type ReplaySpec struct {
	// Fault ends a replay's ID, as in "crash:configmaps:1".
	Fault string `json:"fault"`
	// Patience is how long the operator gets to recover.
	Patience metav1.Duration `json:"patience,omitempty"`
	// +kubebuilder:validation:MinItems=1
	Requests []RecordedRequest `json:"requests"`
}

// RecordedRequest is one write. In its path and body, $(uid PATH) and $(name PATH) stand for those of the live object at PATH.
// A PATH that ends in * is the oldest object whose name was generated from that prefix.
type RecordedRequest struct {
	// +kubebuilder:validation:Enum=POST;PUT;PATCH;DELETE
	Method string `json:"method"`
	// Path includes the query.
	// +kubebuilder:validation:Pattern=`^/`
	Path string `json:"path"`
	// ContentType is application/json by default.
	ContentType string `json:"contentType,omitempty"`
	// Body is JSON.
	Body string `json:"body,omitempty"`
	// Wait is how long the test waited after it.
	Wait metav1.Duration `json:"wait,omitempty"`
}

// ReplayStatus is the result. A read of it waits for the end.
type ReplayStatus struct {
	// Verdict is Holds, Violated or, if nothing was decided, Error.
	Verdict Verdict `json:"verdict"`
	// Message is empty if it holds.
	Message string `json:"message"`
}
