package e2e

import (
	"crypto/tls"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/reconform/reconform/reports"
)

var _ = Describe("A whole run, and three shards while it waits", Ordered, ContinueOnFailure, func() {
	var whole *run
	var shards []*run
	var config *rest.Config

	// post sends a document with the credentials of a run's waiting subject.
	post := func(r *run, resource, document string) {
		GinkgoHelper()
		config := got(clientcmd.BuildConfigFromFlags("", r.note("kubeconfig")))
		address := config.Host + fmt.Sprintf(resource, r.note("namespace")) + "?fieldValidation=Strict"
		answer := got(got(rest.HTTPClientFor(config)).Post(address, "application/yaml", strings.NewReader(document)))
		Expect(answer).To(HaveHTTPStatus(http.StatusCreated))
		Expect(answer.Body.Close()).To(Succeed())
	}
	merge := func(args ...string) *run {
		r := prepare(nil, append([]string{"report", "merge", "--out", "out"}, args...)...).start()
		r.wait()
		return r
	}

	BeforeAll(func() {
		input := suite(
			scenario("a-waits", "", held, files{"00-start.yaml": controller(`act: wait, kong: "yes"`)}),
			scenario("b-passes", "answer"),
			scenario("c-fails", "answer", failsAt(1)),
			scenario("d-is-extended", "answer", files{"scenario.yaml": "level: extended\n"}),
			scenario("e-is-skipped", "answer", files{"scenario.yaml": "features: [gifts]\n"}),
			files{"my scenarios/shop/profile.yaml": "features: {gifts: It wraps gifts.}\n"},
		)
		whole = prepare(input, runSuite("--timeout", (3*patience).String())...)
		whole.cmd.Env = append(whole.cmd.Env, waitVariable+"=1")
		whole.start()
		config = got(clientcmd.BuildConfigFromFlags("", whole.note("kubeconfig")))
		for i := range 3 {
			shards = append(shards, prepare(input, runSuite("--shard", fmt.Sprintf("%d/3", i))...).start())
			shards[i].wait()
		}
	})

	It("lets nothing through without credentials", func() {
		client := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}}
		kong := got(url.Parse(whole.note("kong")))
		for _, address := range []string{
			config.Host + "/version",
			config.Host + "/api/v1/secrets",
			config.Host + "/apis/reconform.test/v1alpha1/controllers",
			kong.Scheme + "://" + kong.Host + "/config",
			kong.String() + "x/config",
		} {
			for _, authorization := range []string{"", "Bearer ", "Bearer wrong"} {
				request := got(http.NewRequest(http.MethodGet, address, nil))
				request.Header.Set("Authorization", authorization)
				Expect(client.Do(request)).To(HaveHTTPStatus(http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound), address)
			}
		}
		Expect(client.Get(kong.String() + "/status")).To(HaveHTTPStatus(http.StatusOK))
	})

	It("keeps the files with credentials private", func() {
		Expect(got(os.Stat(whole.note("kubeconfig"))).Mode().Perm()).To(Equal(fs.FileMode(0o600)))
		Expect(whole.note("kubeconfig")).To(HavePrefix(whole.tmp))
		for _, entry := range got(os.ReadDir(whole.tmp)) {
			Expect(got(entry.Info()).Mode().Perm()&0o077).To(BeZero(), entry.Name())
		}
		Expect(whole.path("kubeconfig")).NotTo(BeAnExistingFile())
	})

	It("has an apiserver that accepts the example Jobs", func() {
		examples := filepath.Join("..", "..", "examples", "ci")
		claim, job, _ := strings.Cut(string(got(os.ReadFile(filepath.Join(examples, "indexed-job.yaml")))), "\n---\n")
		post(whole, "/api/v1/namespaces/%s/persistentvolumeclaims", claim)
		post(whole, "/apis/batch/v1/namespaces/%s/jobs", job)
		post(whole, "/apis/batch/v1/namespaces/%s/jobs", string(got(os.ReadFile(filepath.Join(examples, "merge-job.yaml")))))
	})

	It("outlasts the shards undisturbed", func() {
		var codes []int
		for _, shard := range shards {
			codes = append(codes, shard.ExitCode())
			shard.expectNothingLeft()
		}
		post(whole, "/api/v1/namespaces/%s/configmaps", configMap("release"))
		Expect(codes).To(ConsistOf(0, 0, 1))
		Expect(whole.wait()).To(Equal(1))
		Expect(results(whole.report())).To(Equal(map[string]reports.Result{
			"a-waits": reports.Pass, "b-passes": reports.Pass, "c-fails": reports.Fail, "d-is-extended": reports.Pass, "e-is-skipped": reports.Skip,
		}))
	})

	It("equals the merged shards", func() {
		merged := merge(shards[2].path("out"), shards[0].path("out/report.json"), shards[1].work)
		Expect(merged.ExitCode()).To(Equal(1))
		Expect(timeless(merged.report())).To(BeComparableTo(timeless(whole.report())))
	})

	It("has shards that do not merge with one missing or repeated", func() {
		for cause, r := range map[string]*run{
			"shard 1/3 is missing":  merge(shards[0].work, shards[2].work),
			"shard 2/3 is repeated": merge(shards[0].work, shards[2].work, shards[2].work),
			"of a whole run":        merge(whole.work),
		} {
			Expect(r.ExitCode()).To(Equal(2))
			Expect(r.output()).To(ContainSubstring(cause))
			Expect(r.path("out/report.json")).NotTo(BeAnExistingFile())
		}
	})
})

// timeless removes what differs between two runs: times, the working folder, and texts that hold them or a namespace's name.
func timeless(r *reports.Report) reports.Report {
	same := *r
	same.Started, same.Seconds, same.Folder = time.Time{}, 0, ""
	for i, s := range same.Scenarios {
		same.Scenarios[i].Seconds = 0
		if s.Failure != nil {
			same.Scenarios[i].Failure = &reports.Failure{Step: s.Failure.Step}
		}
	}
	// The spec's own requests count as the waiting subject's.
	same.Permissions = nil
	return same
}
