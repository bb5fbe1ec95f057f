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
# shorten. It gets as many as the unit's hardest goal took, and a tenth more.
steps=$(sed -nE 's/^ +CVC4 .*\(([0-9]+)\).*/\1/p' "$log")
steps=$((${steps:-0} > 30000 ? steps * 11 / 10 : 33000))

# A proved function returns, so only a trusted one can promise what cannot be.
calls=-wp-no-smoke-dead-call
if grep -qwf <(awk '$1 == "contract" { print $2 }' proofs/trusted.txt) "$source"; then
  calls=-wp-smoke-dead-call
fi

# The saved state knows what is proved, so only the smoke tests are left to run.
if WHY3CONFIG=$folder/why3.conf frama-c -load "${log%.log}.state" -wp -wp-smoke-tests \
  -wp-no-smoke-dead-code "$calls" -wp-steps "$steps" -wp-smoke-timeout 60 \
  -wp-cache none "$@" >"$attempt" 2>&1 && ! grep -qE '\[Failed\]|Doomed' "$attempt"; then
  mv "$attempt" "$report"
  exit
fi
{
  grep -E -A2 '\[Failed\]|Doomed' "$attempt" || tail -n 20 "$attempt"
  echo "$source fails its smoke tests; see $attempt"
} >&2
exit 1
