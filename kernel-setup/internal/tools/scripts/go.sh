#!/bin/sh
# The go command, as the kernel sees it. Only in the kernel's own folder does it
# differ from the real one.
[ . -ef "${GONB_TMP_DIR-}" ] || exec "$RML_GO" "$@"

# provided succeeds if the workspace has all that the cell imports. Asking go
# takes a fifth of a cell's time, so its answers are kept until go.mod changes.
provided() {
	if [ ! -e .provided ] || [ go.mod -nt .provided ]; then : >.provided; fi
	sed -n '/^import (/,/^)/s/.*"\(.*\)"$/\1/p' ./*.go | grep -qvxFf .provided || return 0
	packages=$("$RML_GO" list -deps -test . 2>/dev/null) && echo "$packages" >>.provided
}

# lend makes the module in a folder known to "go get".
lend() {
	module=$(GOWORK=off "$RML_GO" list -C "$1" -m) || return
	case $module in */v[2-9]) major=${module##*/} ;; *) major=v0 ;; esac
	"$RML_GO" mod edit -require="$module@$major.0.0" -replace="$module=$1"
}

case $* in
get | "get -t")
	# GoNB runs this before each cell. It ignores the workspace, so it would ask
	# the network for modules that are pinned and already here.
	provided && exit 0
	lend "$RML_ROOT"
	if [ -n "$RML_PINNED" ]; then lend "$RML_PINNED"; fi
	;;
"work init")
	# GoNB runs this as it starts. Cells use the patched gota.
	"$RML_GO" work init || exit
	exec "$RML_GO" work edit -replace="github.com/go-gota/gota@v0.12.0=$(cd "$RML_PROGRAMS/gota" && pwd -P)"
	;;
"build "*)
	# The compiler and the linker are gone in a moment: collecting their garbage
	# is a fifth of their work, and only a huge build needs it.
	export GOGC=off GOMEMLIMIT="${GOMEMLIMIT-512MiB}"
	;;
esac
exec "$RML_GO" "$@"
