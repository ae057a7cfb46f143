package kubelet

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/google/shlex"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"
)

const systemPath = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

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

// environment adds the container's variables to base.
func (k *Kubelet) environment(ctx context.Context, pod *corev1.Pod, base variables) (variables, error) {
	c, v := k.container(pod), maps.Clone(base)
	for _, from := range c.EnvFrom {
		var source source
		if ref := from.ConfigMapRef; ref != nil {
			source = configMap(ref.Name, ref.Optional)
		} else if ref := from.SecretRef; ref != nil {
			source = secret(ref.Name, ref.Optional)
		}
		data, err := k.read(ctx, source, nil)
		if err != nil {
			return nil, fmt.Errorf("%w, and the operator's envFrom needs it. Add it with --install PATH", err)
		}
		for key, value := range data {
			v[from.Prefix+key] = string(value)
		}
	}
	maps.Copy(v, k.Env)
	for _, variable := range c.Env {
		if _, overridden := k.Env[variable.Name]; overridden {
			continue
		}
		if err := k.resolve(ctx, pod, variable, v); err != nil {
			return nil, fmt.Errorf("%w, and the operator's variable %s needs it. Set it with --env %[2]s=VALUE", err, variable.Name)
		}
	}
	return v, nil
}

func (k *Kubelet) resolve(ctx context.Context, pod *corev1.Pod, variable corev1.EnvVar, v variables) (err error) {
	key := func(s source, key string) error {
		data, err := k.read(ctx, s, []corev1.KeyToPath{{Key: key, Path: key}})
		if value, found := data[key]; found {
			v[variable.Name] = string(value)
		}
		return err
	}
	switch from := variable.ValueFrom; {
	case from == nil:
		v[variable.Name] = v.expand(variable.Value)
	case from.FieldRef != nil:
		v[variable.Name] = podField(pod, from.FieldRef.FieldPath)
	case from.ResourceFieldRef != nil:
		v[variable.Name] = resourceField(pod, k.Name, from.ResourceFieldRef)
	case from.ConfigMapKeyRef != nil:
		err = key(configMap(from.ConfigMapKeyRef.Name, from.ConfigMapKeyRef.Optional), from.ConfigMapKeyRef.Key)
	case from.SecretKeyRef != nil:
		err = key(secret(from.SecretKeyRef.Name, from.SecretKeyRef.Optional), from.SecretKeyRef.Key)
	default:
		err = permanentf("this kind of valueFrom is not supported")
	}
	return err
}

// podField is the downward API. The apiserver has checked the path.
func podField(pod *corev1.Pod, path string) string {
	if m := subscript.FindStringSubmatch(path); m != nil {
		return map[string]map[string]string{"labels": pod.Labels, "annotations": pod.Annotations}[m[1]][m[2]]
	}
	if strings.HasPrefix(path, "status.") {
		return "127.0.0.1" // All of these are addresses, and this is the only one that the process can bind.
	}
	return map[string]string{
		"metadata.name": pod.Name, "metadata.namespace": pod.Namespace, "metadata.uid": string(pod.UID),
		"metadata.labels": quotedLines(pod.Labels), "metadata.annotations": quotedLines(pod.Annotations),
		"spec.nodeName": pod.Spec.NodeName, "spec.serviceAccountName": pod.Spec.ServiceAccountName,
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
	for _, c := range pod.Spec.Containers {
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

// arguments is the container's whole command line. Its first word stands for the program.
func (k *Kubelet) arguments(c *corev1.Container, v variables) ([]string, error) {
	command, args := c.Command, c.Args
	switch {
	case len(k.Command) > 0:
		command, args = k.Command, nil
	case len(command) == 0:
		if command = k.Entrypoint; len(args) == 0 {
			args = k.Cmd
		}
		// An image without an entrypoint has the program as the first word of its CMD.
		if len(command) == 0 && (len(k.Cmd) == 0 || len(args) > 0 && strings.HasPrefix(args[0], "-")) {
			command = []string{k.Name}
		}
	}
	words := slices.Concat(command, args)
	for i := range words {
		words[i] = v.expand(words[i])
	}
	if len(words) > 2 && slices.Contains([]string{"sh", "bash"}, path.Base(words[0])) && strings.HasSuffix(words[1], "c") {
		script := strings.TrimPrefix(strings.TrimSpace(strings.ReplaceAll(words[2], "\\\n", " ")), "exec ")
		var err error
		if words, err = shlex.Split(script); err != nil || len(words) == 0 || strings.ContainsAny(script, "\n;&|$`<>") {
			return nil, permanentf("the container's command is a shell script. Give the operator's own command line as project.command in reconform.yaml")
		}
	}
	for _, arg := range k.Args {
		words = append(words, v.expand(arg))
	}
	return words, nil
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
