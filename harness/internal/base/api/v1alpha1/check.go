package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Check waits until the operator is quiet, and then runs one of the checks of "reconform check" on an object that the case has written.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
type Check struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              CheckSpec   `json:"spec"`
	Status            CheckStatus `json:"status,omitempty"`
}

// CheckSpec says what is checked.
type CheckSpec struct {
	// Name is the check's, as in "update". Without one, the Check only waits.
	Name   string   `json:"name,omitempty"`
	Object Instance `json:"object"`
	// Aspect narrows the check, such as "foreground" for cleanup, "unready" for readiness,
	// "delete services" for drift, or "crash" for faults.
	Aspect string `json:"aspect,omitempty"`
	// History, if set, is run and judged in place of what the case has written. "reconform check" writes it.
	// +kubebuilder:pruning:PreserveUnknownFields
	History *runtime.RawExtension `json:"history,omitempty"`
	// Control is an object that was accepted when the History was found. Refusing the History's instance is a fix only if this is still accepted.
	// +kubebuilder:pruning:PreserveUnknownFields
	Control *runtime.RawExtension `json:"control,omitempty"`
	// Cause, if set, is the only one of the check's problems that counts.
	Cause string `json:"cause,omitempty"`
	// Quiet is the silence after which the operator is taken to have finished. It is 500ms by default.
	Quiet metav1.Duration `json:"quiet,omitempty"`
	// Patience is how long it then gets to put right what looks wrong, if its clock cannot be moved. It is 12s by default.
	Patience metav1.Duration `json:"patience,omitempty"`
	// Clear deletes the object and its children, by force if need be, once the check has held.
	Clear bool `json:"clear,omitempty"`
}

// Instance names a custom resource.
type Instance struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Name       string `json:"name"`
	// Namespace is the Check's by default.
	Namespace string `json:"namespace,omitempty"`
}

// CheckStatus is the check's result. A read of it waits until the check has ended.
type CheckStatus struct {
	Done bool `json:"done"`
	// Verdict is Holds, Violated or, if the check could not be carried out, Error.
	Verdict Verdict `json:"verdict"`
	// Message is empty if it holds.
	Message string `json:"message"`
}
