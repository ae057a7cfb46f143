package controller

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	cachev1 "github.com/reconform/reconform/examples/cache-operator/api/v1"
)

const (
	serverPort    = 6379
	exporterImage = "oliver006/redis_exporter:v1.62.0"
	rolePrefix    = "cache-viewer"
)

func labelsOf(cache *cachev1.Cache) map[string]string {
	return map[string]string{"app.kubernetes.io/name": "cache", "app.kubernetes.io/instance": cache.Name}
}

func configOf(cache *cachev1.Cache) string {
	return fmt.Sprintf("port %d\nmaxmemory-policy %s\n", serverPort, cache.Spec.EvictionPolicy)
}

func exportsMetrics(cache *cachev1.Cache) bool {
	return cache.Spec.Metrics != nil && cache.Spec.Metrics.Enabled
}

func shapeConfigMap(cache *cachev1.Cache, config *corev1.ConfigMap) {
	config.Data = map[string]string{"server.conf": configOf(cache)}
}

// shapeDeployment replaces the whole template, so that nothing of an earlier spec stays.
func shapeDeployment(cache *cachev1.Cache, password []byte, deployment *appsv1.Deployment) {
	server := corev1.Container{
		Name: "server", Image: cache.Spec.Image, Args: append([]string{"/etc/cache/server.conf"}, cache.Spec.ExtraArgs...),
		VolumeMounts: []corev1.VolumeMount{{Name: "config", MountPath: "/etc/cache"}},
	}
	if r := cache.Spec.Resources; r != nil {
		server.Resources = corev1.ResourceRequirements{Requests: r.Requests.DeepCopy(), Limits: r.Limits.DeepCopy()}
	}
	if ref := cache.Spec.PasswordSecret; ref != nil {
		server.Args = append(server.Args, "--requirepass", "$(REDIS_PASSWORD)")
		server.Env = []corev1.EnvVar{{Name: "REDIS_PASSWORD", ValueFrom: &corev1.EnvVarSource{
			SecretKeyRef: &corev1.SecretKeySelector{LocalObjectReference: corev1.LocalObjectReference{Name: ref.Name}, Key: ref.Key},
		}}}
	}
	containers := []corev1.Container{server}
	if exportsMetrics(cache) {
		containers = append(containers, corev1.Container{
			Name: "exporter", Image: exporterImage, Env: server.Env, Args: []string{fmt.Sprintf("--web.listen-address=:%d", cache.Spec.Metrics.Port)},
		})
	}
	// A server reads these only when it starts, so a change to them has to change the template.
	checksum := sha256.Sum256(append([]byte(configOf(cache)), password...))
	deployment.Spec.Replicas = new(*cache.Spec.Replicas)
	deployment.Spec.Selector = &metav1.LabelSelector{MatchLabels: labelsOf(cache)}
	deployment.Spec.Template = corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: labelsOf(cache), Annotations: map[string]string{"example.com/checksum": fmt.Sprintf("%.4x", checksum)}},
		Spec: corev1.PodSpec{Containers: containers, Volumes: []corev1.Volume{{Name: "config", VolumeSource: corev1.VolumeSource{
			ConfigMap: &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: cache.Name}},
		}}}},
	}
}

// shapeService leaves the node ports out. The apiserver keeps those that it has allocated.
func shapeService(cache *cachev1.Cache, service *corev1.Service) {
	port := func(name string, number int32) corev1.ServicePort {
		return corev1.ServicePort{Name: name, Protocol: corev1.ProtocolTCP, Port: number, TargetPort: intstr.FromInt32(number)}
	}
	service.Annotations = withOwn(service.Annotations, cache.Spec.Service.Annotations)
	service.Spec.Type, service.Spec.Selector = cache.Spec.Service.Type, labelsOf(cache)
	service.Spec.Ports = []corev1.ServicePort{port("cache", serverPort)}
	if exportsMetrics(cache) {
		service.Spec.Ports = append(service.Spec.Ports, port("metrics", cache.Spec.Metrics.Port))
	}
}

// ownKeys lists the annotations that the operator has set, so that it can remove those and leave other controllers' alone.
const ownKeys = "example.com/own-annotations"

func withOwn(present, own map[string]string) map[string]string {
	all := labels.Merge(present, nil)
	for key := range strings.SplitSeq(present[ownKeys]+","+ownKeys, ",") {
		delete(all, key)
	}
	if len(own) > 0 {
		maps.Copy(all, own)
		all[ownKeys] = strings.Join(slices.Sorted(maps.Keys(own)), ",")
	}
	return all
}

// roleName has the namespace in it, since Caches in two namespaces may share a name.
func roleName(cache *cachev1.Cache) string {
	return rolePrefix + ":" + cache.Namespace + ":" + cache.Name
}

// shapeRole makes a role that an administrator can bind to let someone read this one Cache.
func shapeRole(cache *cachev1.Cache, role *rbacv1.ClusterRole) {
	role.Rules = []rbacv1.PolicyRule{{
		APIGroups: []string{cachev1.GroupVersion.Group}, Resources: []string{"caches"}, ResourceNames: []string{cache.Name}, Verbs: []string{"get"},
	}}
}
