#!/bin/sh
# The PreToolUse hook for Bash and Monitor.
case $0 in */*) hook=$0 ;; *) hook=./$0 ;; esac
while [ -L "$hook" ]; do
  target=$(command -p readlink "$hook")
  case $target in /*) hook=$target ;; *) hook=${hook%/*}/$target ;; esac
done
hook=${hook%/*}
. "$hook/../util/launch.sh"
