package controlplane

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha512"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing/fstest"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func releaseArchive() []byte {
	programs := fstest.MapFS{}
	for _, name := range []string{"etcd", "kube-apiserver", "kubectl"} {
		programs["controller-tools/envtest/"+name] = &fstest.MapFile{Mode: 0o755, Data: []byte("the program " + name)}
	}
	var archive bytes.Buffer
	zipper := gzip.NewWriter(&archive)
	packer := tar.NewWriter(zipper)
	Expect(errors.Join(packer.AddFS(programs), packer.Close(), zipper.Close())).To(Succeed())
	return archive.Bytes()
}

var _ = Describe("a download", func() {
	var mirror string
	var requests atomic.Int32
	// onStall is called when the archive of the index /stalls has begun, and stops.
	var onStall func()

	BeforeEach(func() {
		useEmptyCache()
		requests.Store(0)
		archive := releaseArchive()
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			requests.Add(1)
			sum := sha512.Sum512(archive)
			link := "/archive"
			switch r.URL.Path {
			case "/stalls":
				link = "/half"
			case "/half":
				_, _ = w.Write(archive[:len(archive)/2])
				_ = http.NewResponseController(w).Flush()
				onStall()
				<-r.Context().Done()
				return
			case "/archive":
				_, _ = w.Write(archive)
				return
			case "/down":
				w.WriteHeader(http.StatusServiceUnavailable)
				return
			case "/empty":
				return
			case "/wrong":
				sum[0]++
			}
			fmt.Fprintln(w, "releases:\n  v1.41.0: {envtest-v1.41.0-plan9-mips.tar.gz: {hash: x}}")
			for _, v := range []string{"v1.35.0", "v1.36.2", "v1.36.10", "v1.40.0-alpha.1"} {
				fmt.Fprintf(w, "  %s: {envtest-%[1]s%s.tar.gz: {hash: %x, selfLink: 'http://%s'}}\n", v, platform, sum, r.Host+link)
			}
		}))
		DeferCleanup(server.Close)
		mirror = server.URL
	})

	It("takes the newest stable release for this platform, which later runs then use", func(ctx SpecContext) {
		dir, err := Download(ctx, mirror, Version{}, io.Discard)
		Expect(err).NotTo(HaveOccurred())
		Expect(dir).To(HaveSuffix("v1.36.10"))
		Expect(Provide(ctx, io.Discard)).To(Equal(dir))
		Expect(os.ReadFile(filepath.Join(dir, "kubectl"))).To(BeEquivalentTo("the program kubectl"))
	})

	It("takes the newest of a series", func(ctx SpecContext) {
		Expect(resolve(ctx, mirror, mustParse("1.35"), io.Discard)).To(WithTransform(func(o offer) string { return o.version.String() }, Equal("1.35.0")))
	})

	It("lists the choices for a version that the index lacks", func(ctx SpecContext) {
		_, err := Download(ctx, mirror, mustParse("1.41"), io.Discard)
		Expect(err).To(MatchError(HaveSuffix("there are 1.36.10, 1.36.2, 1.35.0")))
	})

	DescribeTable("keeps nothing", func(ctx SpecContext, path, cause string) {
		_, err := Download(ctx, mirror+path, Version{}, io.Discard)
		Expect(err).To(MatchError(ContainSubstring(cause)))
		Expect(inCache()).To(BeEmpty())
	},
		Entry("with a wrong checksum", "/wrong", "checksum"),
		Entry("without an index", "/down", "503"),
		Entry("from an empty index", "/empty", "has none for"),
	)

	It("ends when it is interrupted", func(ctx SpecContext) {
		interrupted, interrupt := context.WithCancel(ctx)
		onStall = interrupt
		_, err := Download(interrupted, mirror+"/stalls", Version{}, io.Discard)
		Expect(err).To(MatchError(context.Canceled))
		Expect(inCache()).To(BeEmpty())
	}, SpecTimeout(stallLimit/2))

	It("gives up on a server that has stalled", func(ctx SpecContext) {
		onStall = func() {}
		release, err := resolve(ctx, mirror+"/stalls", Version{}, io.Discard)
		Expect(err).NotTo(HaveOccurred())
		link, err := url.Parse(release.archive.SelfLink)
		Expect(err).NotTo(HaveOccurred())
		_, err = fetch(ctx, link, maxArchiveBytes, 50*time.Millisecond)
		Expect(err).To(MatchError(ContainSubstring("/half has sent nothing for 50ms")))
	}, SpecTimeout(stallLimit/2))

	It("asks for nothing if the very release is cached, and makes do with it if the index is down", func(ctx SpecContext) {
		entry, err := cached(ctx, mustParse("1.36.2"), io.Discard, fillWithStubs)
		Expect(err).NotTo(HaveOccurred())
		Expect(Download(ctx, mirror, entry.version, io.Discard)).To(Equal(entry.dir))
		Expect(requests.Load()).To(BeZero())

		var said strings.Builder
		Expect(Download(ctx, mirror+"/down", Version{}, &said)).To(Equal(entry.dir))
		Expect(said.String()).To(ContainSubstring("could not be read"))
	})
})
