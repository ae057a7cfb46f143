description: >-
  Objects come from .yaml, .yml and .json files in any folder, and from each document of a file. Other files, empty documents
  and the UID of an exported object are passed over.
requirements: [AS-34]
level: extended
