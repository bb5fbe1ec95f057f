#!/bin/bash
# Usage: gate.sh LIST LOG...
# Checks that the proved units together assume exactly what LIST names, and adds up their goals.
set -euo pipefail
list=$1
shift

assumed() {
  sed -nE "s/^\[ Extern  \] Axiom '(.*)'.*/axiom \1/p" "$@"
  # A unit takes the contracts of the functions that it calls on trust; another must prove them.
  awk -F '\t' '
    FNR == 1 { next }
    $5 == "termination clause" && $6 != "Considered valid" { defined[FILENAME, $4] = proved[$4] = 1 }
    $6 == "Considered valid" { taken[FILENAME, $4] = $4 }
    END {
      for (use in taken)
        if (use in defined) print "admitted", taken[use]
        else if (!(taken[use] in proved)) print "contract", taken[use]
    }' "${@/%.log/.csv}"
}

if ! diff --unchanged-line-format= --old-line-format='listed, but not assumed: %L' \
  --new-line-format='assumed, but not listed: %L' \
  <(awk '/^[a-z]/ && $1 != "file" { print $1, $2 }' "$list" | sort -u) \
  <(assumed "$@" | sort -u) >&2; then
  echo "The proofs do not rest on exactly what $list names." >&2
  exit 1
fi

awk '/^\[wp\] Proved goals:/ { proved += $4; total += $6 }
  END { print "Proved goals:", proved, "/", total; exit !(total > 0 && proved == total) }' "$@"
