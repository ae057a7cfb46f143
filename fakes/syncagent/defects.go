package syncagent

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/reconform/reconform/fakes/reference"
	"github.com/reconform/reconform/fakes/syncagent/internal/api"
	"github.com/reconform/reconform/fakes/syncagent/internal/kube"
	"github.com/reconform/reconform/fakes/syncagent/internal/locate"
	"github.com/reconform/reconform/fakes/syncagent/internal/mirror"
	"github.com/reconform/reconform/fakes/syncagent/internal/publish"
)

type defect struct {
	reference.Defect

	apply func(*parts)
}

func defects() []defect {
	const profile = "related-resources/"
	atStep := func(name, scenario, step string, apply func(*parts)) defect {
		return defect{reference.Defect{Name: name, Scenario: profile + scenario, Step: step}, apply}
	}
	underFault := func(name, scenario, kind string, apply func(*parts)) defect {
		return defect{reference.Defect{Name: name, Scenario: profile + scenario, Perturb: kind}, apply}
	}
	return []defect{
		atStep("brief-claim-on-own-resource", "own-resource-is-never-claimed-owner-first", "2", ownsOnlyWithSchema),
		atStep("missing-identity-hash", "foreign-resources-are-claimed-with-their-hash", "1", dropIdentityHashes),
		atStep("claims-ignore-projection", "foreign-resources-are-claimed-with-their-hash", "1", claimUnprojected),
		atStep("enabled-false-ignored", "disabled-type-is-published-but-not-synced", "4", alwaysEnabled),
		atStep("only-secrets-and-configmaps", "custom-resource-travels-down", "2", onlyCoreResources),
		atStep("origin-finalizer-left-behind", "deletion-releases-kcp-origin", "4", releaseOnlyPrimaries),
		atStep("primary-released-before-copy-is-gone", "primary-outlives-its-copy", "4", removeWithoutWaiting),
		atStep("destination-edits-overwritten", "destination-edit-lasts-until-origin-changes", "5", forgetWhatWasSent),
		atStep("link-labels-reach-kcp", "related-copy-in-kcp-has-no-link-metadata", "2", labelEveryCopy),
		atStep("claims-only-what-it-reads", "rejected-claim-stops-the-related-object", "2", claimOnlyOrigins),
		underFault("remembers-before-writing", "primary-content-flows-down", "crash", confirmBeforeWriting),
		underFault("failed-delete-ignored", "deletion-releases-kcp-origin", "error", ignoreDeleteErrors),
	}
}

func partsWith(name string) (parts, error) {
	p := soundParts()
	if name == "" {
		return p, nil
	}
	for _, d := range defects() {
		if d.Name == name {
			d.apply(&p)
			return p, nil
		}
	}
	return parts{}, fmt.Errorf("syncagent has no defect %q", name)
}

// ownsOnlyWithSchema claims an own resource until its schema exists, which kcp refuses for want of an identity hash.
func ownsOnlyWithSchema(p *parts) {
	p.Refused = func(publish.Claim) bool { return false }
	p.Owns = func(ctx context.Context, catalog *publish.Catalog, pr *api.PublishedResource) ([]schema.GroupResource, error) {
		if pr.Status.ResourceSchemaName == "" {
			return nil, nil
		}
		return publish.Owns(ctx, catalog, pr)
	}
}

func dropIdentityHashes(p *parts) {
	p.Needs = needsAfter(func(entry *api.Entry) { entry.IdentityHash = "" })
}

func claimUnprojected(p *parts) {
	p.Needs = needsAfter(func(entry *api.Entry) { entry.Projection = api.Resource{} })
}

// claimOnlyOrigins forgets that writing to a workspace needs a claim too.
func claimOnlyOrigins(p *parts) {
	p.Needs = func(pr *api.PublishedResource) []publish.Claim {
		pr.Spec.Related = slices.DeleteFunc(pr.Spec.Related, func(entry api.Entry) bool { return entry.Origin == api.Service })
		return publish.Needs(pr)
	}
}

func needsAfter(spoil func(*api.Entry)) func(*api.PublishedResource) []publish.Claim {
	return func(pr *api.PublishedResource) []publish.Claim {
		for i := range pr.Spec.Related {
			spoil(&pr.Spec.Related[i])
		}
		return publish.Needs(pr)
	}
}

func alwaysEnabled(p *parts) {
	p.Enabled = func(*api.PublishedResource) bool { return true }
}

func onlyCoreResources(p *parts) {
	p.Locate = func(ctx context.Context, search locate.Search) ([]locate.Pair, error) {
		if kind := search.Origin.Kind; kind != "Secret" && kind != "ConfigMap" {
			return nil, nil
		}
		return locate.Pairs(ctx, search)
	}
}

func releaseOnlyPrimaries(p *parts) {
	p.Release = func(ctx context.Context, cluster *kube.Cluster, ref kube.Ref, obj *unstructured.Unstructured, finalizer string) error {
		if finalizer != api.Finalizer {
			return nil
		}
		return kube.RemoveFinalizer(ctx, cluster, ref, obj, finalizer)
	}
}

func removeWithoutWaiting(p *parts) {
	p.Remove = func(ctx context.Context, cluster *kube.Cluster, ref kube.Ref) (bool, error) {
		_, err := kube.Remove(ctx, cluster, ref)
		return true, err
	}
}

func forgetWhatWasSent(p *parts) {
	p.Mirror = func(ctx context.Context, job mirror.Job) (*unstructured.Unstructured, error) {
		job.Memory = &mirror.Memory{}
		return mirror.Sync(ctx, job)
	}
}

func labelEveryCopy(p *parts) {
	p.Mirror = func(ctx context.Context, job mirror.Job) (*unstructured.Unstructured, error) {
		labels := map[string]string{api.RemoteNameHash: api.Digest(job.Ref.Name)}
		maps.Copy(labels, job.Labels)
		job.Labels = labels
		return mirror.Sync(ctx, job)
	}
}

// confirmBeforeWriting saves a write by recording an update as sent before it
// is. A crash between the two loses the update for good.
func confirmBeforeWriting(p *parts) {
	p.Mirror = func(ctx context.Context, job mirror.Job) (*unstructured.Unstructured, error) {
		save := job.Save
		job.Save = func(ctx context.Context) error {
			job.Memory.Sent = []mirror.Content{job.Want}
			return save(ctx)
		}
		return mirror.Sync(ctx, job)
	}
}

// ignoreDeleteErrors treats cleanup as best effort, so a refused delete strands the copy.
func ignoreDeleteErrors(p *parts) {
	p.Remove = func(ctx context.Context, cluster *kube.Cluster, ref kube.Ref) (bool, error) {
		gone, err := kube.Remove(ctx, cluster, ref)
		return gone || err != nil, nil
	}
}
