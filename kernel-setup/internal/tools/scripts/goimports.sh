#!/bin/sh
# The goimports command, as the kernel sees it.
#
# GoNB runs it before each cell, to add the imports that the cell left out. It
# needs only the modules that are here, and must not wait for the network. Like
# the compiler, it is gone too soon to gain from collecting garbage.
export GOPROXY=off GOGC=off GOMEMLIMIT="${GOMEMLIMIT-512MiB}"
[ $# = 2 ] && [ "$1" = -w ] && [ . -ef "${GONB_TMP_DIR-}" ] || exec "$RML_PROGRAMS/goimports" "$@"

file=$2
ownimports() {
	"$RML_PROGRAMS/ownimports" "$1" "$file" "${RML_GO%/bin/go}" "$RML_ROOT" ${RML_PINNED:+"$RML_PINNED"}
}
ownimports exact && "$RML_PROGRAMS/goimports" "$@" && ownimports closest
