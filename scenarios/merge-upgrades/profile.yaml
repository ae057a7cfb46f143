# What a subject sees
#
# The API is a part of KUDO's kudo.dev/v1beta1. An OperatorVersion holds templates, tasks that apply them, and plans
# made of phases and steps. An Instance names a version and sets parameters. The Controller has no parameters.
#
#   When a scenario                            it expects the plan
#   creates an Instance                        deploy
#   changes spec.operatorVersion.name          the first that exists of upgrade, update and deploy
#   changes a parameter                        its trigger, else update, else deploy
#   sets spec.planExecution: {planName, uid}   the one named
#
# Scenarios read the outcome from status.planStatus.<plan>. The merge base of an object, the manifest last applied
# to it, is in its annotation kudo.dev/last-applied-configuration.
#
# If that annotation is missing or corrupt, nothing tells the operator's fields from those of others. The plan must
# end in FATAL_ERROR, with no retry, and leave the object as it is. The two features go further, each when its
# annotation on the Instance is "true". With migration, the base is rendered again from the version and parameters
# of the last completed plan, and the UID and foreign fields stay. With re-creation, the object is deleted and created
# from the new manifest, unless the apiserver would refuse that. Neither affects an object that has a base.
# An annotation starts no plan: after a failure, ask for the plan again with spec.planExecution.
title: Upgrades remove what was dropped and keep what is not theirs
note: >-
  No container runs: a fake marks workloads healthy. Sidecar injectors and autoscalers are single
  writes by another field manager, not webhooks or running controllers.
install: [crd-kudo.yaml, crd-widget.yaml]
features:
  migration: Rebuilds a missing merge base when the Instance is annotated with reconform.test/migrate.
  re-creation: Deletes and creates an object without a merge base when the Instance is annotated with reconform.test/recreate.
requirements:
  MU-1: Whatever the old manifest declared and the new one omits is removed.
  MU-2: An update keeps the object, with its UID, cluster IP and node ports.
  MU-3: Whatever neither manifest declares is kept.
  MU-4: A plan restores declared values and the declared order of lists.
  MU-5: An upgrade can go from one of several exclusive fields to another.
  MU-6: A change to an immutable field is reported, and the object stays as it is.
  MU-7: Each create and each patch records the manifest in kudo.dev/last-applied-configuration.
  MU-8: A custom resource's maps are merged key by key, and its plain lists are replaced.
  MU-9: Objects name their Instance and plan run, and these marks do not get in an upgrade's way.
  MU-10: Objects are written only while a plan runs, and are not deleted when a version drops them.
  MU-11: A manifest reaches the apiserver as written, with recent fields and explicit nulls.
  MU-12: An object without a merge base is not deleted or re-created unless the user consents.
  MU-13: An object without any annotation is refused like any other that has no merge base.
  MU-14: A fatal step ends the plan. What earlier steps applied stays.
  MU-15: An empty merge base, set by hand, lets the plan run again.
  MU-16: On request, an object without a merge base is migrated in place or re-created.
  MU-17: A missing or corrupt merge base, or a broken template, is a fatal error that is reported and not retried.
  MU-18: A write that may succeed later is retried, and one that never can is not.
  MU-19: An Instance whose plan has failed does not call itself ready.
  MU-20: A permanent rejection is reported as fatal, and the Instance can then be rolled back.
  MU-21: A UDP port can be added beside a TCP port of the same number.
  MU-22: One of two ports with the same number can be edited or removed alone.
  MU-23: One of two env entries with the same name can be removed alone.
  MU-24: Dropping a whole list or map leaves the entries that others put there.
  MU-25: Dropping replicas from the manifest keeps the count that an autoscaler has set.
  MU-26: A manifest may be larger than the 256 KiB that annotations can hold.
  MU-27: A key dropped from a Secret's stringData is removed from its data.
  MU-28: An upgrade can leave a choice that the apiserver made by default.
  MU-29: A new version runs the upgrade plan, and a changed parameter its trigger or else the update plan.
  MU-30: A step waits until its workloads are healthy, and fails if its Job does.
  MU-31: An object that another owner controls is not taken over.
  MU-32: Parallel steps do not wait for each other, serial phases do, and a complete step is not run again.
  MU-33: A new version takes over from a running plan, and a plan that is asked for by name waits its turn.
  MU-34: An Instance waits for an OperatorVersion that does not exist yet, and is not ready meanwhile.
  MU-35: An unknown plan, parameter, task or template is a fatal error.
  MU-36: A step waits for an object that is being deleted, and then creates it again.
  MU-37: A Secret's values do not appear in its annotations.
  MU-38: What is in step is not written again while a plan waits.
  MU-39: A plan changes nothing before its start is in the Instance's status.
