#!/bin/sh
# The goimports command, as the kernel sees it.
#
# GoNB runs it before each cell, to add the imports that the cell left out. It
# needs only the modules that are here, and must not wait for the network.
GOPROXY=off exec "$RML_GOIMPORTS" "$@"
