// Package reaper removes this process's containers when it ends, SIGKILL included.
// The reaper of testcontainers would need a second image, and publishes a port on every address.
package reaper

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/moby/moby/client"
)

// Variable marks the child that does the removing, and holds the label of the containers as KEY=VALUE.
const Variable = "RECONFORM_REAP"

const removeLimit = 30 * time.Second

var (
	owner = sync.OnceValue(rand.Text)

	mu sync.Mutex
	// lifeline is the child's input, which is never written to. The kernel closes it.
	lifeline io.Closer
)

// Start starts the child for the Docker engine at host, unless it runs, and returns the value to give the containers' label.
func Start(host, label string) (value string, err error) {
	mu.Lock()
	defer mu.Unlock()
	if lifeline != nil {
		return owner(), nil
	}
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	cmd := exec.Command(self)
	cmd.Env = append(os.Environ(), Variable+"="+label+"="+owner(), client.EnvOverrideHost+"="+host)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	input, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return "", err
	}
	lifeline = input
	return owner(), nil
}

// Run is the child. It waits until its parent is gone, removes the containers with the label, and exits.
func Run(label string) {
	signal.Ignore(syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	_, _ = io.Copy(io.Discard, os.Stdin) // However it ends, the parent is gone.
	if removeAll(label) != nil {
		os.Exit(1)
	}
	os.Exit(0)
}

func removeAll(label string) error {
	ctx, cancel := context.WithTimeout(context.Background(), removeLimit)
	defer cancel()
	engine, err := client.New(client.FromEnv)
	if err != nil {
		return err
	}
	defer engine.Close()
	list, err := engine.ContainerList(ctx, client.ContainerListOptions{All: true, Filters: client.Filters{}.Add("label", label)})
	for _, left := range list.Items {
		_, removeErr := engine.ContainerRemove(ctx, left.ID, client.ContainerRemoveOptions{Force: true, RemoveVolumes: true})
		err = errors.Join(err, removeErr)
	}
	return err
}
