package project

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/reconform/reconform/harness/internal/base/git"
)

// Base is the project as it was before a change.
type Base struct {
	// Project can be started only after Build.
	*Project
	// Name is what the user has called it.
	Name string

	options Options
	// lock is held on a checkout.
	lock *flock.Flock
}

// OpenBase inspects the base that a folder or a git ref names. It gets the flags that head was loaded with, but not its program:
// bin is the base's, and by default that is built. The caller closes the result.
func OpenBase(ctx context.Context, name, bin string, head *Project, flags Options) (_ *Base, err error) {
	b := &Base{Name: name}
	defer func() {
		if err != nil {
			b.Close()
			err = fmt.Errorf("--base %s: %w", name, err)
		}
	}()
	dir, err := b.find(ctx, head.Dir)
	if err != nil {
		return nil, err
	}
	b.options = flags.movedTo(dir)
	b.options.Bin, b.options.Cover, b.options.UpgradeFrom = bin, false, ""
	if _, err := os.Stat(filepath.Join(dir, FileName)); err != nil && flags.File == "" {
		b.options.File = head.FilePath // It may be new, or not be under version control.
	}
	if b.options.File == head.FilePath && head.FilePath != "" {
		b.options.fileFor = head.Dir
	}
	if b.Project, err = Inspect(ctx, b.options); errors.Is(err, errNoProgram) {
		return nil, fmt.Errorf("%w; name the base's program with --base-bin", err)
	} else if err != nil {
		return nil, err
	}
	if b.Container.Program != "" && b.Container.Program == head.Container.Program && bin == "" {
		return nil, fmt.Errorf("both would run %s; name the base's program with --base-bin", head.Container.Program)
	}
	// What must hold is the change's to say.
	b.File.rules, b.File.KnownFindings, b.Older = head.File.rules, nil, head.Older
	return b, nil
}

// Build makes the base ready to be started.
func (b *Base) Build(ctx context.Context) error {
	if err := b.prepare(ctx, b.options); err != nil {
		return fmt.Errorf("--base %s: %w", b.Name, err)
	}
	return nil
}

// Close removes a checkout.
func (b *Base) Close() {
	if b.lock != nil {
		// The next run removes what is left.
		_ = errors.Join(os.RemoveAll(checkoutOf(b.lock)), b.lock.Close())
		b.lock = nil // The place may be another run's from now on.
	}
}

// find returns the base's folder, which for a ref it checks out.
func (b *Base) find(ctx context.Context, headDir string) (string, error) {
	repository, gitErr := git.Around(ctx, headDir)
	var commit string
	if gitErr == nil {
		commit, gitErr = repository.Commit(ctx, b.Name)
	}
	info, err := os.Stat(b.Name)
	switch isDir := err == nil && info.IsDir(); {
	case isDir && gitErr == nil:
		return "", fmt.Errorf("it is both a folder and a git ref; write ./%s for the folder, or %.12s for the commit", b.Name, commit)
	case isDir:
		return b.Name, nil
	case gitErr != nil:
		const advice = "a shallow clone has to fetch it first"
		return "", fmt.Errorf("it is neither a folder nor a commit of the project's repository (%w); %s", gitErr, advice)
	}
	if b.lock, err = lockCheckout(repository.Top); err != nil {
		return "", err
	}
	if err := os.RemoveAll(checkoutOf(b.lock)); err != nil {
		return "", err
	}
	// The folder's name is the project's default name, by which its main package is found.
	top := filepath.Join(checkoutOf(b.lock), filepath.Base(repository.Top))
	if err := repository.Export(ctx, commit, top); err != nil {
		return "", err
	}
	dir := filepath.Join(top, repository.Prefix)
	if _, err := os.Stat(dir); err != nil {
		return "", fmt.Errorf("that commit has no folder %s", cmp.Or(repository.Prefix, "./"))
	}
	return dir, nil
}

// lockCheckout takes the first free place for a repository's checkouts. Go's build cache goes by the path, so that stays the same.
func lockCheckout(top string) (*flock.Flock, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	dir := filepath.Join(cache, "reconform", "bases")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	for n := 0; ; n++ {
		lock := flock.New(filepath.Join(dir, fmt.Sprintf("%.6x-%d.lock", sha256.Sum256([]byte(top)), n)))
		if isLocked, err := lock.TryLock(); err != nil {
			return nil, err
		} else if isLocked {
			return lock, nil
		}
	}
}

func checkoutOf(lock *flock.Flock) string { return strings.TrimSuffix(lock.Path(), ".lock") }

// movedTo returns the options for another copy of the project. A path within the project leads into that copy, if it is there too.
func (o Options) movedTo(dir string) Options {
	for _, paths := range []*[]string{&o.Install, &o.CRDDirs, &o.Values, &o.Samples} {
		*paths = slices.Clone(*paths)
		for i, path := range *paths {
			(*paths)[i] = inOther(o.Dir, dir, path)
		}
	}
	if o.File != "" {
		o.File = inOther(o.Dir, dir, o.File)
	}
	o.Dir = dir
	return o
}

func inOther(own, other, path string) string {
	within := relativeTo(own, path)
	if _, err := os.Stat(filepath.Join(other, within)); err != nil || !filepath.IsLocal(within) {
		return path
	}
	return filepath.Join(other, within)
}

// moveTo makes the paths of another copy's subject file lead into dir. Its code never stays the other copy's.
func (f *File) moveTo(dir, from string) {
	s := &f.Project
	for _, paths := range [][]string{s.Install, s.CRDDirs, s.Values, s.Samples} {
		for i, path := range paths {
			paths[i] = inOther(from, dir, path)
		}
	}
	for target, path := range s.Files {
		s.Files[target] = inOther(from, dir, path)
	}
	for _, code := range []*string{&s.Main, &s.Bin} {
		if within := relativeTo(from, *code); *code != "" && filepath.IsLocal(within) {
			*code = filepath.Join(dir, within)
		}
	}
}
