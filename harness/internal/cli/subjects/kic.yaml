# Kong Ingress Controller, unmodified: reconform run --subject kic --bin PATH
name: kic
version: 3.5.13
profiles: [flattened-errors, programmed]
# It exits on any Kong before 3.4.1, so it lacks kong-3.1.
features: [consumer-groups, fallback, fallback-backfill, vaults]
command: ["{{ .Bin }}"]
args:
- --kubeconfig={{ .Kubeconfig }}
- --kong-admin-url={{ .Kong.URL }}
- --watch-namespace={{ .Namespace }}
- --ingress-class={{ .Namespace }}
- --publish-service={{ .Namespace }}/kong-proxy
- --publish-status-address=192.0.2.10
# By default it sends usage reports and listens on every interface.
- --anonymous-reports=false
- --metrics-bind-address=0
- --health-probe-bind-address=127.0.0.1:0
- --proxy-sync-seconds=0.4
- --proxy-timeout-seconds={{ .Params.kongTimeoutSeconds | default "30" }}
# Its first push waits a fixed 5 s for the caches. That can be skipped only in an empty namespace.
- "{{ if not .Params.existingObjects }}--init-cache-sync-duration=0s{{ end }}"
- "{{ if .Params.fallback }}--feature-gates=FallbackConfiguration=true{{ end }}"
- "{{ if .Params.backfill }}--use-last-valid-config-for-fallback{{ end }}"
# The profiles do not install these kinds.
- --enable-controller-gwapi-grpcroute=false
- --enable-controller-gwapi-reference-grant=false
- --enable-controller-ingress-class-parameters=false
- --enable-controller-kong-custom-entity=false
- --enable-controller-kong-license=false
- --enable-controller-kong-upstream-policy=false
- --enable-controller-kongingress=false
- --enable-controller-tcpingress=false
- --enable-controller-udpingress=false
env:
  POD_NAME: controller
  POD_NAMESPACE: "{{ .Namespace }}"
