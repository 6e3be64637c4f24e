#!/bin/sh
# The go command, as the kernel sees it.
#
# GoNB runs a bare "go get" before each cell. That ignores the workspace, so it
# would ask the network for the newest version of modules that are pinned and
# already here. Run it only for an import that the workspace cannot provide.
if [ "$*" = get ] || [ "$*" = "get -t" ]; then
	"$RML_GO" list -deps -test . >/dev/null 2>&1 && exit 0
	module=$(GOWORK=off "$RML_GO" list -C "$RML_ROOT" -m) &&
		"$RML_GO" mod edit -require="$module@v0.0.0" -replace="$module=$RML_ROOT"
fi
exec "$RML_GO" "$@"
