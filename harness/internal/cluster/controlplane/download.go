package controlplane

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/yaml"
)

const (
	indexTimeout  = time.Minute
	maxIndexBytes = 16 << 20
)

// Download puts the newest envtest release that want admits into the cache, unless it
// is there already, and returns its directory. An empty index means the official list of releases.
func Download(ctx context.Context, index string, want Version, progress io.Writer) (string, error) {
	index = cmp.Or(index, envtest.DefaultBinaryAssetsIndexURL)
	v, err := resolve(ctx, index, want, progress)
	if err != nil {
		return "", err
	}
	taken, err := cached(ctx, v, progress, download(index, v))
	if err != nil {
		return "", err
	}
	fmt.Fprintln(progress, "Control plane:", taken)
	return taken.dir, nil
}

// resolve picks the release. One that is cached needs no index if it is named exactly, and will do if the index is out of reach.
func resolve(ctx context.Context, index string, want Version, progress io.Writer) (Version, error) {
	have := slices.DeleteFunc(inCache(), func(i installed) bool { return !want.admits(i.version) })
	if len(have) > 0 && want.isRelease() {
		return want, nil
	}
	releases, err := readIndex(ctx, index)
	if err != nil && len(have) > 0 && ctx.Err() == nil {
		fmt.Fprintf(progress, "The list of releases could not be read, so the cache will have to do: %v\n", err)
		return have[0].version, nil
	} else if err != nil {
		return want, fmt.Errorf("reading the list of releases: %w", err)
	}
	if i := slices.IndexFunc(releases, want.admits); i >= 0 {
		return releases[i], nil
	}
	if len(have) > 0 {
		return have[0].version, nil
	}
	choices := make([]string, len(releases))
	for i, v := range releases {
		choices[i] = v.String()
	}
	return want, fmt.Errorf("there is no envtest release of Kubernetes %s for %s; there are %s", want, platform[1:], strings.Join(choices, ", "))
}

// readIndex returns the stable releases for this platform, newest first. There is at least one.
func readIndex(ctx context.Context, url string) (releases []Version, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	response, err := (&http.Client{Timeout: indexTimeout}).Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %s", request.URL.Redacted(), response.Status)
	}
	text, err := io.ReadAll(io.LimitReader(response.Body, maxIndexBytes))
	if err != nil {
		return nil, err
	}
	var index struct {
		Releases map[string]map[string]any `json:"releases"`
	}
	if err := yaml.Unmarshal(text, &index); err != nil {
		return nil, fmt.Errorf("%s is no such list: %w", request.URL.Redacted(), err)
	}
	for name, archives := range index.Releases {
		if v, ok := parseRelease(name); ok && archives["envtest-"+name+platform+".tar.gz"] != nil {
			releases = append(releases, v)
		}
	}
	if releases == nil {
		return nil, fmt.Errorf("%s has none for %s", request.URL.Redacted(), platform[1:])
	}
	slices.SortFunc(releases, func(a, b Version) int { return b.compare(a) })
	return releases, nil
}

func download(index string, v Version) filler {
	return func(ctx context.Context, dir, scratch string, progress io.Writer) error {
		fmt.Fprintf(progress, "Downloading the envtest release of Kubernetes %s.\n", v)
		// envtest downloads and checks a release only as part of starting it,
		// which also shows that the programs run here.
		env := envtest.Environment{
			DownloadBinaryAssets:         true,
			DownloadBinaryAssetsVersion:  v.String(),
			DownloadBinaryAssetsIndexURL: index,
			BinaryAssetsDirectory:        filepath.Join(scratch, "download"),
			UseExistingCluster:           new(false),
			ControlPlaneStartTimeout:     startTimeout,
		}
		configureAPIServer(env.ControlPlane.GetAPIServer())
		if _, err := env.Start(); err != nil {
			return fmt.Errorf("downloading the control plane: %w", err)
		}
		if err := env.Stop(); err != nil {
			return err
		}
		for _, program := range []string{env.ControlPlane.APIServer.Path, env.ControlPlane.Etcd.Path, env.ControlPlane.KubectlPath} {
			if err := os.Rename(program, filepath.Join(dir, filepath.Base(program))); err != nil {
				return err
			}
		}
		return ctx.Err()
	}
}
