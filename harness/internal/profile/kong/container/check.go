package container

import (
	"context"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/moby/moby/client"
	"github.com/testcontainers/testcontainers-go"
	"github.com/testcontainers/testcontainers-go/log"

	"github.com/reconform/reconform/harness/internal/base/reaper"
)

const engineTimeout = 10 * time.Second

// testcontainers would write several lines per container into the run's progress, and start a reaper beside ours.
var configure = sync.OnceValue(func() error {
	log.SetDefault(log.NewNoopLogger())
	return os.Setenv("TESTCONTAINERS_RYUK_DISABLED", "true")
})

// Check makes sure of an engine and of the image, which it pulls if the engine lacks it.
func Check(ctx context.Context, image string) error {
	engine, err := connect(ctx)
	if err != nil {
		return fmt.Errorf("no Docker engine answers (start one, or set DOCKER_HOST): %w", err)
	}
	defer engine.Close()
	if _, err := engine.ImageInspect(ctx, image); err == nil {
		return nil
	}
	if err := pull(ctx, engine, image); err != nil {
		return fmt.Errorf("no image %s, and it cannot be pulled: %w", image, err)
	}
	return nil
}

func connect(ctx context.Context) (*testcontainers.DockerClient, error) {
	if err := configure(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, engineTimeout)
	defer cancel()
	// testcontainers would pass over a dead DOCKER_HOST, and use an engine that was not meant.
	if os.Getenv("DOCKER_HOST") != "" {
		named, err := client.New(client.FromEnv)
		if err != nil {
			return nil, err
		}
		defer named.Close()
		if _, err := named.Ping(ctx, client.PingOptions{}); err != nil {
			return nil, err
		}
	}
	engine, err := testcontainers.NewDockerClientWithOpts(ctx)
	if err != nil {
		return nil, err
	}
	if _, err := engine.Ping(ctx, client.PingOptions{}); err != nil {
		return nil, err
	}
	return engine, nil
}

// pull tries once, where testcontainers would retry an unreachable registry for a quarter
// of an hour. It sends no credentials: `docker pull` a private image first.
func pull(ctx context.Context, engine *testcontainers.DockerClient, image string) error {
	progress, err := engine.ImagePull(ctx, image, client.ImagePullOptions{})
	if err != nil {
		return err
	}
	defer progress.Close()
	if err := progress.Wait(ctx); err != nil {
		return err
	}
	_, err = engine.ImageInspect(ctx, image)
	return err
}

// reaperOf makes sure that this process's containers go when it ends, and returns the value of their label.
func reaperOf(ctx context.Context) (owner string, err error) {
	docker, err := connect(ctx)
	if err != nil {
		return "", err
	}
	defer docker.Close()
	return reaper.Start(docker.DaemonHost(), label)
}
