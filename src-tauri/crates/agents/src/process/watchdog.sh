# Ends a tree when the host, which holds the other end of standard input, lets go of it or dies.
trap '' HUP INT TERM
read -r _

# Prints "PID PARENT" for each process, and "PID marked" for those that carry the tree's variable.
if [ -r /proc/self/status ]; then
  table() {
    { grep -ls "TERCET_TREE_$TREE=" /proc/[0-9]*/environ; grep -s '^PPid:' /proc/[0-9]*/status; } |
      awk -F '[/:\t]+' '{ print $3, ($4 == "environ" ? "marked" : $6) }'
  }
else
  table() {
    ps -axEww -o pid= -o ppid= -o command= |
      awk '{ print $1, $2 } index($0, "TERCET_TREE_" ENVIRON["TREE"] "=") { print $1, "marked" }'
  }
fi

members() {
  table | awk '
    $2 == "marked" { found[$1] = 1; next }
    { parent[$1] = $2 }
    END {
      do {
        grown = 0
        for (pid in parent) if (!(pid in found) && (parent[pid] in found)) { found[pid] = 1; grown = 1 }
      } while (grown)
      for (pid in found) if (pid + 0 > 1) print pid
    }' | sort
}

pids=$(members)
if [ -n "$pids" ]; then
  kill -s TERM $pids
  sleep 0.3
  # A stopped process starts no other, so the list settles.
  stopped=
  for _ in 1 2 3 4 5 6 7 8; do
    pids=$(members)
    [ "$pids" = "$stopped" ] && break
    kill -s STOP $pids
    stopped=$pids
  done
  kill -s KILL $pids
fi
[ -z "$SCRATCH" ] || rm -rf -- "$SCRATCH"
