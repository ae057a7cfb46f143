package pool_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"

	"github.com/reconform/reconform/harness/internal/base/proc"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/harness/internal/sandbox/pool"
)

var errDied = errors.New("etcd died")

// newHost has no apiserver behind it, which a plane on which nothing is written does not need.
func newHost(t *testing.T) *sandbox.Host {
	g := NewWithT(t)
	upstream := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(upstream.Close)
	workspace, err := proc.NewWorkspace()
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { g.Expect(workspace.Close()).To(Succeed()) })
	host, err := sandbox.NewHost(context.Background(), sandbox.HostOptions{Workspace: workspace, Equip: func(*sandbox.Sandbox) {}})
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(host.CloseTaps)
	g.Expect(host.AddCluster("", &rest.Config{Host: upstream.URL}, tap.NoWorkspaces)).NotTo(BeNil())
	return host
}

// starter starts the given hosts in turn, and then fails. It tells of each start, and of each plane that is closed.
type starter struct {
	hosts   chan *sandbox.Host
	started chan struct{}
	closed  chan *sandbox.Host
}

func newStarter(hosts ...*sandbox.Host) starter {
	s := starter{make(chan *sandbox.Host, len(hosts)), make(chan struct{}, 8), make(chan *sandbox.Host, 8)}
	for _, h := range hosts {
		s.hosts <- h
	}
	close(s.hosts)
	return s
}

func (s starter) start(context.Context) (pool.Plane, error) {
	s.started <- struct{}{}
	h := <-s.hosts
	if h == nil {
		return pool.Plane{}, errors.New("no port")
	}
	return pool.Plane{Host: h, Close: func() error {
		h.Fail(errors.New("stopped"))
		s.closed <- h
		return nil
	}}, nil
}

// lease expects the given host.
func lease(t *testing.T, planes sandbox.Provider, want *sandbox.Host) (release func()) {
	t.Helper()
	s, release, err := planes.Lease(t.Context(), sandbox.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if s.Host != want {
		t.Fatalf("another plane was leased, whose error is %v", s.Host.Err())
	}
	return release
}

func leaseError(t *testing.T, planes sandbox.Provider) error {
	_, _, err := planes.Lease(t.Context(), sandbox.Options{})
	return err
}

func TestADeadPlaneIsReplacedAndReportedOnce(t *testing.T) {
	g := NewWithT(t)
	first, second, third := newHost(t), newHost(t), newHost(t)
	s := newStarter(second, third)
	planes := pool.New(first, pool.Options{Size: 1, Start: s.start})

	first.Fail(errDied)
	<-s.started // Nobody has asked for a plane yet.
	reserved, giveBack, err := planes.Reserve(t.Context())
	g.Expect(err).NotTo(HaveOccurred())
	release := lease(t, reserved, second)
	second.Fail(errors.New("kube-apiserver died"))
	g.Expect(planes.Errors()).To(HaveLen(2))
	g.Expect(s.closed).To(BeEmpty(), "its holder still uses it")
	release()
	lease(t, reserved, third)()
	giveBack()

	g.Expect(s.closed).To(HaveLen(1))
	g.Expect(planes.Err()).To(Succeed())
	g.Expect(planes.Close()).To(Succeed())
	g.Expect(fmt.Sprint(planes.Errors())).To(Equal("[etcd died kube-apiserver died]"))
}

func TestTheOthersServeWhenADeadPlaneHasNoSuccessor(t *testing.T) {
	g := NewWithT(t)
	first, second := newHost(t), newHost(t)
	s := newStarter(second)
	planes := pool.New(first, pool.Options{Size: 2, Start: s.start})
	defer planes.Close()
	release := lease(t, planes, first)
	lease(t, planes, second)()
	first.Fail(errDied)
	release()
	for range 3 {
		lease(t, planes, second)()
	}
	second.Fail(errDied)
	g.Expect(leaseError(t, planes)).To(HaveOccurred())
	g.Expect(planes.Errors()).To(ConsistOf(
		MatchError("etcd died"), MatchError("etcd died"),
		MatchError("a further control plane did not start: no port"), MatchError("a further control plane did not start: no port"),
	))
}

func TestNoLeaseWaitsWhenNoPlaneIsLeft(t *testing.T) {
	for name, options := range map[string]pool.Options{"none can start": {Size: 1}, "none does start": {Size: 2, Start: newStarter().start}} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			only := newHost(t)
			planes := pool.New(only, options)
			defer planes.Close()
			release := lease(t, planes, only)
			waiter := make(chan error)
			go func() { waiter <- leaseError(t, planes) }()
			only.Fail(errDied)
			release()
			for _, err := range []error{<-waiter, leaseError(t, planes), planes.Err()} {
				g.Expect(err).To(MatchError("no control plane is left: etcd died"))
			}
		})
	}
}

func TestOnlyOnePlaneStartsBesideTheFirst(t *testing.T) {
	g := NewWithT(t)
	first, s := newHost(t), newStarter(newHost(t), newHost(t))
	planes, err := pool.Start(t.Context(), func() (*sandbox.Host, error) {
		<-s.started
		return first, nil
	}, pool.Options{Size: 6, Start: s.start})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(planes.Close()).To(Succeed())
	g.Expect(s.started).To(BeEmpty())
	g.Expect(s.closed).To(HaveLen(1))
}

func TestTheSecondPlaneIsStoppedIfTheFirstDoesNotStart(t *testing.T) {
	g := NewWithT(t)
	s := newStarter(newHost(t))
	_, err := pool.Start(t.Context(), func() (*sandbox.Host, error) { return nil, errDied }, pool.Options{Size: 2, Start: s.start})
	g.Expect(err).To(MatchError(errDied))
	g.Expect(s.closed).To(HaveLen(1))
}
