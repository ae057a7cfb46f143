# A subject gets the settings, parameters and CRDs that ../flattened-errors/profile.yaml describes.
# The scenarios expect Programmed to be the only condition that it puts on a Kong object.
title: An object's status says whether Kong holds it
note: No traffic is proxied, so a pass shows what Kong was sent and not how it routes.
install: [../flattened-errors/crd-kong.yaml, ../flattened-errors/crd-gateway.yaml, ../flattened-errors/gateway-class.yaml]
features:
  consumer-groups: It translates KongConsumerGroup.
  fallback: With the parameter fallback, it follows a rejected push with one that leaves out the broken objects.
  vaults: It translates KongVault.
requirements:
  PC-1: Consumers, consumer groups and vaults carry a Programmed condition, with the reason Programmed, Invalid or Pending.
  PC-2: A consumer that no controller has seen is Unknown, with the reason Pending.
  PC-3: The condition turns True only once Kong has accepted the object, and an outage does not take that back.
  PC-4: A consumer is Invalid while its credential Secret is missing, and follows that Secret with no edit of its own.
  PC-5: A consumer that cannot be translated is Invalid.
  PC-6: An object that Kong rejects is Invalid.
  PC-7: observedGeneration follows the object's generation, and conditions of other types are kept.
  PC-8: The condition describes the object as it is now.
  PC-9: A consumer of another ingress class is neither pushed nor given a status.
  PC-10: A restart of the controller leaves conditions as they are.
  PC-11: KongPlugin and KongClusterPlugin get no status.
  PC-12: An Ingress with a TLS Secret gets its certificate and its address, whichever of the two is created first.
  PC-13: An Ingress that is rejected or incomplete gets no address, nor does one that a rejection of another object keeps out of Kong.
  PC-14: An HTTPRoute says for each parent whether it is accepted, its backends are found, and it is programmed.
  PC-15: In an HTTPRoute's status, the controller has an entry for each parent of its own, and leaves those of other controllers.
  PC-16: With the fallback on, a sound Ingress gets its address beside a broken one, whichever was there first.
  PC-17: An Ingress that moves to another class leaves Kong, and its status is no longer written.
  PC-18: Two replicas do not undo each other's status.
  PC-19: Kong routes a programmed Ingress or HTTPRoute as it is written, and no more widely.
  PC-20: A backend's targets are its ready endpoints, with its weight, and its annotations shape its Kong service.
  PC-21: A plugin applies to what names it, with the configuration that it was given.
  PC-22: Kong holds the credentials of a programmed consumer, and the settings of a programmed vault.
  PC-23: A deleted object leaves Kong at once, whatever finalizers it has.
