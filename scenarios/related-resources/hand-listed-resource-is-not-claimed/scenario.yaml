description: A resource whose schema an admin listed in the APIExport counts as own.
requirements: [RR-10]
