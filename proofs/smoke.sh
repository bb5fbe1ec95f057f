#!/bin/bash
# Usage: smoke.sh SOURCE LOG REPORT FOLDER [FRAMA-C OPTION]...
# Takes up a unit that unit.sh has proved, and fails if the provers can derive a contradiction from
# a precondition, a loop invariant or a trusted contract. Writes REPORT only if they cannot.
set -euo pipefail
source=$1 log=$2 report=$3 folder=$4
shift 4
attempt=$report.attempt
rm -f "$report"

# A test passes when the prover gives up, so its limit is in steps, which a busy machine does not
# shorten. It gets as many as the unit's hardest goal took, and a tenth more. Z3 counts much faster
# than CVC4, so in a unit that uses both, CVC4 is stopped by the clock.
read -r steps provers < <(awk '/^  (CVC4|Z3)/ {
    provers++
    if (match($0, /\([0-9]+\)/) && (steps = substr($0, RSTART + 1) + 0) > most) most = steps
  }
  END { print int(1.1 * (most > 30000 ? most : 30000)), provers + 0 }' "$log")
seconds=$((provers > 1 ? 3 : 60))

# A proved function returns, so only a trusted one can promise what cannot be.
calls=-wp-no-smoke-dead-call
if grep -qwf <(awk '$1 == "contract" { print $2 }' proofs/trusted.txt) "$source"; then
  calls=-wp-smoke-dead-call
fi

# The saved state knows what is proved, so only the smoke tests are left to run.
if WHY3CONFIG=$folder/why3.conf frama-c -load "${log%.log}.state" -wp -wp-smoke-tests \
  -wp-no-smoke-dead-code "$calls" -wp-steps "$steps" -wp-smoke-timeout "$seconds" \
  -wp-cache none "$@" >"$attempt" 2>&1 && ! grep -qE '\[Failed\]|Doomed' "$attempt"; then
  mv "$attempt" "$report"
  exit
fi
{
  grep -E -A2 '\[Failed\]|Doomed' "$attempt" || tail -n 20 "$attempt"
  echo "$source fails its smoke tests; see $attempt"
} >&2
exit 1
