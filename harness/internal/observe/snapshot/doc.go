// Package snapshot describes what a sandbox holds in a way that can be compared with another run, and compares.
//
// A replay's state is every object that anyone created or changed during the run, and Kong's entities. It is
// read after the last step, before kuttl cleans up. The comparison masks the namespace, UIDs, timestamps,
// hashes in names, and whatever differs among up to four clean runs. It matches the items of keyed lists by their keys, and
// compares observedGeneration by its distance from generation. Where clean runs disagree on names, it
// compares the number of objects. JSON in an annotation is compared as data, and a Secret's values are shown
// only as short digests.
package snapshot
