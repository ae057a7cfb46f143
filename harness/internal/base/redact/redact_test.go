package redact

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/reconform/reconform/reports"
)

func b64(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }

func quoteJSON(s string) string {
	quoted, _ := json.Marshal(s)
	return string(quoted)
}

func TestString(t *testing.T) {
	const odd = `p@ss "w/ord" <é> it's`
	const pem = "-----BEGIN KEY-----\r\nMIIEvQIBADANBgkqhkiG9w0BAQEF\r\nAASCBKcwggSjAgEAAoIBAQC7\r\n-----END KEY-----\r\n"
	for _, c := range []struct{ name, secret, text, want string }{
		{"plain", "hunter2", "a hunter2, xhunter2y", "a *, x*y"},
		{"all of the text", "hunter2", "hunter2", "*"},
		{"overlapping itself", "abababab", "abababababab!", "*!"},
		{"saved with a newline", "hunter2\n", "key=hunter2 data=" + b64("hunter2\n"), "key=* data=*"},
		{"base64", "hunter2", "password: " + b64("hunter2"), "password: *"},
		{"JSON", odd, quoteJSON(odd), `"*"`},
		{"JSON in JSON", odd, quoteJSON(quoteJSON(odd)), `"\"*\""`},
		{"Go", odd, strconv.Quote(odd) + strconv.QuoteToASCII(odd), `"*""*"`},
		{"YAML", odd, `'p@ss "w/ord" <é> it''s'`, "'*'"},
		{"URL", odd, "/" + url.PathEscape(odd) + "?k=" + url.QueryEscape(odd), "/*?k=*"},
		{"URL user", odd, url.UserPassword("u", odd).String(), "u:*"},
		{"one line of many", pem, "+    AASCBKcwggSjAgEAAoIBAQC7", "+    *"},
		{"many lines, quoted", pem, quoteJSON(pem), `"*\r\n"`},
		{"cut short", "0123456789abcdefghijklmnopqrstuvwxyzABCD", "0123456789abcdefghijklmnopqr...", "*..."},
		{"short, as a word", "port", `port=80 report ports "a\nport" x%3Dport`, `*=80 report ports "a\n*" x%3D*`},
		{"too short", "1", "step 1: MQ== aMQ==", "step 1: * aMQ=="},
		{"commonplace", "True", "status: True, data: " + b64("True"), "status: True, data: *"},
		{"short lines", "{\n\"a\":\ntrue\n}", "{ true }", "{ true }"},
		{"a key of its YAML", "spec:\n  key: hunter2\n", "with spec: {} and key: hunter2", "with spec: {} and *"},
		{"empty", "", "some text", "some text"},
		{"blank", strings.Repeat(" ", 40), "a" + strings.Repeat(" ", 40), "a" + strings.Repeat(" ", 40)},
	} {
		r := New()
		r.Add(c.secret)
		if got := strings.ReplaceAll(r.String(c.text), Mark, "*"); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func randomText(random *rand.Rand, n int) string {
	b := make([]byte, n)
	for i := range b {
		b[i] = byte('!' + random.IntN(94))
	}
	return string(b)
}

func TestBase64AtAnyAlignment(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	r := New()
	for range 300 {
		secret := randomText(random, 4+random.IntN(90))
		r.Add(secret)
		before, after := randomText(random, random.IntN(9)), randomText(random, random.IntN(9))
		for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
			got := r.String(encoding.EncodeToString([]byte(before + secret + after)))
			head, tail, found := strings.Cut(got, Mark)
			// At each edge, one character holds bits of both.
			if !found || len(head) > len(before)*4/3+1 || len(tail) > len(after)*4/3+2 {
				t.Fatalf("%q between %q and %q is left as %q", secret, before, after, got)
			}
		}
	}
}

func TestWrappedBase64(t *testing.T) {
	secret := randomText(rand.New(rand.NewPCG(3, 4)), 570)
	r := New()
	r.Add(secret)
	for text := b64(secret); text != ""; text = text[76:] {
		if got := r.String(text[:76]); got != Mark {
			t.Errorf("a line is left as %q", got)
		}
	}
}

func TestAFloodForgetsNothingAndSparesOtherText(t *testing.T) {
	r := New()
	large := randomText(rand.New(rand.NewPCG(5, 6)), 1<<20)
	var wg sync.WaitGroup
	wg.Go(func() { r.Add(large) })
	for worker := range 4 {
		wg.Go(func() {
			for i := range 2500 {
				secret := fmt.Sprintf("token-%d-%d-end", worker, i)
				r.Add(secret)
				if r.String(secret) != Mark {
					t.Errorf("%s is not known once added", secret)
				}
			}
		})
	}
	wg.Wait()
	if r.String("token-0-0-end") != Mark || r.String(large) != Mark {
		t.Error("a secret was forgotten")
	}
	const innocent = "KongConsumer alice: token-9-0-end was not found in the namespace"
	if got := r.String(innocent); got != innocent {
		t.Errorf("got %q", got)
	}
}

func TestScenarioAndFinding(t *testing.T) {
	r := New()
	r.Add("secret")
	log := []string{"log secret"}
	failure := func() *reports.Failure {
		return &reports.Failure{Step: "1-secret", Message: "a secret", Log: log, Timeline: []reports.Moment{{Text: "b secret"}}}
	}
	s := reports.Scenario{Name: "missing-secret", Reason: "c secret", Failure: failure()}
	f := reports.Finding{Fault: "d secret", Failure: *failure()}
	report := &reports.Report{Scenarios: []reports.Scenario{s, {}}, Perturbation: &reports.Perturbation{Findings: []reports.Finding{f}}}
	r.Report(report)
	s, f = report.Scenarios[0], report.Perturbation.Findings[0]
	if all := fmt.Sprint(s.Reason, *s.Failure, f); strings.Count(all, Mark) != 8 || strings.Contains(all, " secret") {
		t.Errorf("got %s", all)
	}
	if s.Name != "missing-secret" || s.Failure.Step != "1-secret" || log[0] != "log secret" {
		t.Errorf("a name or the caller's list changed: %s, %s, %s", s.Name, s.Failure.Step, log)
	}
}

func BenchmarkString(b *testing.B) {
	text := strings.Repeat(`level=INFO msg="reconciled" namespace=shop name=token-1 `, 1000)
	for _, secrets := range []int{10, 10_000} {
		b.Run(fmt.Sprint(secrets, " secrets"), func(b *testing.B) {
			r := New()
			for i := range secrets {
				r.Add(fmt.Sprintf("token-%d-end", i))
			}
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				r.String(text)
			}
		})
	}
}

