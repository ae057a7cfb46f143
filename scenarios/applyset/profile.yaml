# What a subject sees
#
# Each sync has a process of its own, and a Source: .Source.Link points to a directory that is named after its commit.
# With the parameter rootSync, the process serves the RootSync of that name in config-management-system.
# Without it, the process serves the RepoSync .Name in .Namespace. The API is configsync.gke.io/v1beta1.
#
# The scenarios about deletion during an apply need config.kubernetes.io/depends-on: they hold the write
# of a dependent object to keep the apply open.
title: ApplySet membership, filtered watches and management conflicts
note: No admission webhook guards the members, the subject runs as an administrator, and the source is a directory, not Git.
install: [crd-syncs.yaml, crd-resourcegroup.yaml, fixture-root-namespace.yaml]
features:
  parent-metadata: The subject marks its sync as the parent of the set, and checks the marks that it finds there.
  conflict-metrics: The subject serves the Prometheus counters resource_conflicts_total and management_conflicts_total.
requirements:
  AS-1: The ID of a set is the KEP-3659 hash of its parent's name, namespace, kind and group.
  AS-2: Each member has the ID in its applyset.kubernetes.io/part-of label.
  AS-3: The parent has the ID in its applyset.kubernetes.io/id label, and names its tool and version.
  AS-4: A parent of another tool is refused. One of another version of the same tool is taken over.
  AS-6: A parent that carries the wrong ID is refused.
  AS-7: Members are applied server-side, by force, and name their manager and origin.
  AS-8: Lists and watches of member kinds select on the ID.
  AS-9: A member whose label is removed or changed looks deleted to the filtered watch.
  AS-10: A lost label is put back on the same object with no error, and a deleted member is created again.
  AS-11: A member deleted during an apply comes back without a new commit.
  AS-12: So does a custom resource whose CRD arrives in the same commit.
  AS-13: Drift during downtime is repaired, and a member is pruned even if it has lost its label.
  AS-14: An object that only copies a member's marks is left alone.
  AS-15: An abandoned object stays, and loses the label if it holds this set's ID.
  AS-16: Disabling management, dropping a detached object and deleting the sync all abandon, and keep the user's keys.
  AS-17: A finalizer holds a deleted sync until its members are abandoned or, with the Foreground policy, gone.
  AS-18: A RootSync outranks a RepoSync, the first RepoSync keeps its object, and two RootSyncs take turns.
  AS-19: A management conflict is an entry with code 1060 in status.sync.errors, which names the object and its file.
  AS-20: A conflict's message says whether the sync was refused or displaced, and the commit does not count as synced.
  AS-21: One object gives one conflict entry, the one that names both managers if there is one.
  AS-22: Of two RootSyncs that declare one object, each reports it at some time.
  AS-23: A conflict clears once only one sync declares the object, whichever withdraws.
  AS-24: A stale resourceVersion or a vanished kind is a resource conflict (2008), which is retried and is no dispute.
  AS-25: Resource conflicts and management conflicts are counted apart.
  AS-26: An object labelled for another tool's set is refused.
  AS-27: A manifest that sets the membership label itself is refused.
  AS-28: The parent's annotations list the kinds, further namespaces and members of the set.
  AS-29: An object that leaves the source is pruned.
  AS-30: A source that does not parse is reported and prunes nothing.
  AS-31: An object that has moved to another set is not pruned by the old one.
  AS-32: A kind that is no longer served does not stop the pruning of others.
  AS-33: A commit with an object that is malformed, repeated, out of scope or wrongly dependent is refused whole.
  AS-34: Every document of every YAML and JSON file of a commit is read, and no other file.
  AS-35: An object is applied after its namespace and after what it depends on.
  AS-36: A write that keeps failing is reported and retried, and the commit does not count as synced meanwhile.
  AS-37: An object of an unknown kind is reported with code 1021, and applied once the kind is served.
  AS-38: A write does not undo what another party wrote since the object was read.
  AS-39: An object that is as declared is not written.
  AS-40: A sync that is in step does not poll, and does not read members that its watches show.
  AS-41: A reconciler that gets SIGTERM exits with status 0.
