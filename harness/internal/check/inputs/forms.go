package inputs

import (
	"encoding/json"
	"fmt"
	"net/netip"
	"regexp"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
)

var (
	// amount matches a number with a unit of time or size, or with none.
	amount      = regexp.MustCompile(`^(\d{1,15})(ns|us|ms|[smhdwy%]|[kKMGT]i?[Bb]?|[kmg]b?)?$`)
	version     = regexp.MustCompile(`^v?\d+(\.\d+)+$`)
	urlScheme   = regexp.MustCompile(`^[a-z][a-z0-9+.-]*://`)
	lastNumber  = regexp.MustCompile(`(?s)^(.*?)(\d{1,15})(\D*)$`)
	isUpperCase = regexp.MustCompile(`^[A-Z][A-Z_]+$`)
)

// sameForm returns other strings of a text's form, if it has one that an operator is likely to parse.
// If the form has an order, the first is above the text, and the second is below it unless nothing is.
func sameForm(text string) (others []string, isOrdered bool) {
	duration, notDuration := time.ParseDuration(text)
	instant, notInstant := time.Parse(time.RFC3339, text)
	address, notAddress := netip.ParseAddr(text)
	_, notPrefix := netip.ParsePrefix(text)
	var document map[string]any
	notDocument := json.Unmarshal([]byte(text), &document)
	switch {
	case amount.MatchString(text):
		return nearAmounts(text), true
	case notDuration == nil:
		return []string{(2 * duration).String(), (duration / 2).String()}, true
	case notInstant == nil:
		return []string{instant.AddDate(1, 0, 0).Format(time.RFC3339), instant.AddDate(-1, 0, 0).Format(time.RFC3339)}, true
	case notAddress == nil && address.Is4():
		return formats["ipv4"], false
	case notAddress == nil:
		return formats["ipv6"], false
	case notPrefix == nil:
		return formats["cidr"], false
	case version.MatchString(text):
		return []string{shiftLastNumber(text, 1), shiftLastNumber(text, -1), shiftLastNumber(text, 2)}, true
	case text == "true" || text == "false":
		return []string{"true", "false"}, false
	case urlScheme.MatchString(text):
		return []string{urlScheme.FindString(text) + "alpha.example.test", urlScheme.FindString(text) + "beta.example.test"}, false
	case notDocument == nil && document != nil:
		return []string{string(encode(merge(document, Content{words[0]: words[1]})))}, false
	case strings.Contains(text, "\n"): // Most formats of configuration files have such comments.
		return []string{strings.TrimSuffix(text, "\n") + "\n# alpha\n"}, false
	case strings.HasPrefix(text, "/"):
		return []string{"/alpha", "/beta"}, false
	}
	if near := nearQuantities(text); near != nil {
		return near, true
	}
	return nil, false
}

// looselyLike returns strings that resemble a text of no known form, or nil if any word does.
func looselyLike(text string) []string {
	switch {
	case isUpperCase.MatchString(text):
		return []string{"ALPHA", "BETA"}
	case strings.ContainsAny(text, ":/=*@, ") && lastNumber.MatchString(text):
		return []string{shiftLastNumber(text, 1), shiftLastNumber(text, 2)}
	}
	return nil
}

// nearAmounts keeps the unit if it can, since it is not known which others the operator reads.
func nearAmounts(text string) []string {
	parts := amount.FindStringSubmatch(text)
	n, _ := strconv.Atoi(parts[1]) // The pattern has checked it.
	unit := parts[2]
	above, below := 2*n, n/2
	if unit == "" || unit == "%" || n == 0 {
		above, below = n+1, n-1
	}
	switch smaller := map[string]string{"Ti": "512Gi", "Gi": "512Mi", "Mi": "512Ki", "T": "500G", "G": "500M", "d": "12h", "h": "30m"}; {
	case n == 1 && smaller[unit] != "":
		return []string{fmt.Sprint(above, unit), smaller[unit]}
	case below < 0 || below == 0 && unit != "":
		return []string{fmt.Sprint(above, unit), fmt.Sprint(above+1, unit)}
	}
	return []string{fmt.Sprint(above, unit), fmt.Sprint(below, unit)}
}

// nearQuantities returns twice and half a quantity, or nil if the value is not a positive one.
func nearQuantities(value any) []string {
	q, err := resource.ParseQuantity(fmt.Sprint(value))
	if err != nil || q.Sign() <= 0 {
		return nil
	}
	twice := q.DeepCopy()
	twice.Add(q)
	half := resource.NewQuantity(q.Value()/2, q.Format)
	if q.CmpInt64(1000) < 0 {
		half = resource.NewMilliQuantity(q.MilliValue()/2, q.Format)
	}
	return []string{twice.String(), half.String()}
}

// shiftLastNumber adds to the last number in a text. It returns the text itself if it has none, or if the sum would be negative.
func shiftLastNumber(text string, by int) string {
	parts := lastNumber.FindStringSubmatch(text)
	if parts == nil {
		return text
	}
	n, _ := strconv.Atoi(parts[2]) // The pattern has checked it.
	if n+by < 0 {
		return text
	}
	return fmt.Sprintf("%s%d%s", parts[1], n+by, parts[3])
}
