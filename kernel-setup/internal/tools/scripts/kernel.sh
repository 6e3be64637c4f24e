#!/bin/sh
# Starts GoNB so that cells can import the module in ROOT.
# Usage: kernel.sh GO TOOLS COMPLETION ROOT [--nearest] CONNECTION_FILE
#
# With --nearest, the checkout or workspace around the working folder, which is
# the notebook's, takes the place of ROOT.
#
# The environment is worked out here, and not fixed in the kernel's
# specification, so that it follows the user's PATH and GOFLAGS of the day.
set -eu
here=$(dirname "$0")

RML_GO=$1
if [ ! -x "$RML_GO" ]; then # Go has been upgraded or moved.
	RML_GO=$(command -v go) || {
		echo "Go was not found: install it, then run 'kernel-setup install' again." >&2
		exit 1
	}
fi
RML_PROGRAMS=$2
PATH=$here/bin:$3:$PATH
unset GOWORK

RML_ROOT=$4 connection=$5
if [ "$5" = --nearest ]; then
	connection=$6
	nearest=$("$RML_GO" env GOMOD) || nearest=
	if grep -qsF github.com/rml-notebooks/robustml "$nearest"; then RML_ROOT=${nearest%/go.mod}; fi
fi

# A workspace's pinned copy joins as a module in its own right, so that its
# go.sum covers the packages that only cells import.
modules=$RML_ROOT RML_PINNED=
if grep -qsF '=> ./third_party/robustml' "$RML_ROOT/go.mod"; then
	RML_PINNED=$RML_ROOT/third_party/robustml
	modules=$modules,$RML_PINNED
fi

# Linking without debug tables saves a third of a cell's time. Later flags win,
# so the user's own -ldflags does. Cells need their real paths and a workspace.
GOFLAGS="'-ldflags=-s -w' $("$RML_GO" env GOFLAGS)"
# On Linux, GoNB's client would bring the C library into every link, by way of
# net and os/user. That costs another sixth.
if [ "$(uname)" = Linux ]; then GOFLAGS="-tags=netgo,osusergo $GOFLAGS"; fi
case $GOFLAGS in *-trimpath*) GOFLAGS="$GOFLAGS -trimpath=false" ;; esac
case $GOFLAGS in *-mod=*) GOFLAGS="$GOFLAGS -mod=readonly" ;; esac

# GoNB's log is chatty. Only render wants its errors, to explain a crash.
level=FATAL
if [ -n "${RML_HEADLESS-}" ]; then level=ERROR; fi

export GOFLAGS PATH RML_GO RML_PINNED RML_PROGRAMS RML_ROOT
exec "$2/gonb" --kernel "$connection" --raw_error --go_work="$modules" \
	--logtostderr=false --log_file=/dev/null --stderrthreshold=$level
