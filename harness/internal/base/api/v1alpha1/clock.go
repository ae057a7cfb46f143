package v1alpha1

import (
	"errors"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reconform/reconform/harness/internal/base/limits"
)

// Clock lets time pass for the whole control plane: its controllers, its apiserver and its fakes.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
type Clock struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              ClockSpec   `json:"spec"`
	Status            ClockStatus `json:"status,omitempty"`
}

// ClockSpec says how much time is to pass.
type ClockSpec struct {
	// Advance is a length of time, as in "90m" or "24h". The harness removes it, so that applying the same object again advances again.
	Advance string `json:"advance,omitempty"`
}

// Length reads Advance.
func (s ClockSpec) Length() (time.Duration, error) {
	const example = "a length of time in hours, minutes or seconds, as in 24h or 1h30m"
	length, err := time.ParseDuration(s.Advance)
	switch {
	case s.Advance == "":
		return 0, errors.New("spec.advance is missing; it must be " + example)
	case err != nil:
		return 0, fmt.Errorf("spec.advance is %q; it must be %s", s.Advance, example)
	case length <= 0:
		return 0, fmt.Errorf("spec.advance is %s; it must be positive, as time only goes forward", s.Advance)
	case length > limits.Time.LongestAdvance:
		return 0, fmt.Errorf("spec.advance is %s; it must be at most %.0fh", s.Advance, limits.Time.LongestAdvance.Hours())
	}
	return length, nil
}

// ClockStatus says what has been done. A read of it waits until the time has passed.
type ClockStatus struct {
	// Advanced is the sum of this object's advances, as in "48h" or "1h30m".
	Advanced string `json:"advanced"`
}
