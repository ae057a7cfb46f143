# What a subject must do, here and in the profile programmed
#
#   - Watch the namespace {{ .Namespace }}, and use that name as its ingress class.
#   - Reach the Admin API at {{ .Kong.URL }}.
#   - Take its own Pod, which does not exist, to be in that namespace, under any name.
#   - Give an Ingress the address 192.0.2.10.
#   - Use the Gateway controller name konghq.com/kic-gateway-controller. The Gateway's Service is kong-proxy.
#
# Its parameters
#
#   kongTimeoutSeconds  give up on a push after this time, which may be a fraction
#   existingObjects     start as in production, because the namespace is not empty; set on restarts
#   fallback            follow a rejected push with one that leaves out the broken objects
#   backfill            keep the last accepted versions of those objects
#
# Kong computes most rejections from what the controller sent. Answers are scripted only where no input provokes
# them: 5xx, bodies that are not Kong's, lists of messages, and two errors on one field.
#
# `go generate ./fakes/ingress` makes the CRDs from the Go types of github.com/kong/kubernetes-configuration and
# sigs.k8s.io/gateway-api. The three Gateway API kinds are v1 only, include the experimental fields, and have no CEL rules.
title: A configuration that Kong rejects is traced to the objects that caused it
note: No traffic is proxied, so a pass shows what Kong was sent and not how it routes.
install: [crd-kong.yaml, crd-gateway.yaml, gateway-class.yaml]
features:
  consumer-groups: It translates KongConsumerGroup.
  fallback: With the parameter fallback, it follows a rejected push with one that leaves out the broken objects.
  fallback-backfill: With the parameter backfill as well, it keeps the last accepted versions of the broken objects.
  kong-3.1: It works with Kong 3.1, which has no flattened errors.
  vaults: It translates KongVault.
requirements:
  AA-6: A Kong whose configuration hash is all zeros is sent the configuration again.
  FE-1: An entity's tags give the name, namespace, kind, UID, group and version of its object, then the owner's own tags.
  FE-2: A service and an upstream name their Service, a plugin its KongPlugin, and a credential its Secret.
  FE-3: A service with several backends names the route that joins them.
  FE-4: Each flattened error becomes a KongConfigurationApplyFailed Warning on the object in its tags, and on no other.
  FE-5: An Event's message names the field, the list item or the entity that Kong objects to.
  FE-6: An Event identifies its object in full, and comes from the component kong-client.
  FE-7: Cluster-scoped objects get their Events too.
  FE-8: An error whose tags name no object is skipped, and the others are still reported.
  FE-9: A failed push with no flattened errors puts no Event on a resource, and the controller keeps trying.
  FE-10: The result of a push is an Event on the controller's Pod.
  FE-12: An object that cannot be translated gets a KongConfigurationTranslationFailed Warning, and the rest is still pushed.
  FE-15: Every problem reaches its object, unchanged.
  FE-16: Changes that a rejection held up reach Kong once the broken object is mended.
  FE-17: During a rejection Kong is kept on the last valid configuration, across restarts of either side. A 5xx starts no such recovery.
  FE-18: With the fallback on, everything but the broken objects and their dependents reaches Kong.
  FE-19: With the fallback on, a Kong that restarts empty is filled again.
  FE-20: After a push with no answer, the controller does not assume that Kong holds the earlier configuration.
  FE-21: A configuration that Kong holds is not pushed again, and a standing problem is not reported at every change.
  FE-22: A configuration that Kong has rejected is not pushed again at every change that leaves it as it is.
