package ingress

import (
	"fmt"

	"github.com/reconform/reconform/fakes/reference"
)

// defect is a deliberate bug: it replaces or wraps a part of a sound reconciler.
type defect struct {
	reference.Defect
	spoil func(*reconciler)
}

func findDefect(name string) (func(*reconciler), error) {
	if name == "" {
		return func(*reconciler) {}, nil
	}
	for _, d := range defects() {
		if d.Name == name {
			return d.spoil, nil
		}
	}
	return nil, fmt.Errorf("the ingress controller has no defect %q", name)
}

func defects() []defect {
	at := func(name, scenario, step string, spoil func(*reconciler)) defect {
		return defect{reference.Defect{Name: name, Scenario: scenario, Step: step}, spoil}
	}
	under := func(name, scenario, fault string, spoil func(*reconciler)) defect {
		return defect{reference.Defect{Name: name, Scenario: scenario, Perturb: fault}, spoil}
	}
	const fe, pc = "flattened-errors/", "programmed/"
	return []defect{
		at("tags-missing", fe+"tags-name-the-source-object", "1", editDocument(untagRoutes)),
		at("credentials-untagged", fe+"credential-error-reaches-its-secret", "2", editDocument(untagCredentials)),
		at("targets-untagged", fe+"oversized-weight-is-not-lost-in-silence", "2", editDocument(untagTargets)),
		at("event-on-the-wrong-object", fe+"route-error-reaches-its-ingress", "2", editDocument(tagRoutesWithTheirService)),
		at("event-on-innocent-objects", fe+"several-errors-reach-their-objects", "3", blameEveryRoot),
		at("only-the-first-error-is-reported", fe+"several-errors-reach-their-objects", "3", editRejections(keepFirstProblem)),
		at("cluster-scoped-error-dropped", fe+"cluster-plugin-error-is-not-dropped", "1", editRejections(requireNamespace)),
		at("message-used-as-format", fe+"percent-sign-survives-in-event", "2", editRejections(formatMessages)),
		at("crash-without-flattened-errors", fe+"rejection-without-flattened-errors-blames-nobody", "2", editRejections(logFirstProblem)),
		at("failed-push-is-not-retried", fe+"server-error-blames-nobody", "2", sendEachDocumentOnce),
		at("no-read-back-after-restart", fe+"restarted-controller-reads-the-configuration-back", "4", skipReadBack),
		at("rollback-after-server-error", fe+"server-error-starts-no-recovery", "4", rollBackAfterAnyFailure),

		at("true-before-the-push", pc+"never-true-before-kong-accepts", "1", assumeAccepted),
		at("address-behind-a-rejection", pc+"ingress-behind-a-rejection-gets-no-address", "2", acceptWhatIsNotBlamed(ofKind("Ingress"))),
		at("route-true-behind-a-rejection", pc+"httproute-behind-a-rejection-is-not-programmed", "2", acceptWhatIsNotBlamed(isNewRoute)),
		at("vault-true-behind-a-rejection", pc+"vault-behind-a-rejection-is-not-programmed", "2", acceptWhatIsNotBlamed(ofKind("KongVault"))),
		at("group-true-behind-a-rejection", pc+"group-behind-a-rejection-is-not-programmed", "2",
			acceptWhatIsNotBlamed(ofKind("KongConsumerGroup"))),
		at("status-waits-for-the-secret", pc+"missing-secret-marks-consumer-invalid", "1", writeStatusOnlyWithSecrets),
		at("secrets-tracked-only-once-programmed", pc+"ingress-before-its-tls-secret-is-programmed", "2", trackSecretsOnceProgrammed),
		at("observed-generation-stuck", pc+"observed-generation-follows-edits", "2", writeOnlyStatusChanges),
		at("consumers-are-never-removed", pc+"deleted-objects-leave-kong-before-their-finalizers-go", "2", keepEveryConsumer),
		at("foreign-conditions-dropped", pc+"other-conditions-are-kept", "2", dropForeignConditions),
		at("pending-after-restart", pc+"restart-changes-no-condition", "3", resetConditionsAtStart),
		at("rejected-route-stays-programmed", pc+"rejected-httproute-is-not-programmed", "2", reportOnRoutesOnlyOnceAccepted),
		at("foreign-parents-dropped", pc+"httproute-keeps-other-controllers-parents", "2", dropForeignParents),
		at("fallback-push-is-not-reported", pc+"fallback-gives-a-sound-ingress-its-address", "2", ignoreFallbackPushes),
		at("no-status-before-a-whole-push", pc+"fallback-gives-addresses-after-a-broken-start", "1", awaitOneWholePush),
		at("class-change-goes-unnoticed", pc+"ingress-that-changes-class-is-let-go", "2", rememberIngressClasses),
		at("replicas-overwrite-each-other", pc+"two-replicas-agree-on-the-status", "2", signConditions),

		under("trusts-the-hash-after-a-push", pc+"accepted-consumer-is-programmed", "kong", trustHashAfterPush),
		under("failed-status-write-is-forgotten", pc+"accepted-consumer-is-programmed", "error", writeEachRevisionOnce),
		under("consumer-cached-by-generation", pc+"recreated-consumer-replaces-the-old-one", "watch", cacheConsumersByGeneration),
	}
}