ready: {kongPush: true}
# It acts on a timer, so it is quiet only after a whole period of silence.
quiet: 450ms
knownFailures:
- scenario: percent-sign-survives-in-event
  step: "2"
  reason: The message is used as a format string, so /a%20b( arrives as /a%!b(MISSING)( (eventRecorderWithID.Event).
- scenario: two-errors-on-one-entity-are-both-reported
  step: "2"
  reason: An entity's errors are collected in a map under one key, so only the last is kept (flattenedErrorIntoRaw).
- scenario: two-errors-on-one-field-are-both-reported
  step: "1"
  reason: Field errors are collected in a map by field, so only the last is kept (flattenedErrorIntoRaw).
- scenario: oversized-weight-is-not-lost-in-silence
  step: "2"
  reason: Targets have no tags, so a weight above 65535 blocks every push and no resource gets an Event.
- scenario: refused-consumer-group-is-reported
  step: "1"
  reason: Kong names no entity, and its empty flattened_errors, written {}, cannot be parsed (parseFlatEntityErrors).
- scenario: duplicate-custom-id-is-reported
  step: "2"
  reason: Kong names no entity, and translation does not look for a duplicate custom_id.
- scenario: empty-kong-is-restored-when-no-object-is-named
  step: "3"
  reason: An answer that cannot be parsed is no UpdateError, so recovery is skipped and Kong stays empty (maybeTryRecoveringFromGatewaysSyncError).
- scenario: fallback-mode-fills-an-empty-kong
  step: "2"
  reason: With the fallback on, KongClient.Update returns before it asks Kong anything, unless an object has changed.
- scenario: rejected-new-consumer-is-invalid
  step: "1"
  reason: KongClient.Update reports on objects only after an accepted push, so the consumer stays Unknown.
- scenario: rejected-edit-marks-consumer-invalid
  step: "2"
  reason: KongClient.Update reports on objects only after an accepted push, so the consumer stays True at its old generation.
- scenario: rejected-vault-is-invalid
  step: "1"
  reason: KongClient.Update reports on objects only after an accepted push, so the vault stays Pending.
- scenario: naming-a-missing-secret-marks-consumer-invalid
  step: "2"
  reason: KongClient.Update reports on objects only when the configuration's checksum changes, so the consumer stays True.
- scenario: dropping-a-missing-secret-restores-consumer
  step: "2"
  reason: KongClient.Update reports on objects only when the configuration's checksum changes, so the consumer stays Invalid.
- scenario: recreated-consumer-does-not-inherit-true
  step: "2"
  reason: ConfigurationStatusSet knows objects by name and generation, not by UID, so the new consumer gets the old one's True.
- scenario: recreated-consumer-that-kong-rejects-is-invalid
  step: "2"
  reason: The new consumer gets the old one's True (ConfigurationStatusSet), and a rejection does not change it.
- scenario: consumer-dropped-by-the-fallback-is-not-programmed
  step: "2"
  reason: An object that the fallback leaves out is not reported on, so its condition stays True (tryRecoveringWithFallbackConfiguration).
- scenario: fallback-leaves-out-what-uses-a-broken-object
  step: "1"
  reason: The fallback leaves out the rejected Service and Secrets, but keeps the routes of the Ingresses that use them.
- scenario: incomplete-tags-blame-nobody
  step: "1"
  reason: The Event on its Pod gives only the HTTP status, and not the errors whose tags name no object.
- scenario: owners-tags-cannot-pass-the-blame
  step: "1"
  reason: A k8s-namespace tag from konghq.com/tags is taken for its own, so the Event goes to that namespace.
- scenario: push-with-a-lost-answer-is-undone
  step: "3"
  reason: The restored configuration has the checksum of the last answered push, so it is not sent, and Kong keeps the deleted consumer.
- scenario: refused-section-is-not-pushed-at-every-change
  step: "1"
  reason: Kong's answer cannot be parsed, as in refused-consumer-group-is-reported.
- scenario: rejected-configuration-is-not-pushed-at-every-change
  step: "1"
  reason: A rejected configuration is pushed again in every sync period.
- scenario: unchanged-configuration-is-not-pushed-again
  step: "2"
  reason: It pushes nothing needless, but reports a standing translation failure again in later syncs.
- scenario: httproute-is-not-routed-more-widely-than-written
  step: "1"
  reason: A filter on a backend is dropped in silence, and the route is Programmed.
- scenario: httproute-keeps-other-controllers-parents
  step: "2"
  reason: parentRefsForRoute fails if any parent is no Gateway, so a route that also names a Service is not served.
- scenario: httproute-sends-nothing-to-a-backend-it-may-not-use
  step: "1"
  reason: A rule with an empty list of matches gives a route with no path, and Kong rejects the whole configuration.
- scenario: ingresses-share-a-certificate
  step: "3"
  reason: A second certificate for one host goes only to the log (Kong/kubernetes-ingress-controller#2605).
- scenario: mended-object-waits-behind-another-rejection
  step: "2"
  reason: KongClient.Update reports on objects only after an accepted push, so the rejected ones stay Pending.
- scenario: plugins-are-attached-where-they-are-named
  step: "1"
  reason: A plugin that an annotation names twice is sent twice, and Kong rejects the whole configuration.
- scenario: rejected-httproute-is-not-programmed
  step: "2"
  reason: KongClient.Update reports on objects only after an accepted push, so the route never turns False.
- scenario: rejected-objects-stay-invalid-through-an-outage
  step: "1"
  reason: KongClient.Update reports on objects only after an accepted push, so the rejected ones stay Pending.
- scenario: unusable-plugin-marks-its-consumers-invalid
  step: "1"
  reason: A plugin whose Secret or key is missing is left out, and its consumers are Programmed without it.

# Replays under faults, with --perturb all --fast-forward --budget 5m on every scenario that it passes: 1,590 of 2,347 ran,
# in 321 of 326 classes. The 16 findings have six causes (model-labelled). Repeat one with --replay ID.
#
# These three are bugs, and need the fallback to be on:
# flattened-errors/fallback-lets-the-rest-through:kong-drop:push:4
#   With a broken object present, one failed push keeps a new, sound consumer out of Kong until an object changes.
#   On the retry, KongClient.Update (internal/dataplane/kong_client.go) holds an empty snapshot, so it cannot build the
#   fallback. It turns to the last valid configuration, and sendToClient marks Kong as in sync.
# flattened-errors/fallback-lets-the-rest-through:kong-drop:push:5
#   If the push of the fallback itself fails, it is not tried again, and the sound consumer stays Pending.
#   maybeTryRecoveringFromGatewaysSyncError turns to the last valid configuration after any error, a passing one too.
# flattened-errors/fallback-drops-a-consumer-with-its-plugin:kong-restart:push:5
#   A Kong that restarts stays empty. With no object changed, KongClient.Update returns before it asks for Kong's status.
#
# The other three, with six findings, are false alarms:
# flattened-errors/fallback-keeps-the-last-accepted-version:stale:kongconsumers.configuration.konghq.com:1
#   The last accepted objects do not survive a restart. Its documentation says that they are kept in memory.
# flattened-errors/credential-error-reaches-its-secret:stale:secrets:1
#   After a restart it pushes an old, valid view, which stays because Kong rejects the present one. The wait for its
#   caches, which the arguments above switch off, would have outlasted that view.
# flattened-errors/each-item-of-a-message-list-is-reported:stale:kongconsumers.configuration.konghq.com:1
#   The scenario's Kong refuses every push. It then sends two configurations by turns, which does not count as quiet.
#
# `reconform check --subject kic` runs 348 of 1,180 histories in its default budget, and shows three bugs:
#   - An HTTPRoute with a Service among its parents is not served, and only the log says so (parentRefsForRoute; report 8078).
#   - observedGeneration lags after an edit that leaves Kong's configuration as it was (KongClient.Update).
#   - Each generation moves lastTransitionTime (EnsureProgrammedCondition, and reconcileUnmanagedGateway for a Gateway).
