description: A new field in the CRD, and then a new projection, each yield a schema that takes the last one's place in the APIExport.
requirements: [RR-5]
