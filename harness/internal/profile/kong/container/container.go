package container

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"net/url"
	"strings"
	"time"

	engine "github.com/moby/moby/api/types/container"
	"github.com/moby/moby/api/types/network"
	"github.com/testcontainers/testcontainers-go"
	"github.com/testcontainers/testcontainers-go/wait"
)

// DefaultImage is the official image of the release that kong-mock simulates.
const DefaultImage = "kong:3.9"

const (
	// label marks the containers, for `docker ps --filter label=reconform.test/kong`.
	label     = "reconform.test/kong"
	adminPort = "8001/tcp"
	loopback  = "127.0.0.1"

	startTimeout = 2 * time.Minute
	stopTimeout  = 30 * time.Second
)

// Box is a running Kong.
type Box struct {
	container testcontainers.Container
	admin     url.URL
}

// Start returns once the Admin API answers. An empty flavor is Kong's default.
// If it fails, no container is left.
func Start(ctx context.Context, image, routerFlavor string) (*Box, error) {
	if err := Check(ctx, image); err != nil {
		return nil, err
	}
	owner, err := reaperOf(ctx)
	if err != nil {
		return nil, fmt.Errorf("cannot start the process that removes containers: %w", err)
	}
	started, err := testcontainers.Run(ctx, image,
		testcontainers.WithEnv(map[string]string{
			"KONG_DATABASE":          "off",
			"KONG_ANONYMOUS_REPORTS": "off",
			"KONG_ROUTER_FLAVOR":     cmp.Or(routerFlavor, "traditional_compatible"),
			// Kong's default is the container's own loopback, which a published port cannot reach.
			"KONG_ADMIN_LISTEN":     "0.0.0.0:8001",
			"KONG_ADMIN_GUI_LISTEN": "off",
			// The default is one per core, and only one is sure to have loaded a push when it is answered.
			"KONG_NGINX_WORKER_PROCESSES": "1",
		}),
		testcontainers.WithLabels(map[string]string{label: owner}),
		testcontainers.WithExposedPorts(adminPort),
		testcontainers.WithHostConfigModifier(func(host *engine.HostConfig) {
			host.PortBindings = network.PortMap{network.MustParsePort(adminPort): {{HostIP: netip.MustParseAddr(loopback)}}}
		}),
		// Not /status/ready, which stays 503 until the first push.
		testcontainers.WithWaitStrategyAndDeadline(startTimeout, wait.ForHTTP("/status").WithPort(adminPort).
			WithForcedIPv4LocalHost().WithStartupTimeout(startTimeout)),
	)
	if started == nil {
		return nil, fmt.Errorf("cannot start Kong from the image %s: %w", image, err)
	}
	box := &Box{container: started}
	var port network.Port
	if err == nil {
		port, err = started.MappedPort(ctx, adminPort)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot start Kong from the image %s: %w%s", image, err, box.lastLines(ctx)), box.Stop(ctx))
	}
	box.admin = url.URL{Scheme: "http", Host: loopback + ":" + port.Port()}
	return box, nil
}

// URL returns the address of the Admin API.
func (b *Box) URL() *url.URL {
	admin := b.admin
	return &admin
}

// Stop removes the container, even if ctx is done: an interrupted run must clean up too.
func (b *Box) Stop(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopTimeout)
	defer cancel()
	// Kong holds no data, and would wait for idle connections if asked politely.
	if err := b.container.Terminate(ctx, testcontainers.StopTimeout(0)); err != nil {
		return fmt.Errorf("cannot remove Kong's container: %w", err)
	}
	return nil
}

// lastLines returns the end of the container's output, if it can be had.
func (b *Box) lastLines(ctx context.Context) string {
	logs, err := b.container.Logs(ctx)
	if err != nil {
		return ""
	}
	defer logs.Close()
	text, _ := io.ReadAll(logs)
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	return "\nits last lines:\n  " + strings.Join(lines[max(0, len(lines)-20):], "\n  ")
}
