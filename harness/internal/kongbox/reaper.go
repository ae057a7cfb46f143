package kongbox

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

	"github.com/moby/moby/client"
)

// reaperVariable marks the reaper, and holds the label's value on the containers that it is to remove.
const reaperVariable = "RECONFORM_REAP"

// reaper is a child that removes this process's containers when it ends, SIGKILL included.
// testcontainers' own would need a second image, and publishes a port on every address.
type reaper struct {
	owner string
	// lifeline is never written to. The kernel closes it.
	lifeline io.Closer
}

var startReaper = sync.OnceValues(func() (*reaper, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	r := &reaper{owner: rand.Text()}
	cmd := exec.Command(self)
	cmd.Env = append(os.Environ(), reaperVariable+"="+r.owner)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if r.lifeline, err = cmd.StdinPipe(); err != nil {
		return nil, err
	}
	return r, cmd.Start()
})

// The reaper is this same program, which may be a test binary with no main function to hand out the role.
func init() {
	owner := os.Getenv(reaperVariable)
	if owner == "" {
		return
	}
	signal.Ignore(syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	_, _ = io.Copy(io.Discard, os.Stdin) // However it ends, the owner is gone.
	if removeAll(owner) != nil {
		os.Exit(1)
	}
	os.Exit(0)
}

func removeAll(owner string) error {
	ctx, cancel := context.WithTimeout(context.Background(), stopTimeout)
	defer cancel()
	engine, err := connect(ctx)
	if err != nil {
		return err
	}
	defer engine.Close()
	list, err := engine.ContainerList(ctx, client.ContainerListOptions{All: true, Filters: client.Filters{}.Add("label", label+"="+owner)})
	for _, left := range list.Items {
		_, removeErr := engine.ContainerRemove(ctx, left.ID, client.ContainerRemoveOptions{Force: true, RemoveVolumes: true})
		err = errors.Join(err, removeErr)
	}
	return err
}
