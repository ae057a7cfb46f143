package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Write sends requests that kuttl cannot send.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
type Write struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              WriteSpec   `json:"spec"`
	Status            WriteStatus `json:"status,omitempty"`
}

// WriteSpec lists requests to send back to back.
type WriteSpec struct {
	// Cluster names a further cluster of the profile.
	Cluster string `json:"cluster,omitempty"`
	// +kubebuilder:validation:MinItems=1
	Requests []Request `json:"requests"`
}

// Request is one write.
type Request struct {
	// +kubebuilder:validation:Enum=create;update;apply;patch;delete
	Verb string `json:"verb"`
	// Object is the body, or just the kind and name.
	// +kubebuilder:pruning:PreserveUnknownFields
	Object       runtime.RawExtension `json:"object"`
	Subresource  string               `json:"subresource,omitempty"`
	FieldManager string               `json:"fieldManager,omitempty"`
	Force        bool                 `json:"force,omitempty"`
	// +kubebuilder:validation:Enum=Background;Foreground;Orphan
	Propagation string `json:"propagation,omitempty"`
	// +kubebuilder:validation:Enum=merge;strategic
	PatchType string `json:"patchType,omitempty"`
	// JSONPatch is sent in place of the body.
	// +kubebuilder:validation:items:XPreserveUnknownFields
	JSONPatch []runtime.RawExtension `json:"jsonPatch,omitempty"`
	// Owner becomes the object's controller reference.
	Owner *Owner `json:"owner,omitempty"`
	// Refused says that the request is meant to be refused.
	Refused bool `json:"refused,omitempty"`
	// MayBeRefused says that an answer from 400 to 499 is as good as acceptance.
	MayBeRefused bool `json:"mayBeRefused,omitempty"`
}

// Owner names a live object.
type Owner struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Name       string `json:"name"`
}

// WriteStatus has an answer for each request.
type WriteStatus struct {
	Answers []Answer `json:"answers"`
}

// Answer is the apiserver's answer to a Request.
type Answer struct {
	Code    int32  `json:"code"`
	Reason  string `json:"reason"`
	Message string `json:"message"`
}
