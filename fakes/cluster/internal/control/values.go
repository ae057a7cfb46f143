package control

import (
	"encoding/json"
	"hash/fnv"
	"maps"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/rand"
)

// With returns a copy of labels or annotations with one more.
func With(labels map[string]string, key, value string) map[string]string {
	more := map[string]string{}
	maps.Copy(more, labels)
	more[key] = value
	return more
}

// Hash returns a digest of an API value that is fit for names and labels.
func Hash[T any](value T) string {
	digest := fnv.New32a()
	_ = json.NewEncoder(digest).Encode(value) // API types always encode
	return rand.SafeEncodeString(strconv.FormatUint(uint64(digest.Sum32()), 10))
}

// Count returns how many items match.
func Count[T any](items []T, matches func(T) bool) (n int32) {
	for _, item := range items {
		if matches(item) {
			n++
		}
	}
	return n
}

// ConditionStatus is True or False.
func ConditionStatus(holds bool) corev1.ConditionStatus {
	if holds {
		return corev1.ConditionTrue
	}
	return corev1.ConditionFalse
}
