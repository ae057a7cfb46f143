#!/bin/sh
# Runs a `go build -v` command, and sums up its list of packages now and then.
# A warm build prints nothing. Errors and the exit status pass through.
began=$(date +%s)
{
	"$@" 2>&1
	echo "progress.sh: exit $?"
} | {
	modules=0 packages=0
	while IFS= read -r line; do
		case $line in
		'progress.sh: exit '*) exit "${line##* }" ;;
		'go: downloading '*) modules=$((modules + 1)) ;;
		'' | *[!A-Za-z0-9._~/+-]*)
			printf '%s\n' "$line" >&2
			continue
			;;
		*) packages=$((packages + 1)) ;;
		esac
		count=$((modules + packages))
		if [ "$count" -eq 20 ]; then
			echo 'Compiling reconform and its libraries. With an empty build cache this takes four to six minutes on two cores.' >&2
		elif [ $((count % 100)) -eq 0 ]; then
			echo "  $(($(date +%s) - began))s: $modules modules downloaded, $packages packages compiled" >&2
		fi
	done
	exit 1
}