func TestNamesStayThoughASecretIsPartOfThem(t *testing.T) {
	r := New()
	r.Add("rabbitmq", "hunter2", "RabbitmqCluster")
	r.KeepPathsIn("/src/rabbitmq-operator/manager --url=amqp://host/hunter2")
	r.Keep("tests/rabbitmq/01-assert.yaml", "shop", "rabbitmq", "my-rabbitmq-server", "spec.rabbitmq.config", "password")
	r.KeepKinds("rabbitmqclusters.rabbitmq.com", "RabbitmqCluster")
	for _, text := range []string{
		"tests/rabbitmq/01-assert.yaml:3: RabbitmqCluster rabbitmq: spec.rabbitmq.config: expected 1",
		`update rabbitmqclusters.rabbitmq.com shop/rabbitmq: rabbitmqclusters.rabbitmq.com "rabbitmq" not found`,
		"StatefulSet my-rabbitmq-server: got none (found: shop, rabbitmq)",
		"/src/rabbitmq-operator/manager exited",
		`{"name":"rabbitmq"} name=rabbitmq`,
	} {
		if got := r.String(text); got != text {
			t.Errorf("got %s", got)
		}
	}
	for text, want := range map[string]string{
		`password=rabbitmq "username":"rabbitmq" password rabbitmq`: `password=* "username":"*" password *`,
		"amqp://shop:rabbitmq@host/ admin/rabbitmq xrabbitmq":       "amqp://shop:*@host/ admin/* x*",
		"name=hunter2 shop/hunter2 RabbitmqCluster hunter2":         "name=* shop/* * *",
		"name=" + b64("rabbitmq"):                                   "name=*",
	} {
		if got := strings.ReplaceAll(r.String(text), Mark, "*"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestANameStaysAfterAKindThatOnlyARequestHasNamed(t *testing.T) {
	r := New()
	r.Add("demo-login")
	r.Keep("demo-login")
	r.KeepKinds("secrets", "networkpolicies.networking.k8s.io")
	const names = `Secret demo-login is still there; NetworkPolicy demo-login; secretName: "demo-login"; spec.containers[demo-login].image`
	if got := r.String(names + "; the secret demo-login"); got != names+"; the secret "+Mark {
		t.Errorf("got %s", got)
	}
}

func TestReportLosesEverySecretOnce(t *testing.T) {
	const s = "hunter2"
	warnings, lines := []reports.Warning{{Message: s}}, []string{s}
	failure := reports.Failure{Message: s, Cause: s, Log: lines, Values: []reports.Value{{Expected: s, Actual: s}}}
	failure.Timeline = []reports.Moment{{Actor: s}} // A background command is named by its command line.
	report := &reports.Report{
		Incomplete: s, Log: lines, Warnings: warnings,
		Scenarios:    []reports.Scenario{{Warnings: warnings, Failure: new(failure)}},
		Perturbation: &reports.Perturbation{Findings: []reports.Finding{{Failure: failure}}},
		Findings:     []reports.CheckFinding{{Summary: s, Steps: lines, Details: lines, Log: lines}},
		Coverage: &reports.Coverage{
			Stopped: s, Errors: lines, Checks: []reports.Check{{Skipped: s}},
			Kinds: []reports.KindCoverage{{Note: s, Waits: s, Fields: []reports.FieldCoverage{{Reason: s}}}},
		},
	}
	r := New()
	r.Add(s, "redacted")
	r.Report(report)
	r.Report(report)
	if text, _ := json.Marshal(report); strings.Count(string(text), `"`+Mark+`"`) != 26 || strings.Contains(string(text), s) {
		t.Errorf("got %s", text)
	}
}

func TestTheNameOfAServiceStaysThoughAConfigurationHoldsIt(t *testing.T) {
	const text = "the host cache-sample-headless.shop.svc.cluster.local, which it tries to reach"
	for _, key := range []string{"address:", "host:", "server:", "socket_address:"} {
		r := New()
		r.Keep("cache-sample-headless", "shop")
		r.Add("admin: on\n" + key + " cache-sample-headless.shop.svc.cluster.local\npassword: swordfish")
		if got := r.String(text); got != text {
			t.Errorf("%s: got %s", key, got)
		}
	}
}

func TestOnlyAValueThatIsNotYetKnownIsExempt(t *testing.T) {
	r := New()
	r.Add("gamma")
	r.Exempt("alpha", "gamma")
	r.Add("alpha", "gamma")
	if got, want := r.String("alpha gamma"), "alpha "+Mark; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
