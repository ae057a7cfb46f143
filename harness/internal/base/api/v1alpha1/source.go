package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Source publishes files for a subject that reads a directory.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
type Source struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              SourceSpec   `json:"spec"`
	Status            SourceStatus `json:"status,omitempty"`
}

// SourceSpec is one revision of the files.
type SourceSpec struct {
	// Revision names the directory.
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9][A-Za-z0-9._-]{0,99}$`
	Revision string `json:"revision"`
	Files    []File `json:"files,omitempty"`
}

// File has text, or objects that are written as a YAML stream.
type File struct {
	// Name is a relative path.
	Name    string `json:"name"`
	Content string `json:"content,omitempty"`
	// +kubebuilder:validation:items:XPreserveUnknownFields
	Objects []runtime.RawExtension `json:"objects,omitempty"`
}

// SourceStatus names the published revision.
type SourceStatus struct {
	Revision string `json:"revision"`
}
