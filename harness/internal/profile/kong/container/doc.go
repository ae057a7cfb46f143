// Package container runs Kong Gateway in a container, DB-less and reachable only on loopback.
//
// A missing image is pulled without credentials. Kong runs with one worker and no usage reports. Only its
// Admin API is published, on 127.0.0.1, so the engine must be local. Containers are labelled
// reconform.test/kong and removed afterwards. If reconform is killed, a child process that outlives it
// removes them. testcontainers' reaper is not used, as it publishes a port on every address.
//
// The official image has not been run. Its variables, port and readiness were checked against the sources
// of Kong/docker-kong and Kong 3.9. The tests run on a real engine, with an image of kong-mock in its place:
//
//	make test-container                      # builds that image, and pulls nothing
//	make test-container KONG_IMAGE=kong:3.9  # the official image
//	.ci/with-docker make test-container      # as root: a private engine without a network
package container
