#!/bin/sh
# The goimports command, as the kernel sees it.
#
# GoNB runs it before each cell, to add the imports that the cell left out. It
# needs only the modules that are here, and must not wait for the network.
# Like the compiler, it is gone too soon to gain from collecting garbage.
GOPROXY=off GOGC=off GOMEMLIMIT=${GOMEMLIMIT-512MiB} exec "$RML_GOIMPORTS" "$@"
