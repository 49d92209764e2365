# The root of a tree. It outlives the program, so that orphans still have a known ancestor.
# Unlike an ignored signal, a caught one is not passed on to the program.
trap : HUP INT TERM
"$@" 9>&-
code=$?
trap '' HUP INT TERM PIPE
exec </dev/null >/dev/null 2>&1
echo "$code" >&9
read -r _ <&9
# The host has died. Leave the watchdog time to find the orphans here.
exec sleep 10
