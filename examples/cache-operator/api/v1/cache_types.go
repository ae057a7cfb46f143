package v1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// CacheSpec describes a set of cache servers behind one Service.
type CacheSpec struct {
	// +kubebuilder:default=1
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=9
	Replicas *int32 `json:"replicas,omitempty"`

	// +kubebuilder:default={}
	Service Service `json:"service,omitempty"`

	Server `json:",inline"`
}

// Server holds the settings of each server.
type Server struct {
	// Image is filled in by the webhook if it is left out.
	// +kubebuilder:validation:Pattern=`^\S+$`
	Image string `json:"image,omitempty"`

	// +kubebuilder:default=allkeys-lru
	// +kubebuilder:validation:Enum=allkeys-lru;allkeys-lfu;noeviction
	EvictionPolicy string `json:"evictionPolicy,omitempty"`

	// ExtraArgs are passed to the server.
	ExtraArgs []string `json:"extraArgs,omitempty"`

	Resources *Resources `json:"resources,omitempty"`

	Metrics *Metrics `json:"metrics,omitempty"`

	// PasswordSecret names the password. The servers are restarted when it changes.
	PasswordSecret *SecretKey `json:"passwordSecret,omitempty"`
}

// Service says how the servers are reached.
type Service struct {
	// +kubebuilder:default=ClusterIP
	// +kubebuilder:validation:Enum=ClusterIP;NodePort
	Type corev1.ServiceType `json:"type,omitempty"`

	// Annotations are put on the Service.
	Annotations map[string]string `json:"annotations,omitempty"`
}

// Resources are the cpu and memory of each server.
type Resources struct {
	Requests corev1.ResourceList `json:"requests,omitempty"`
	Limits   corev1.ResourceList `json:"limits,omitempty"`
}

// Metrics adds an exporter to each server.
type Metrics struct {
	// +kubebuilder:default=false
	// +optional
	Enabled bool `json:"enabled"`

	// +kubebuilder:default=9121
	// +kubebuilder:validation:Minimum=7000
	// +kubebuilder:validation:Maximum=65535
	Port int32 `json:"port,omitempty"`
}

// SecretKey refers to a value of a Secret in the Cache's namespace.
type SecretKey struct {
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Name string `json:"name"`

	// +kubebuilder:default=password
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-zA-Z0-9][-._a-zA-Z0-9]*$`
	Key string `json:"key,omitempty"`
}

// CacheStatus is what the operator last saw.
type CacheStatus struct {
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	ReadyReplicas      int32 `json:"readyReplicas,omitempty"`

	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// Cache is a set of cache servers.
//
// +kubebuilder:object:root=true
// +kubebuilder:storageversion
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Ready,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
type Cache struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   CacheSpec   `json:"spec"`
	Status CacheStatus `json:"status,omitempty"`
}

// Hub marks v1 as the version to and from which the others are converted.
func (*Cache) Hub() {}

// CacheList is a list of Caches.
//
// +kubebuilder:object:root=true
type CacheList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Cache `json:"items"`
}
