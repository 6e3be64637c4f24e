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

# Jupyter expects a kernel to end itself when Jupyter has gone, and GoNB does not.
if [ -n "${JPY_PARENT_PID-}" ] && kill -0 "$JPY_PARENT_PID" 2>/dev/null; then
	while sleep 1 && kill -0 $$; do
		kill -0 "$JPY_PARENT_PID" || { kill $$; break; }
	done >/dev/null 2>&1 &
fi

# GoNB's log is chatty. Only render wants its errors, to explain a crash.
level=FATAL
if [ -n "${RML_HEADLESS-}" ]; then level=ERROR; fi

export GOFLAGS PATH RML_GO RML_GOIMPORTS RML_ROOT
exec "$2/gonb" --kernel "$5" --raw_error --go_work="$4" \
	--logtostderr=false --log_file=/dev/null --stderrthreshold=$level
