package checks

import (
	"strings"
	"testing"

	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
)

func TestWiring(t *testing.T) {
	const workload = `Pod a, spec: {containers: [{name: a, ports: [{name: http}]}]}`
	for name, c := range map[string]struct {
		spec, child string
		usesPods    bool
		want        string
	}{
		"a selector of no Pod":         {"", "Service a, spec: {selector: {app: b}}", false, "bug: Service selector"},
		"the user's own Pods":          {"target: b", "Service a, spec: {selector: {app: b}}", false, "held"},
		"a label that may come":        {"", "Service a, spec: {selector: {app: b}}", true, "held"},
		"a label that Kubernetes adds": {"", `Service a, spec: {selector: {statefulset.kubernetes.io/pod-name: a-0}}`, false, "held"},
		"YAML":                         {"", `ConfigMap a, data: {a.yaml: "a: b\n---\nc: d"}`, false, "held"},
		"a key twice":                  {"", `ConfigMap a, data: {a.yaml: "a: b\na: c"}`, false, "bug: ConfigMap a.yaml"},
		"a later document":             {"", `ConfigMap a, data: {a.yml: "a: b\n---\n[c"}`, false, "bug: ConfigMap a.yml"},
		"JSON in a Secret":             {"", `Secret a, data: {a.json: ew==}`, false, "bug: Secret a.json"},
		"a template":                   {"", `ConfigMap a, data: {a.yaml: "a: {{ b }} c"}`, false, "held"},
		"the user's own file":          {`config: "[a"`, `ConfigMap a, data: {a.yaml: "[a"}`, false, "held"},
	} {
		r := recordOf(t, history.New(cache(t, c.spec)), seen{children: []string{workload, c.child}})
		r.Now().UsesPods = c.usesPods
		expect(t, name, wiringCheck.Judge(caseOf(r)), c.want)
	}
}

func TestWhatAPodNeeds(t *testing.T) {
	for name, c := range map[string]struct {
		spec string
		seen seen
		key  string
		want string
	}{
		"nobody makes it":          {"", seen{}, "", "bug: Pod needs Secret volumes"},
		"the user names it":        {"tls: login", seen{}, "", "held"},
		"the operator asks for it": {"", seen{warning: "SecretMissing"}, "", "held"},
		"it waits for those Pods":  {"", seen{reaches: "the host a.shop.svc", status: "phase: Pending"}, "", "bug: Pod needs Secret volumes"},
		"it polls for those Pods":  {"", seen{returned: true, status: "phase: Pending"}, "", "bug: Pod needs Secret volumes"},
		"it waits for a vault":     {"", seen{reaches: "the host v.test", status: "phase: Pending"}, "", "unproven: Pod needs Secret volumes"},
		"its own lacks the key":    {"", seen{children: []string{"Secret login"}}, "token", "bug: Pod needs Secret volumes"},
		"the user's lacks the key": {"", seen{}, "token", "held"},
	} {
		c.seen.children = append([]string{"Pod p, spec: {}"}, c.seen.children...)
		r := recordOf(t, history.New(cache(t, c.spec)), c.seen)
		r.Now().Unmet = []execute.Need{{By: r.Now().Products[0], At: "spec.volumes.secret.secretName", Kind: "Secret", Name: "login", Key: c.key}}
		expect(t, name, wiringCheck.Judge(caseOf(r)), c.want)
	}
}

func TestSecrets(t *testing.T) {
	secret := parse(t, "kind: Secret, metadata: {name: login}, stringData: {password: correct-horse, username: administrator}")
	for name, c := range map[string]struct {
		spec, log string
		seen      seen
		want      string
	}{
		"nothing gets out":       {"", "reconciled", seen{}, "held"},
		"in the log":             {"", "url=redis://correct-horse@a", seen{}, "bug: the operator's log"},
		"as an object is logged": {"", `{"password":"Y29ycmVjdC1ob3JzZQ=="}`, seen{}, "bug: the operator's log"},
		"in the status":          {"", "", seen{status: "url: correct-horse"}, "bug: the status of a Cache"},
		"in a ConfigMap":         {"", "", seen{children: []string{"ConfigMap a, data: {a: correct-horse}"}}, "bug: a ConfigMap"},
		"a user's name":          {"", "administrator", seen{}, "held"},
		"the spec has it too":    {"password: correct-horse", "correct-horse", seen{}, "not judged"},
	} {
		r := recordOf(t, history.New(cache(t, c.spec), secret), c.seen)
		r.Now().StepLog = []string{c.log}
		verdict := secretsCheck.Judge(caseOf(r))
		expect(t, name, verdict, c.want)
		for _, p := range verdict.Problems {
			if text := strings.Join(p.Details, ""); strings.Contains(text, "correct-horse") || strings.Contains(text, "Y29ycmVjdC") {
				t.Errorf("%s: the evidence has the value: %s", name, text)
			}
		}
	}
}

func TestStall(t *testing.T) {
	for name, c := range map[string]struct {
		seen    seen
		failure string
		want    string
	}{
		"it fails in silence":     {seen{}, `ERROR error="unknown mode"`, "bug: error unknown mode"},
		"it says so":              {seen{warning: "BadMode"}, `ERROR error="unknown mode"`, "held"},
		"it says so in one word":  {seen{status: `ready: "False"`}, `ERROR error="unknown mode"`, "held"},
		"a flag was never set":    {seen{status: "ready: false"}, `ERROR error="unknown mode"`, "bug: error unknown mode"},
		"it lacks its operand":    {seen{reaches: "the host a"}, `ERROR error="connection refused"`, "held"},
		"it lacks the user's":     {seen{}, `ERROR error="Issuer ca not found"`, "advice: error Issuer ca not found"},
		"it lacks its own":        {seen{}, `ERROR error="Secret demo-tls not found"`, "bug: error Secret tls not found"},
		"it meets a made-up word": {seen{}, `ERROR error="unknown mode alpha"`, "advice: error unknown mode"},
	} {
		r := recordOf(t, history.New(cache(t, "")), c.seen)
		r.Now().Failures = []string{c.failure}
		expect(t, name, stallCheck.Judge(caseOf(r)), c.want)
	}
}
