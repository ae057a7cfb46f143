package comparison

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/yaml"
)

// patience covers the longest wait of the real controllers, a Job's second retry, on a loaded machine.
const patience = 90 * time.Second

// eventually waits for the objection to end, and returns it if it does not.
func eventually(ctx context.Context, objection func() error) (last error) {
	_ = wait.PollUntilContextTimeout(ctx, 30*time.Millisecond, patience, true, func(context.Context) (bool, error) {
		last = objection()
		return last == nil, nil
	})
	return last
}

// perform carries out a step, and returns once the view shows its write.
func (c *testCluster) perform(ctx context.Context, namespace, step string) error {
	words := append(strings.SplitN(strings.ReplaceAll(step, "$NS", namespace), " ", 4), "")
	verb, kind, name, rest := words[0], words[1], words[2], words[3]
	if pick, found := strings.CutPrefix(name, "#"); found {
		objects, _ := c.view(namespace)
		candidates := c.describe(slices.DeleteFunc(objects, func(o object) bool { return o.GetKind() != kind }))
		i, err := strconv.Atoi(pick)
		if err != nil || len(candidates) == 0 {
			return err
		}
		name = candidates[i%len(candidates)].object.GetName()
	}
	client := c.client(kind, namespace)
	var written object
	var err error
	switch verb {
	case "create", "refuse":
		if written, err = c.compose(kind, namespace, name, rest); err != nil {
			return err
		}
		if verb == "refuse" {
			return eventually(ctx, func() error {
				_, err := client.Create(ctx, written, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
				if apierrors.IsForbidden(err) {
					return nil
				}
				return errors.Join(errors.New("it is not forbidden"), err)
			})
		}
		written, err = client.Create(ctx, written, metav1.CreateOptions{})
	case "patch", "status":
		var patch []byte
		if patch, err = yaml.YAMLToJSON([]byte(rest)); err == nil {
			written, err = client.Patch(ctx, name, types.MergePatchType, patch, metav1.PatchOptions{}, map[string][]string{"status": {"status"}}[verb]...)
		}
	case "delete", "evict", "keep":
		if written, err = client.Get(ctx, name, metav1.GetOptions{}); err != nil {
			return err
		}
		if err = c.remove(ctx, verb, written, metav1.DeletionPropagation(rest)); verb == "keep" {
			if apierrors.IsTooManyRequests(err) {
				return nil
			}
			return errors.Join(errors.New("no budget refused the eviction"), err)
		}
	default:
		err = fmt.Errorf("%q is no step", verb)
	}
	if err != nil {
		return err
	}
	return eventually(ctx, func() error {
		objects, _ := c.view(namespace, "")
		i := slices.IndexFunc(objects, func(o object) bool { return o.GetUID() == written.GetUID() })
		if i < 0 { // either it has gone already, or it has yet to be seen
			if now, err := client.Get(ctx, name, metav1.GetOptions{}); apierrors.IsNotFound(err) || err == nil && now.GetUID() != written.GetUID() {
				return nil
			}
		} else if verb == "delete" || verb == "evict" {
			if objects[i].GetDeletionTimestamp() != nil {
				return nil
			}
		} else if revision(objects[i]) >= revision(written) {
			return nil
		}
		return errors.New("no watch has reported the write")
	})
}

func revision(o object) int {
	n, _ := strconv.Atoi(o.GetResourceVersion()) // etcd's are numbers
	return n
}

func (c *testCluster) compose(kind, namespace, name, changes string) (object, error) {
	model, err := json.Marshal(c.models[kind].Object)
	if err != nil {
		return nil, err
	}
	model = []byte(strings.ReplaceAll(string(model), "$NS", namespace))
	if changes != "" {
		patch, err := yaml.YAMLToJSON([]byte(changes))
		if err != nil {
			return nil, err
		}
		if model, err = jsonpatch.MergePatch(model, patch); err != nil {
			return nil, err
		}
	}
	o := &unstructured.Unstructured{}
	err = o.UnmarshalJSON(model)
	o.SetName(name)
	return o, err
}

func (c *testCluster) remove(ctx context.Context, verb string, o object, policy metav1.DeletionPropagation) error {
	if verb != "delete" {
		eviction := &policyv1.Eviction{ObjectMeta: metav1.ObjectMeta{Name: o.GetName(), Namespace: o.GetNamespace()}}
		return c.typed.PolicyV1().RESTClient().Post().AbsPath("/api/v1").Namespace(o.GetNamespace()).Resource("pods").Name(o.GetName()).
			SubResource("eviction").Body(eviction).MaxRetries(0).Do(ctx).Error()
	}
	if policy == "" {
		policy = metav1.DeletePropagationBackground
	}
	return c.client(o.GetKind(), o.GetNamespace()).Delete(ctx, o.GetName(), metav1.DeleteOptions{PropagationPolicy: &policy})
}
