description: Entries with kind Secret and kind ConfigMap are claimed and synced as secrets and configmaps.
requirements: [RR-2]
