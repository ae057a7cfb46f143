package controlplane

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/yaml"
)

const maxIndexBytes = 16 << 20

// An offer is a release for this platform. One that is cached has no archive.
type offer struct {
	version Version
	archive archive
}

// Download puts the newest envtest release that want admits into the cache, unless it
// is there already, and returns its directory. An empty index means the official list of releases.
func Download(ctx context.Context, index string, want Version, progress io.Writer) (string, error) {
	index = cmp.Or(index, envtest.DefaultBinaryAssetsIndexURL)
	chosen, err := resolve(ctx, index, want, progress)
	if err != nil {
		return "", err
	}
	taken, err := cached(ctx, chosen.version, progress, chosen.download)
	if err != nil {
		return "", err
	}
	fmt.Fprintln(progress, "Control plane:", taken)
	return taken.dir, nil
}

// resolve picks the release. One that is cached needs no index if it is named exactly, and will do if the index is out of reach.
func resolve(ctx context.Context, index string, want Version, progress io.Writer) (offer, error) {
	have := slices.DeleteFunc(inCache(), func(i installed) bool { return !want.admits(i.version) })
	if len(have) > 0 && want.isRelease() {
		return offer{version: want}, nil
	}
	releases, err := readIndex(ctx, index)
	if err != nil && len(have) > 0 && ctx.Err() == nil {
		fmt.Fprintf(progress, "The list of releases could not be read, so the cache will have to do: %v\n", err)
		return offer{version: have[0].version}, nil
	} else if err != nil {
		return offer{}, fmt.Errorf("reading the list of releases: %w", err)
	}
	if i := slices.IndexFunc(releases, func(o offer) bool { return want.admits(o.version) }); i >= 0 {
		return releases[i], nil
	}
	if len(have) > 0 {
		return offer{version: have[0].version}, nil
	}
	choices := make([]string, len(releases))
	for i, o := range releases {
		choices[i] = o.version.String()
	}
	return offer{}, fmt.Errorf("there is no envtest release of Kubernetes %s for %s; there are %s", want, platform[1:], strings.Join(choices, ", "))
}

// readIndex returns the stable releases for this platform, newest first. There is at least one.
func readIndex(ctx context.Context, address string) (releases []offer, err error) {
	link, err := url.Parse(address)
	if err != nil {
		return nil, err
	}
	text, err := fetch(ctx, link, maxIndexBytes, stallLimit)
	if err != nil {
		return nil, err
	}
	var index struct {
		Releases map[string]map[string]*archive `json:"releases"`
	}
	if err := yaml.Unmarshal(text, &index); err != nil {
		return nil, fmt.Errorf("%s is no such list: %w", link.Redacted(), err)
	}
	for name, archives := range index.Releases {
		ours := archives["envtest-"+name+platform+".tar.gz"]
		if v, ok := parseRelease(name); ok && ours != nil {
			releases = append(releases, offer{v, *ours})
		}
	}
	if releases == nil {
		return nil, fmt.Errorf("%s has none for %s", link.Redacted(), platform[1:])
	}
	slices.SortFunc(releases, func(a, b offer) int { return b.version.compare(a.version) })
	return releases, nil
}

func (o offer) download(ctx context.Context, dir, _ string, progress io.Writer) error {
	fmt.Fprintf(progress, "Downloading the envtest release of Kubernetes %s.\n", o.version)
	if err := o.archive.unpack(ctx, dir); err != nil {
		return fmt.Errorf("downloading the control plane: %w", err)
	}
	return nil
}
