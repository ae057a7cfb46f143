package reports_test

import (
	"encoding/xml"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
)

type element struct {
	XMLName  xml.Name
	Attrs    []xml.Attr `xml:",any,attr"`
	Children []element  `xml:",any"`
	Text     string     `xml:",chardata"`
}

func (e element) attr(name string) string {
	for _, a := range e.Attrs {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func (e element) all(name string) []element {
	var found []element
	for _, child := range e.Children {
		if child.XMLName.Local == name {
			found = append(found, child)
		}
		found = append(found, child.all(name)...)
	}
	return found
}

// junitRules is the part of the format of Jenkins' xUnit plugin that we use.
var junitRules = map[string]struct{ required, optional, children string }{
	"testsuites": {"", "name time tests failures errors", "testsuite"},
	"testsuite":  {"name tests failures errors", "skipped time timestamp", "properties testcase"},
	"properties": {"", "", "property"},
	"property":   {"name value", "", ""},
	"testcase":   {"name", "classname time", "skipped failure error system-out"},
	"skipped":    {"", "message", ""},
	"failure":    {"", "message", ""},
	"error":      {"", "message", ""},
}

var junitSeconds = regexp.MustCompile(`^\d+\.\d{3}$`)

// parseJUnit also checks the file's shape, and that its counts add up.
func parseJUnit(t *testing.T, text string) element {
	t.Helper()
	var root element
	if err := xml.Unmarshal([]byte(text), &root); err != nil {
		t.Fatal(err)
	}
	var check func(e element, allowed string)
	check = func(e element, allowed string) {
		name := e.XMLName.Local
		rule := junitRules[name]
		if !slices.Contains(strings.Fields(allowed), name) {
			t.Errorf("<%s> stands where only %q may", name, allowed)
		}
		for _, a := range strings.Fields(rule.required) {
			if !slices.ContainsFunc(e.Attrs, func(have xml.Attr) bool { return have.Name.Local == a }) {
				t.Errorf("<%s> lacks %s", name, a)
			}
		}
		for _, a := range e.Attrs {
			counted := map[string]string{"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}[a.Name.Local]
			if !slices.Contains(strings.Fields(rule.required+" "+rule.optional), a.Name.Local) ||
				a.Name.Local == "time" && !junitSeconds.MatchString(a.Value) ||
				counted != "" && a.Value != fmt.Sprint(len(e.all(counted))) {
				t.Errorf("<%s> has a wrong %s=%q", name, a.Name.Local, a.Value)
			}
		}
		for _, child := range e.Children {
			check(child, rule.children)
		}
	}
	check(root, "testsuites")
	return root
}

func TestJUnit(t *testing.T) {
	root := parseJUnit(t, output(t, stored(), "junit.xml"))
	var got []string
	for _, c := range root.all("testcase") {
		line := c.attr("classname") + " " + c.attr("name")
		for _, outcome := range c.Children {
			line += " <" + outcome.XMLName.Local + "> " + outcome.attr("message")
		}
		got = append(got, line)
	}
	firstLine, _, _ := strings.Cut(stored().Scenarios[6].Failure.Message, "\n")
	want := []string{
		"applyset removed-crd-is-tolerated <error> etcd exited: no space left on device",
		"applyset removed-object-is-pruned",
		"flattened-errors fallback-keeps-the-rest <skipped> the subject does not declare the feature fallback",
		"flattened-errors percent-sign-survives <skipped> known failure: The message is used as a format string.",
		"flattened-errors tags-name-the-source",
		"programmed consumer-turns-true",
		"programmed late-secret-programs-consumer <failure> step 2-create-secret: " + firstLine,
		"replays replays without a finding",
		"replays replays not run <skipped> 9 of 12 replays ran, 1 finding",
		"replays programmed/consumer-turns-true:crash:2 <failure> confirmed: The subject was killed after its second write.",
	}
	if !slices.Equal(got, want) {
		t.Fatalf("got\n%s", strings.Join(got, "\n"))
	}
	failures := root.all("failure")
	wantAll(t, failures[0].Text, "PC-4: A consumer turns True", "02-assert.yaml", `expected "True", got "False"`, "credential not found")
	wantAll(t, failures[1].Text, "reconform run --replay programmed/consumer-turns-true:crash:2")
}

func TestMarkupStaysTextInXML(t *testing.T) {
	root := parseJUnit(t, output(t, marked(), "junit.xml"))
	wantAll(t, root.all("failure")[0].Text, "<img id=injected", `]]>&amp;\x1b[2J\x00\u202e\ufffe`)

	var badge element
	if err := xml.Unmarshal([]byte(output(t, marked(), "badge.svg")), &badge); err != nil {
		t.Fatal(err)
	}
	if len(badge.all("img")) > 0 {
		t.Error("the badge has an element from the subject's name")
	}
	wantAll(t, badge.all("title")[0].Text, "<img id=injected")
	wantAll(t, badge.attr("aria-label"), "<img id=injected")
}
