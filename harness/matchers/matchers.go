// Package matchers has Gomega matchers for what controllers leave behind:
// conditions, Events and writes.
//
//	Eventually(k.Object(widget)).Should(matchers.HaveCondition("Ready", "True").WithReason("Built"))
//	Eventually(k.ObjectList(&corev1.EventList{})).Should(matchers.HaveEvent("Built").For(widget))
//	Expect(env.Writes()).NotTo(matchers.HaveWritten("secrets").WithVerb("delete"))
//
// They take typed and unstructured objects. A failure lists what was there, a
// line each, in place of a dump of the object. A value of the wrong sort is an
// error, so it passes neither To nor NotTo. Each method returns a narrower
// copy, and leaves its receiver as it was.
package matchers

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/onsi/gomega/types"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"
)

// A candidate is one condition, Event or write that a matcher looked at.
type candidate struct {
	line    string
	matches bool
}

// A survey is what a matcher found in a value.
type survey struct {
	subject, wanted string
	candidates      []candidate
}

func (s survey) lines(keep func(candidate) bool) (lines []string) {
	for _, c := range s.candidates {
		if keep(c) {
			lines = append(lines, c.line)
		}
	}
	return lines
}

func (s survey) matching() []string { return s.lines(func(c candidate) bool { return c.matches }) }

func match(s survey, err error) (bool, error) { return len(s.matching()) > 0, err }

func failure(s survey, err error) string {
	if err != nil {
		return err.Error()
	}
	return fmt.Sprintf("Expected %s to have %s, but found%s", s.subject, s.wanted, list(s.lines(func(candidate) bool { return true })))
}

func negatedFailure(s survey, err error) string {
	if err != nil {
		return err.Error()
	}
	return fmt.Sprintf("Expected %s not to have %s, but found%s", s.subject, s.wanted, list(s.matching()))
}

func list(lines []string) string {
	const most, indent = 20, "\n    "
	if len(lines) == 0 {
		return " none"
	}
	heading := ":"
	if len(lines) > most {
		heading, lines = fmt.Sprintf(" %d, of which the last %d are:", len(lines), most), lines[len(lines)-most:]
	}
	return heading + indent + strings.Join(lines, indent)
}

// matchMessage applies an optional matcher to a message. If that alone keeps a
// candidate from matching, it says why.
func matchMessage(c candidate, matcher types.GomegaMatcher, message string) (candidate, error) {
	if !c.matches || matcher == nil {
		return c, nil
	}
	var err error
	if c.matches, err = matcher.Match(message); err == nil && !c.matches {
		c.line += "\n        " + strings.ReplaceAll(matcher.FailureMessage(message), "\n", "\n        ")
	}
	return c, err
}

func isNil(value any) bool {
	v := reflect.ValueOf(value)
	return !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil()
}

// asObject takes an API object, or a pointer to one. Its kind is filled in
// from the Go type where the client has left it empty.
func asObject(value any) (*unstructured.Unstructured, bool) {
	if isNil(value) {
		return nil, false
	}
	v := reflect.ValueOf(value)
	if v.Kind() != reflect.Pointer {
		pointer := reflect.New(v.Type())
		pointer.Elem().Set(v)
		v = pointer
	}
	typed, ok := v.Interface().(runtime.Object)
	if !ok {
		return nil, false
	}
	// By way of JSON, because a hand-built unstructured object may hold any Go type.
	o := &unstructured.Unstructured{}
	if data, err := json.Marshal(typed); err != nil || json.Unmarshal(data, &o.Object) != nil {
		return nil, false
	}
	if _, generic := typed.(runtime.Unstructured); o.GetKind() == "" && !generic {
		o.SetKind(v.Elem().Type().Name())
	}
	return o, true
}

func describe(kind, namespace, name string) string {
	return strings.TrimSpace(kind + " " + strings.TrimPrefix(namespace+"/"+name, "/"))
}

func text(content map[string]any, path ...string) string {
	value, _, _ := unstructured.NestedString(content, path...)
	return value
}

func typeOf(value any) string {
	if isNil(value) {
		return "nil"
	}
	return fmt.Sprintf("a %T", value)
}
