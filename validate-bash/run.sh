#!/bin/sh
# The PreToolUse hook for Bash and Monitor.
case $0 in */*) hook=$0 ;; *) hook=./$0 ;; esac
while [ -L "$hook" ]; do
  target=$(command -p readlink "$hook")
  case $target in /*) hook=$target ;; *) hook=${hook%/*}/$target ;; esac
done
hook=${hook%/*}
[ -r "$hook/../util/launch.sh" ] || exit 1 # the next line would exit with 2, which blocks the call
. "$hook/../util/launch.sh"
