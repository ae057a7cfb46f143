description: A field added to the CRD yields a new schema, which takes the old one's place in the APIExport.
requirements: [RR-5]
