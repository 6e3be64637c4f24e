#!/bin/sh
exec "$RML_GOIMPORTS" "$@"
