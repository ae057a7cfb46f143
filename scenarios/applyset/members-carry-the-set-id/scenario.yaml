description: Every object of a RepoSync is labelled with the ID that its name, namespace, kind and group hash to.
requirements: [AS-1, AS-2]
