#!/bin/sh
# Runs the shipped scenarios under stock kuttl. `reconform up --` calls it, with
# the kuttl binary and the folder of scenarios as absolute paths.
set -eu
kuttl=$1
scenarios=$2
# kuttl writes ./kubeconfig.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

run() { # PATTERN PARALLEL
	[ -n "$1" ] || return 0
	status=0
	"$kuttl" test "$scenarios"/*/ --test "$1" --parallel "$2" --timeout 20 --suppress-log events >log 2>&1 || status=$?
	# kuttl also passes when its pattern matches nothing.
	wanted=$(echo "$1" | tr '|' '\n' | wc -l)
	passed=$(grep -c -e '--- PASS: kuttl/harness/' log || true)
	echo "stock kuttl: $passed of $((wanted)) scenarios passed"
	if [ "$status" -ne 0 ] || [ "$passed" -ne "$wanted" ]; then
		grep -v 'logger.go:\|^=== \|--- PASS' log | tail -n 200
		return 1
	fi
}

run "$RECONFORM_TESTS" 8
run "$RECONFORM_EXCLUSIVE_TESTS" 1
