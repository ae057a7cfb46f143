package kubelet

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/utils/ptr"

	"github.com/reconform/reconform/harness/internal/base/apiclient"
)

const accountDir = "/var/run/secrets/kubernetes.io/serviceaccount"

// files is the content of a volume, by path.
type files map[string][]byte

// isAccount is true of the mount of a container's token, which each start provides.
func isAccount(m corev1.VolumeMount) bool { return filepath.Clean(m.MountPath) == accountDir }

// projections describes a volume that shows objects. It is nil for any other.
func projections(volume corev1.Volume) []corev1.VolumeProjection {
	switch {
	case volume.Projected != nil:
		return volume.Projected.Sources
	case volume.DownwardAPI != nil:
		return []corev1.VolumeProjection{{DownwardAPI: &corev1.DownwardAPIProjection{Items: volume.DownwardAPI.Items}}}
	case volume.ConfigMap != nil:
		v := volume.ConfigMap
		return []corev1.VolumeProjection{{ConfigMap: &corev1.ConfigMapProjection{LocalObjectReference: v.LocalObjectReference, Items: v.Items, Optional: v.Optional}}}
	case volume.Secret != nil:
		v := volume.Secret
		return []corev1.VolumeProjection{{Secret: &corev1.SecretProjection{LocalObjectReference: corev1.LocalObjectReference{Name: v.SecretName}, Items: v.Items, Optional: v.Optional}}}
	}
	return nil
}

// modeOf is the mode of a volume's files. Programs mind whether they may run one, and whether others may read it.
func modeOf(volume corev1.Volume) fs.FileMode {
	var mode *int32
	switch {
	case volume.Projected != nil:
		mode = volume.Projected.DefaultMode
	case volume.ConfigMap != nil:
		mode = volume.ConfigMap.DefaultMode
	case volume.Secret != nil:
		mode = volume.Secret.DefaultMode
	}
	all := ptr.Deref(mode, plainMode)
	for _, p := range projections(volume) {
		for _, item := range slices.Concat(ptr.Deref(p.ConfigMap, corev1.ConfigMapProjection{}).Items, ptr.Deref(p.Secret, corev1.SecretProjection{}).Items) {
			all |= ptr.Deref(item.Mode, 0) & 0o111
		}
	}
	return fs.FileMode(all) | 0o400
}

const plainMode = 0o644

// writeVolumes brings the volumes of some containers up to date. One whose source has gone keeps its files.
func (d podData) writeVolumes(ctx context.Context, containers ...*corev1.Container) (changed bool, _ error) {
	var errs []error
	for _, volume := range d.pod.Spec.Volumes {
		i := slices.IndexFunc(containers, func(c *corev1.Container) bool {
			return slices.ContainsFunc(c.VolumeMounts, func(m corev1.VolumeMount) bool { return m.Name == volume.Name && !isAccount(m) })
		})
		if i < 0 || projections(volume) == nil {
			continue
		}
		content, err := d.project(ctx, containers[i], projections(volume))
		if err != nil {
			errs = append(errs, d.lacks(err, "volume "+volume.Name, "Add it with --install PATH"))
			continue
		}
		isNew, err := content.publish(filepath.Join(d.dir, volume.Name), modeOf(volume))
		changed, errs = changed || isNew, append(errs, err)
	}
	return changed, errors.Join(errs...)
}

func (d podData) project(ctx context.Context, c *corev1.Container, sources []corev1.VolumeProjection) (files, error) {
	all := files{}
	for _, s := range sources {
		var more files
		var err error
		switch {
		case s.ConfigMap != nil && s.ConfigMap.Name == "kube-root-ca.crt":
			// The process talks to the tap, which has an authority of its own.
			more, err = pick(files{"ca.crt": d.api.CAData}, configMap(s.ConfigMap.Name, nil), s.ConfigMap.Items)
		case s.ConfigMap != nil:
			more, err = d.read(ctx, configMap(s.ConfigMap.Name, s.ConfigMap.Optional), s.ConfigMap.Items)
		case s.Secret != nil:
			more, err = d.read(ctx, secret(s.Secret.Name, s.Secret.Optional), s.Secret.Items)
		case s.ServiceAccountToken != nil:
			all[s.ServiceAccountToken.Path] = []byte(d.api.BearerToken)
		case s.DownwardAPI != nil:
			for _, item := range s.DownwardAPI.Items {
				if item.FieldRef != nil {
					all[item.Path] = []byte(d.field(item.FieldRef.FieldPath))
				} else {
					all[item.Path] = []byte(resourceField(d.pod, c.Name, item.ResourceFieldRef))
				}
			}
		}
		if err != nil {
			return nil, err
		}
		maps.Copy(all, more)
	}
	return all, nil
}

