#!/bin/sh
# Starts GoNB so that cells can import the module in ROOT.
# Usage: kernel.sh GO TOOLS COMPLETION ROOT CONNECTION_FILE
#
# The environment is worked out here, and not fixed in the kernel's
# specification, so that it follows the user's PATH and GOFLAGS of the day.
set -eu
here=$(dirname "$0")

RML_GO=$1
if [ ! -x "$RML_GO" ]; then # Go has been upgraded or moved.
	RML_GO=$(command -v go) || {
		echo "Go was not found: install it, then run 'go run ./kernel-setup install' again." >&2
		exit 1
	}
fi
RML_GOIMPORTS=$2/goimports
RML_ROOT=$4
PATH=$here/bin:$3:$PATH
unset GOWORK

# Linking without debug tables saves a third of a cell's time. Later flags win,
# so the user's own -ldflags does. Cells need their real paths and a workspace.
GOFLAGS="'-ldflags=-s -w' $("$RML_GO" env GOFLAGS)"
case $GOFLAGS in *-trimpath*) GOFLAGS="$GOFLAGS -trimpath=false" ;; esac
case $GOFLAGS in *-mod=*) GOFLAGS="$GOFLAGS -mod=readonly" ;; esac

export GOFLAGS PATH RML_GO RML_GOIMPORTS RML_ROOT
exec "$2/gonb" --kernel "$5" --raw_error --go_work="$4"
