package apiclient

import "strings"

// IsUnknownField reports whether the apiserver's message refuses an object for a field that its schema lacks, under strict validation.
func IsUnknownField(message string) bool { return strings.Contains(message, "strict decoding error") }
