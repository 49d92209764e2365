#!/bin/sh
# Stands in for Claude Code, and answers every prompt at once with a recorded turn. See replay.rs.
session=$(cat /proc/sys/kernel/random/uuid)
for argument; do
  case $argument in
    --version) exec cat "$0.version" ;;
    -p) exec cat "$0.turn" ;;
    --resume=*) session=${argument#*=} ;;
  esac
done

# The shell would read a long prompt a byte at a time.
grep --line-buffered -oE '"subtype":"initialize"|"uuid":"[^"]*"' | while IFS='"' read -r _ key _ id; do
  if [ "$key" = subtype ]; then
    cat "$0.greeting"
    continue
  fi
  printf '{"type":"system","subtype":"init","session_id":"%s","model":"replayed"}\n' "$session"
  printf '{"type":"command_lifecycle","command_uuid":"%s","state":"started"}\n' "$id"
  # shellcheck disable=SC1090
  . "$0.work"
  cat "$0.turn"
  printf '{"type":"command_lifecycle","command_uuid":"%s","state":"completed"}\n' "$id"
  echo '{"type":"system","subtype":"session_state_changed","state":"idle"}'
done
