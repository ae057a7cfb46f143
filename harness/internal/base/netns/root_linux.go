package netns

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// systemPaths are what a dynamically linked or interpreted program needs of the
// host. Most of /etc is left out, since clusters keep their credentials there.
var systemPaths = []string{
	"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/opt", "/nix/store", "/sys",
	"/etc/alternatives", "/etc/ld.so.cache", "/etc/passwd", "/etc/group", "/etc/os-release",
	"/etc/ssl/certs", "/etc/ssl/openssl.cnf", "/etc/pki/tls/certs", "/etc/pki/ca-trust", "/etc/java-*",
}

var devices = []string{"/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"}

// root is a container's file system while it is being put together.
type root struct {
	dir      string
	mounts   []Mount
	home     string
	readOnly []string
}

// build makes the file system at dir, in the calling process's mount namespace.
func (f *Files) build(dir string, j job, workDir string) error {
	r := &root{dir: dir, home: j.Home}
	for _, m := range f.Mounts {
		m.Target = filepath.Join("/", m.Target)
		r.mounts = append(r.mounts, m)
	}
	// A mount must come after the one that it lies in.
	slices.SortStableFunc(r.mounts, func(a, b Mount) int { return len(a.Target) - len(b.Target) })
	if err := cmp.Or(r.mountNew("tmpfs", "/", "mode=755"), r.mountNew("tmpfs", "/dev", "mode=755")); err != nil {
		return err
	}
	// The kernel gives a Pod no /proc of its own where parts of the host's are hidden, as they are in a container.
	if !j.IsPod || r.mountNew("proc", "/proc", "") != nil {
		if err := r.bind(Mount{Source: "/proc", Target: "/proc", Writable: true}); err != nil {
			return err
		}
	}
	hosts := "127.0.0.1 localhost\n" + f.Hosts
	if j.Addresses == nil {
		hosts += "127.0.0.1 " + j.Hostname + "\n"
	}
	err := r.fill(workDir, map[string]string{"etc/hosts": hosts, "etc/resolv.conf": f.Resolver, "etc/hostname": j.Hostname + "\n"})
	if err == nil && f.ReadOnly {
		err = r.protect(dir, 0)
	}
	return err
}

func (r *root) mountNew(kind, target, options string) error {
	target = filepath.Join(r.dir, target)
	err := os.MkdirAll(target, 0o755)
	if err == nil {
		err = unix.Mount(kind, target, kind, unix.MS_NOSUID, options)
	}
	if err != nil {
		return fmt.Errorf("mounting a %s: %w", kind, err)
	}
	return nil
}

func (r *root) fill(workDir string, texts map[string]string) error {
	var errs []error
	for _, dir := range []string{"tmp", "run", "var", "etc", "dev/shm"} {
		errs = append(errs, os.MkdirAll(filepath.Join(r.dir, dir), 0o777))
	}
	for link, target := range map[string]string{
		"var/run": "../run", "dev/fd": "/proc/self/fd", "dev/stdin": "fd/0", "dev/stdout": "fd/1", "dev/stderr": "fd/2",
	} {
		errs = append(errs, os.Symlink(target, filepath.Join(r.dir, link)))
	}
	for path, text := range texts {
		errs = append(errs, os.WriteFile(filepath.Join(r.dir, path), []byte(text), 0o644))
	}
	for _, pattern := range systemPaths {
		paths, _ := filepath.Glob(pattern) // The patterns are well formed.
		for _, path := range paths {
			errs = append(errs, r.share(path))
		}
	}
	for _, path := range devices {
		errs = append(errs, r.bind(Mount{Source: path, Target: path, Writable: true}))
	}
	for _, m := range r.mounts {
		errs = append(errs, r.bind(m))
	}
	errs = append(errs, os.MkdirAll(filepath.Join(r.dir, filepath.Join("/", workDir)), 0o755))
	// This comes last, because a mount point may have to be made inside a read-only mount.
	for _, target := range r.readOnly {
		errs = append(errs, r.protect(target, unix.AT_RECURSIVE))
	}
	return errors.Join(errs...)
}

func (r *root) protect(target string, flags uint) error {
	err := unix.MountSetattr(unix.AT_FDCWD, target, flags, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY})
	if err != nil && !errors.Is(err, unix.ENOSYS) { // Linux has had the call since 5.12.
		return fmt.Errorf("making %s read-only: %w", filepath.Join("/", strings.TrimPrefix(target, r.dir)), err)
	}
	return nil
}

// share shows a path of the host, unless a mount would hide it. A directory that holds a mount point or the
// user's home is shared entry by entry, so that nothing is made on the host and the home is left out.
func (r *root) share(path string) error {
	if path == r.home || slices.ContainsFunc(r.mounts, func(m Mount) bool { return strings.HasPrefix(path+"/", m.Target+"/") }) {
		return nil
	}
	below := func(other string) bool { return strings.HasPrefix(other, path+"/") }
	if !below(r.home) && !slices.ContainsFunc(r.mounts, func(m Mount) bool { return below(m.Target) }) {
		if err := r.bind(Mount{Source: path, Target: path}); !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
			return err
		}
		return nil // It is a dangling link, or not the user's to read.
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		err = errors.Join(err, r.share(filepath.Join(path, entry.Name())))
	}
	return err
}

func (r *root) bind(m Mount) error {
	source, err := os.Stat(m.Source)
	if err != nil {
		return err
	}
	target := filepath.Join(r.dir, m.Target)
	if source.IsDir() {
		err = os.MkdirAll(target, 0o755)
	} else if _, missing := os.Lstat(target); missing != nil {
		err = errors.Join(os.MkdirAll(filepath.Dir(target), 0o755), os.WriteFile(target, nil, 0o644))
	}
	if err == nil {
		err = unix.Mount(m.Source, target, "", unix.MS_BIND|unix.MS_REC, "")
	}
	if err != nil {
		return fmt.Errorf("mounting %s: %w", m.Target, err)
	}
	if !m.Writable {
		r.readOnly = append(r.readOnly, target)
	}
	return nil
}
