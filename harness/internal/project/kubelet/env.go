package kubelet

import (
	"cmp"
	"context"
	"maps"
	"math"
	"net/netip"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"
)

var (
	variableReference = regexp.MustCompile(`\$\$|\$\([^)]*\)`)
	subscript         = regexp.MustCompile(`^metadata\.(labels|annotations)\['(.*)'\]$`)
)

// variables is a container's environment.
type variables map[string]string

// expand replaces $(NAME) as the kubelet does: an unknown name stays, and $$ is one dollar sign.
func (v variables) expand(text string) string {
	return variableReference.ReplaceAllStringFunc(text, func(reference string) string {
		if reference == "$$" {
			return "$"
		}
		if value, known := v[reference[2:len(reference)-1]]; known {
			return value
		}
		return reference
	})
}

func (v variables) entries() (entries []string) {
	for _, name := range slices.Sorted(maps.Keys(v)) {
		entries = append(entries, name+"="+v[name])
	}
	return entries
}

// with returns v, overridden by more.
func (v variables) with(more variables) variables {
	all := maps.Clone(v)
	maps.Copy(all, more)
	return all
}

// apiVariables are those of the Service kubernetes.
func apiVariables(at netip.AddrPort) variables {
	host, port, url := at.Addr().String(), strconv.Itoa(int(at.Port())), "tcp://"+at.String()
	return variables{
		"KUBERNETES_SERVICE_HOST": host, "KUBERNETES_SERVICE_PORT": port, "KUBERNETES_SERVICE_PORT_HTTPS": port,
		"KUBERNETES_PORT": url, "KUBERNETES_PORT_443_TCP": url, "KUBERNETES_PORT_443_TCP_PROTO": "tcp",
		"KUBERNETES_PORT_443_TCP_ADDR": host, "KUBERNETES_PORT_443_TCP_PORT": port,
	}
}

// runtimeVariables are those that a container has from its runtime. Like the image's, $(NAME) does not see them.
func runtimeVariables(pod *corev1.Pod, path []string) variables {
	return variables{"PATH": strings.Join(path, ":"), "HOME": "/home/nonroot", "HOSTNAME": hostname(pod)}
}

// environment returns the variables that the kubelet gives a container. The overrides replace its own.
func (d podData) environment(ctx context.Context, c *corev1.Container, overrides variables) (variables, error) {
	v := variables{}
	if d.apiAddress.IsValid() {
		v = apiVariables(d.apiAddress)
	}
	for _, from := range c.EnvFrom {
		var source source
		if ref := from.ConfigMapRef; ref != nil {
			source = configMap(ref.Name, ref.Optional)
		} else if ref := from.SecretRef; ref != nil {
			source = secret(ref.Name, ref.Optional)
		}
		data, err := d.read(ctx, source, nil)
		if err != nil {
			return nil, d.lacks(err, "envFrom", "Add it with --install PATH")
		}
		for key, value := range data {
			v[from.Prefix+key] = string(value)
		}
	}
	maps.Copy(v, overrides)
	for _, variable := range c.Env {
		if _, overridden := overrides[variable.Name]; overridden {
			continue
		}
		if err := d.resolve(ctx, c, variable, v); err != nil {
			return nil, d.lacks(err, "variable "+variable.Name, "Set it with --env "+variable.Name+"=VALUE")
		}
	}
	return v, nil
}

func (d podData) resolve(ctx context.Context, c *corev1.Container, variable corev1.EnvVar, v variables) (err error) {
	key := func(s source, key string) error {
		data, err := d.read(ctx, s, []corev1.KeyToPath{{Key: key, Path: key}})
		if value, found := data[key]; found {
			v[variable.Name] = string(value)
		}
		return err
	}
	switch from := variable.ValueFrom; {
	case from == nil:
		v[variable.Name] = v.expand(variable.Value)
	case from.FieldRef != nil:
		v[variable.Name] = d.field(from.FieldRef.FieldPath)
	case from.ResourceFieldRef != nil:
		v[variable.Name] = resourceField(d.pod, c.Name, from.ResourceFieldRef)
	case from.ConfigMapKeyRef != nil:
		err = key(configMap(from.ConfigMapKeyRef.Name, from.ConfigMapKeyRef.Optional), from.ConfigMapKeyRef.Key)
	case from.SecretKeyRef != nil:
		err = key(secret(from.SecretKeyRef.Name, from.SecretKeyRef.Optional), from.SecretKeyRef.Key)
	default:
		err = permanentf("this kind of valueFrom is not supported")
	}
	return err
}

// field is the downward API. The apiserver has checked the path.
func (d podData) field(path string) string {
	pod := d.pod
	if m := subscript.FindStringSubmatch(path); m != nil {
		return map[string]map[string]string{"labels": pod.Labels, "annotations": pod.Annotations}[m[1]][m[2]]
	}
	if strings.HasPrefix(path, "status.") && !d.isLinked {
		return "127.0.0.1" // All of these are addresses, and this is the only one that the process can bind.
	}
	return map[string]string{
		"metadata.name": pod.Name, "metadata.namespace": pod.Namespace, "metadata.uid": string(pod.UID),
		"metadata.labels": quotedLines(pod.Labels), "metadata.annotations": quotedLines(pod.Annotations),
		"spec.nodeName": pod.Spec.NodeName, "spec.serviceAccountName": pod.Spec.ServiceAccountName,
		"status.podIP": pod.Status.PodIP, "status.podIPs": pod.Status.PodIP, "status.hostIP": pod.Status.HostIP, "status.hostIPs": pod.Status.HostIP,
	}[path]
}

func quotedLines(m map[string]string) string {
	var lines []string
	for _, key := range slices.Sorted(maps.Keys(m)) {
		lines = append(lines, key+"="+strconv.Quote(m[key]))
	}
	return strings.Join(lines, "\n")
}

// resourceField gives a request or a limit, rounded up. A missing limit is that of a modest node.
func resourceField(pod *corev1.Pod, container string, ref *corev1.ResourceFieldSelector) string {
	bound, name, _ := strings.Cut(ref.Resource, ".")
	var resources corev1.ResourceRequirements
	for _, c := range containersOf(pod) {
		if c.Name == cmp.Or(ref.ContainerName, container) {
			resources = c.Resources
		}
	}
	amount := resources.Requests[corev1.ResourceName(name)]
	if bound == "limits" {
		if amount = resources.Limits[corev1.ResourceName(name)]; amount.IsZero() && name == "cpu" {
			amount = *resource.NewQuantity(int64(runtime.NumCPU()), resource.DecimalSI)
		} else if amount.IsZero() {
			amount = resource.MustParse("8Gi")
		}
	}
	divisor := cmp.Or(ref.Divisor.MilliValue(), 1000)
	return strconv.FormatInt(int64(math.Ceil(float64(amount.MilliValue())/float64(divisor))), 10)
}

// source is a ConfigMap or a Secret.
type source struct {
	kind, name string
	optional   bool
}

func configMap(name string, optional *bool) source {
	return source{"ConfigMap", name, ptr.Deref(optional, false)}
}

func secret(name string, optional *bool) source {
	return source{"Secret", name, ptr.Deref(optional, false)}
}
