#!/bin/sh
# Stands in for a program on PATH. A script may have set NODE_OPTIONS or PYTHONPATH anew, and compiled
# runners can't preload anything.
name=${0##*/}
SURETY_KIT=${0%/bin/*}
. "$SURETY_KIT/preload.sh"

# A version manager looks for the program on PATH again, and must not find this one.
case "$PATH" in
  *"$SURETY_KIT/bin:"*) PATH=${PATH%%"$SURETY_KIT/bin:"*}${PATH#*"$SURETY_KIT/bin:"} ;;
esac

case "$name $* " in
  "go test "* | "cargo test "* | "cargo t "* | "cargo +"*" test "*)
    [ -n "$SURETY_REPORT" ] || exec "$SURETY_NODE" "$SURETY_KIT/$name.cjs" "$@" ;;
esac
exec "$name" "$@"
