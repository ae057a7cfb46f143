//go:build container

package container

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/moby/moby/api/types/network"
	"github.com/moby/moby/client"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/reconform/reconform/harness/internal/cli/role"
)

func TestContainer(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Kong in a container")
}

var image = os.Getenv("KONG_IMAGE")

var _ = BeforeSuite(func(ctx SpecContext) {
	Expect(image).NotTo(BeEmpty(), "set KONG_IMAGE, or use make test-container")
	Expect(Check(ctx, image)).To(Succeed())
})

func containers(ctx context.Context) int {
	GinkgoHelper()
	engine, err := connect(ctx)
	Expect(err).NotTo(HaveOccurred())
	defer engine.Close()
	list, err := engine.ContainerList(ctx, client.ContainerListOptions{All: true, Filters: client.Filters{}.Add("label", label)})
	Expect(err).NotTo(HaveOccurred())
	return len(list.Items)
}

func call(box *Box, method, path, body string) string {
	GinkgoHelper()
	request, err := http.NewRequest(method, box.URL().String()+path, strings.NewReader(body))
	Expect(err).NotTo(HaveOccurred())
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	Expect(err).NotTo(HaveOccurred())
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	Expect(err).NotTo(HaveOccurred())
	return string(text)
}

var _ = Describe("Kong in a container", func() {
	BeforeEach(func(ctx SpecContext) {
		before := containers(ctx)
		DeferCleanup(func(ctx SpecContext) { Expect(containers(ctx)).To(Equal(before), "a container was left") })
	})

	start := func(ctx context.Context, flavor string) *Box {
		GinkgoHelper()
		box, err := Start(ctx, image, flavor)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(func(ctx SpecContext) { Expect(box.Stop(ctx)).To(Succeed()) })
		return box
	}

	It("is DB-less, of the given flavor, and apart from others", func(ctx SpecContext) {
		first, second := start(ctx, "expressions"), start(ctx, "")
		Expect(call(first, "GET", "/", "")).To(And(ContainSubstring(`"database":"off"`), ContainSubstring(`"router_flavor":"expressions"`)))
		Expect(call(second, "GET", "/", "")).To(ContainSubstring(`"router_flavor":"traditional_compatible"`))

		call(first, "POST", "/config", `{"_format_version":"3.0","consumers":[{"username":"alice"}]}`)
		Expect(call(first, "GET", "/consumers", "")).To(ContainSubstring("alice"))
		Expect(call(second, "GET", "/consumers", "")).NotTo(ContainSubstring("alice"))
	})

	It("is labelled, sends no usage reports, and publishes one port on loopback", func(ctx SpecContext) {
		box := start(ctx, "")
		Expect(containers(ctx)).To(BeNumerically(">", 0))
		details, err := box.container.Inspect(ctx)
		Expect(err).NotTo(HaveOccurred())
		Expect(details.Config.Env).To(ContainElement("KONG_ANONYMOUS_REPORTS=off"))
		var published []network.PortBinding
		for _, bindings := range details.NetworkSettings.Ports {
			published = append(published, bindings...)
		}
		Expect(published).To(HaveLen(1))
		Expect(published[0].HostIP.String() + ":" + published[0].HostPort).To(And(HavePrefix("127.0.0.1:"), Equal(box.URL().Host)))
	})

	It("is removed after its context has ended", func(ctx SpecContext) {
		interrupted, cancel := context.WithCancel(ctx)
		box, err := Start(interrupted, image, "")
		cancel()
		Expect(err).NotTo(HaveOccurred())
		Expect(box.Stop(interrupted)).To(Succeed())
	})

	It("tells why it exited at start", func(ctx SpecContext) {
		_, err := Start(ctx, image, "nonsense")
		Expect(err).To(MatchError(MatchRegexp(`(?s)its last lines:.*nonsense`)))
	})

	It("names an image that does not exist", func(ctx SpecContext) {
		registry := httptest.NewServer(http.NotFoundHandler())
		defer registry.Close()
		absent := registry.Listener.Addr().String() + "/absent:1"
		Expect(Check(ctx, absent)).To(MatchError(ContainSubstring("no image " + absent)))
	})
})

func TestMain(m *testing.M) {
	role.Enter()
	os.Exit(m.Run())
}
