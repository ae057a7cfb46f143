package apply_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

var _ = Describe("a random series of upgrades and foreign edits", func() {
	for seed := range uint64(12) {
		It(fmt.Sprintf("leaves just the declared and the foreign fields, and a second apply changes nothing (seed %d)", seed), func(ctx SpecContext) {
			random := rand.New(rand.NewPCG(seed, 0))
			namespace := newNamespace(ctx)
			foreign := facts{}
			for round := range 6 {
				declared := bareDeployment(namespace)
				addRandom(random, declared, "ours", 1000)
				content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(declared)
				Expect(err).NotTo(HaveOccurred())
				manifest := &unstructured.Unstructured{Object: content}

				first := mustApply(ctx, manifest)
				Expect(mustApply(ctx, manifest)).To(Equal(first), "round %d", round)

				live := &appsv1.Deployment{}
				Expect(cluster.Get(ctx, client.ObjectKeyFromObject(manifest), live)).To(Succeed())
				want := factsOf(declared)
				maps.Copy(want, foreign)
				Expect(factsOf(live)).To(BeComparableTo(want), "round %d", round)

				addRandom(random, live, fmt.Sprintf("theirs%d", round), int32(2000+10*round))
				Expect(thirdParty.Update(ctx, live)).To(Succeed())
				for name, value := range factsOf(live) {
					if _, known := want[name]; !known {
						foreign[name] = value
					}
				}
			}
		})
	}
})

func bareDeployment(namespace string) *appsv1.Deployment {
	labels := map[string]string{"app": "web"}
	return &appsv1.Deployment{
		TypeMeta:   metav1.TypeMeta{APIVersion: "apps/v1", Kind: "Deployment"},
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "web"},
		Spec: appsv1.DeploymentSpec{
			Selector: &metav1.LabelSelector{MatchLabels: labels},
			Template: corev1.PodTemplateSpec{
				ObjectMeta: metav1.ObjectMeta{Labels: labels},
				Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: "app"}}},
			},
		},
	}
}

// addRandom adds up to three entries, in any order, to each of several maps and
// lists. Often it adds none, so that a manifest drops the whole map or list.
func addRandom(random *rand.Rand, d *appsv1.Deployment, prefix string, firstPort int32) {
	some := func(add func(n int, name, value string)) {
		for _, n := range random.Perm(3)[:random.IntN(4)] {
			add(n, fmt.Sprintf("%s-%d", prefix, n), fmt.Sprintf("v%d", random.IntN(2)))
		}
	}
	pod := &d.Spec.Template.Spec
	app := &pod.Containers[slices.IndexFunc(pod.Containers, func(c corev1.Container) bool { return c.Name == "app" })]

	some(func(_ int, name, value string) { metav1.SetMetaDataLabel(&d.ObjectMeta, name, value) })
	some(func(_ int, name, value string) {
		metav1.SetMetaDataAnnotation(&d.Spec.Template.ObjectMeta, name, value)
	})
	some(func(_ int, name, _ string) { d.Finalizers = append(d.Finalizers, "example.test/"+name) })
	some(func(_ int, name, value string) { app.Env = append(app.Env, corev1.EnvVar{Name: name, Value: value}) })
	some(func(n int, _, _ string) {
		protocol := []corev1.Protocol{corev1.ProtocolTCP, corev1.ProtocolUDP}[n%2]
		app.Ports = append(app.Ports, corev1.ContainerPort{ContainerPort: firstPort + int32(n/2), Protocol: protocol})
	})
	some(func(_ int, name, value string) {
		source := corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}
		if value == "v1" {
			source = corev1.VolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: "/srv"}}
		}
		pod.Volumes = append(pod.Volumes, corev1.Volume{Name: name, VolumeSource: source})
	})
	some(func(_ int, name, value string) {
		pod.InitContainers = append(pod.InitContainers, corev1.Container{Name: "init-" + name, Image: value})
	})
	some(func(_ int, name, value string) {
		pod.Containers = append(pod.Containers, corev1.Container{Name: name, Image: value})
	})
}

// facts lists all that addRandom can touch, regardless of order and defaults.
type facts map[string]string

func factsOf(d *appsv1.Deployment) facts {
	f := facts{}
	for key, value := range d.Labels {
		f["label "+key] = value
	}
	for key, value := range d.Spec.Template.Annotations {
		f["annotation "+key] = value
	}
	for _, finalizer := range d.Finalizers {
		f["finalizer "+finalizer] += "set"
	}
	pod := d.Spec.Template.Spec
	for _, volume := range pod.Volumes {
		f["volume "+volume.Name] += fmt.Sprint(volume.EmptyDir != nil, volume.HostPath != nil)
	}
	for _, c := range slices.Concat(pod.InitContainers, pod.Containers) {
		f["container "+c.Name] += c.Image
		for _, env := range c.Env {
			f["env "+c.Name+" "+env.Name] += env.Value
		}
		for _, port := range c.Ports {
			f[fmt.Sprintf("port %s %d/%s", c.Name, port.ContainerPort, port.Protocol)] += "open"
		}
	}
	return f
}