// read returns the given items of a ConfigMap or Secret or, with no items, all of it.
func (d podData) read(ctx context.Context, s source, items []corev1.KeyToPath) (files, error) {
	data := files{}
	var err error
	if s.kind == "Secret" {
		var object *corev1.Secret
		if object, err = apiclient.Get[corev1.Secret](ctx, d.core("secrets"), s.name); err == nil {
			data = object.Data
		}
	} else {
		var object *corev1.ConfigMap
		if object, err = apiclient.Get[corev1.ConfigMap](ctx, d.core("configmaps"), s.name); err == nil {
			maps.Copy(data, object.BinaryData)
			for key, value := range object.Data {
				data[key] = []byte(value)
			}
		}
	}
	switch {
	case apierrors.IsNotFound(err) && !s.optional:
		return nil, fmt.Errorf("%s %s/%s does not exist", s.kind, d.pod.Namespace, s.name)
	case err != nil && !apierrors.IsNotFound(err):
		return nil, err
	}
	return pick(data, s, items)
}

func pick(data files, s source, items []corev1.KeyToPath) (files, error) {
	if len(items) == 0 {
		return data, nil
	}
	picked := files{}
	for _, item := range items {
		if value, found := data[item.Key]; found {
			picked[item.Path] = value
		} else if !s.optional {
			return nil, fmt.Errorf("%s %s has no key %s", s.kind, s.name, item.Key)
		}
	}
	return picked, nil
}

// write stores the files under dir.
func (f files) write(dir string, mode fs.FileMode) error {
	err := os.MkdirAll(dir, 0o755)
	for name, data := range f {
		path := filepath.Join(dir, name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, data, mode))
	}
	return err
}

// readFiles is the reverse of write.
func readFiles(dir string) (files, error) {
	found, tree := files{}, os.DirFS(dir)
	return found, fs.WalkDir(tree, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			found[path], err = fs.ReadFile(tree, path)
		}
		return err
	})
}

// publish makes dir show the files in the kubelet's layout, on which programs that watch a volume rely:
// each name is a link into "..data", and that is a link to a folder, which is replaced in one step.
func (f files) publish(dir string, mode fs.FileMode) (changed bool, _ error) {
	const current, next = "..data", "..data_tmp"
	old, err := readFiles(filepath.Join(dir, current))
	if err == nil && maps.EqualFunc(old, f, bytes.Equal) {
		return false, nil
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return false, err
	}
	previous, _ := os.Readlink(filepath.Join(dir, current)) // There is none the first time.
	revision, err := os.MkdirTemp(dir, "..revision")
	if err != nil {
		return false, err
	}
	if err := errors.Join(f.write(revision, mode), os.Symlink(filepath.Base(revision), filepath.Join(dir, next))); err != nil {
		return false, err
	}
	errs := []error{os.Rename(filepath.Join(dir, next), filepath.Join(dir, current))}
	names, gone := f.topNames(), old.topNames()
	for name := range names {
		if !gone[name] {
			errs = append(errs, os.Symlink(filepath.Join(current, name), filepath.Join(dir, name)))
		}
		delete(gone, name)
	}
	for name := range gone {
		errs = append(errs, os.Remove(filepath.Join(dir, name)))
	}
	if previous != "" {
		errs = append(errs, os.RemoveAll(filepath.Join(dir, previous)))
	}
	return true, errors.Join(errs...)
}

func (f files) topNames() map[string]bool {
	names := map[string]bool{}
	for path := range f {
		name, _, _ := strings.Cut(filepath.Clean(path), "/")
		names[name] = true
	}
	return names
}
