description: A missing field and a missing object hold up neither the primary nor a later entry, and the object is picked up once it exists.
requirements: [RR-28]
