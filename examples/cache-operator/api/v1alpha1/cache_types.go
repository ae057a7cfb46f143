package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/conversion"

	v1 "github.com/reconform/reconform/examples/cache-operator/api/v1"
)

// CacheSpec differs from that of v1 in its names for the replicas and the Service's settings.
type CacheSpec struct {
	// +kubebuilder:default=1
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=9
	Size *int32 `json:"size,omitempty"`

	// +kubebuilder:default=ClusterIP
	// +kubebuilder:validation:Enum=ClusterIP;NodePort
	ServiceType corev1.ServiceType `json:"serviceType,omitempty"`

	ServiceAnnotations map[string]string `json:"serviceAnnotations,omitempty"`

	v1.Server `json:",inline"`
}

// Cache is a set of cache servers.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
type Cache struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   CacheSpec      `json:"spec"`
	Status v1.CacheStatus `json:"status,omitempty"`
}

// ConvertTo fills in the v1 form of c.
func (c *Cache) ConvertTo(hub conversion.Hub) error {
	to := hub.(*v1.Cache)
	to.ObjectMeta, to.Status = c.ObjectMeta, c.Status
	to.Spec = v1.CacheSpec{Replicas: c.Spec.Size, Service: v1.Service{Type: c.Spec.ServiceType, Annotations: c.Spec.ServiceAnnotations}, Server: c.Spec.Server}
	return nil
}

// ConvertFrom fills in c from its v1 form.
func (c *Cache) ConvertFrom(hub conversion.Hub) error {
	from := hub.(*v1.Cache)
	c.ObjectMeta, c.Status = from.ObjectMeta, from.Status
	c.Spec = CacheSpec{Size: from.Spec.Replicas, ServiceType: from.Spec.Service.Type, ServiceAnnotations: from.Spec.Service.Annotations, Server: from.Spec.Server}
	return nil
}

// CacheList is a list of Caches.
//
// +kubebuilder:object:root=true
type CacheList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Cache `json:"items"`
}
