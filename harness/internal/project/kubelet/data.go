package kubelet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/utils/ptr"

	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/harness/internal/base/netns"
	"github.com/reconform/reconform/harness/internal/cluster/podnet"
)

// podData is what the containers of a Pod get their variables and files from.
type podData struct {
	client *apiclient.Client
	pod    *corev1.Pod
	// dir holds the Pod's volumes. claims, if set, holds the data of claims, which otherwise start empty.
	dir, claims string
	// api has the Pod's token, and apiAddress is where an isolated process uses it.
	api        *rest.Config
	apiAddress netip.AddrPort
	// isLinked says that the Pod is on the Pods' network, at its own address.
	isLinked   bool
	isOperator bool
}

func (d podData) core(resource string) dynamic.ResourceInterface {
	return d.client.Resource(corev1.SchemeGroupVersion.WithResource(resource)).Namespace(d.pod.Namespace)
}

// lacks explains a missing object. Only what the operator lacks is the user's to supply.
func (d podData) lacks(cause error, need, advice string) error {
	if d.isOperator {
		return fmt.Errorf("%w, and the operator's %s needs it. %s", cause, need, advice)
	}
	return fmt.Errorf("%w, and the %s needs it", cause, need)
}

// containersOf lists a Pod's init containers, and then the others.
func containersOf(pod *corev1.Pod) (all []*corev1.Container) {
	for _, list := range [][]corev1.Container{pod.Spec.InitContainers, pod.Spec.Containers} {
		for i := range list {
			all = append(all, &list[i])
		}
	}
	return all
}

// addressOf is not valid for a Pod that has none yet.
func addressOf(pod *corev1.Pod) netip.Addr {
	address, _ := netip.ParseAddr(pod.Status.PodIP)
	return address
}

// hostname is the Pod's name, cut to the length of a DNS label.
func hostname(pod *corev1.Pod) string {
	name := cmp.Or(pod.Spec.Hostname, pod.Name)
	return strings.TrimRight(name[:min(len(name), 63)], "-.")
}

// mounts prepares a container's mounts. scratch is a folder of this start's own.
func (d podData) mounts(ctx context.Context, c *corev1.Container, env variables, scratch string) (mounts []netns.Mount, err error) {
	if slices.ContainsFunc(c.VolumeMounts, isAccount) || d.mountsToken(ctx) {
		account := filepath.Join(scratch, "account")
		mounts = []netns.Mount{{Source: account, Target: accountDir}}
		content := files{"token": []byte(d.api.BearerToken), "ca.crt": d.api.CAData, "namespace": []byte(d.pod.Namespace)}
		if err := content.write(account, plainMode); err != nil {
			return nil, err
		}
	}
	for _, m := range slices.DeleteFunc(slices.Clone(c.VolumeMounts), isAccount) {
		volume := d.pod.Spec.Volumes[slices.IndexFunc(d.pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == m.Name })]
		dir, err := d.volumeDir(ctx, volume)
		if err != nil {
			return nil, err
		}
		source, err := subPath(dir, cmp.Or(m.SubPath, env.expand(m.SubPathExpr)))
		if err != nil {
			return nil, err
		}
		mounts = append(mounts, netns.Mount{Source: source, Target: filepath.Join("/", m.MountPath), Writable: !m.ReadOnly && projections(volume) == nil})
	}
	return mounts, nil
}

// subPath returns a path in a volume, which it makes if it is not there. A link that a container has left cannot lead it outside.
func subPath(volume, path string) (string, error) {
	if err := os.MkdirAll(volume, 0o755); err != nil {
		return "", err
	}
	root, err := os.OpenRoot(volume)
	if err != nil {
		return "", err
	}
	defer root.Close()
	path = filepath.Join(".", filepath.Join("/", path))
	if _, err = root.Stat(path); errors.Is(err, fs.ErrNotExist) {
		err = root.MkdirAll(path, 0o755)
	}
	return filepath.Join(volume, path), err
}

// mountsToken is the rule of the ServiceAccount admission plugin, which may be switched off here.
func (d podData) mountsToken(ctx context.Context) bool {
	if own := d.pod.Spec.AutomountServiceAccountToken; own != nil {
		return *own
	}
	account, err := apiclient.Get[corev1.ServiceAccount](ctx, d.core("serviceaccounts"), accountOf(d.pod))
	return err != nil || ptr.Deref(account.AutomountServiceAccountToken, true)
}

func accountOf(pod *corev1.Pod) string { return cmp.Or(pod.Spec.ServiceAccountName, "default") }

// volumeDir is where a volume's files are. One that is no claim and shows no objects starts empty, as do the node's own paths.
func (d podData) volumeDir(ctx context.Context, volume corev1.Volume) (string, error) {
	if volume.PersistentVolumeClaim == nil || d.claims == "" {
		return filepath.Join(d.dir, volume.Name), nil
	}
	claim, err := d.core("persistentvolumeclaims").Get(ctx, volume.PersistentVolumeClaim.ClaimName, metav1.GetOptions{})
	if err != nil {
		return "", err
	}
	return filepath.Join(d.claims, string(claim.GetUID())), nil
}

// files describes an isolated container's file system.
func (d podData) files(c *corev1.Container, mounts []netns.Mount) netns.Files {
	own := d.pod.Namespace + ".svc." + podnet.Domain
	f := netns.Files{
		Mounts: mounts, ReadOnly: c.SecurityContext != nil && ptr.Deref(c.SecurityContext.ReadOnlyRootFilesystem, false),
		Resolver: fmt.Sprintf("search %s svc.%s %[2]s\n", own, podnet.Domain),
	}
	for _, alias := range d.pod.Spec.HostAliases {
		f.Hosts += alias.IP + " " + strings.Join(alias.Hostnames, " ") + "\n"
	}
	if !d.isLinked {
		// Nothing answers there. A name is then seen as it was written before any search domain is tried.
		f.Resolver += "nameserver 127.0.0.1\noptions ndots:0\n"
		return f
	}
	f.Resolver += "nameserver " + podnet.Nameserver.Addr().String() + "\noptions ndots:5\n"
	names := hostname(d.pod)
	if subdomain := d.pod.Spec.Subdomain; subdomain != "" {
		names = names + "." + subdomain + "." + own + " " + names
	}
	f.Hosts += d.pod.Status.PodIP + " " + names + "\n"
	return f
}
