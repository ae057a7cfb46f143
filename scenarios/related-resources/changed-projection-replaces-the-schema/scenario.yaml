description: A changed projection yields a second schema, which takes the first one's place in the APIExport.
requirements: [RR-5]
