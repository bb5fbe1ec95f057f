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
# shorten. It gets as many as the unit's hardest goal took, and a tenth more. A vacuous contract
# makes goals easy, so there is also a least number, well above what reading a goal takes.
provers=$(sed -n 's|^// WP: .*-wp-prover \([^ ]*\).*|\1|p' "$source")
case $provers in
  *[Zz]3*) least=1000000 ;;
  '') least=30000 ;;
  *) least=100000 ;;
esac
steps=$(awk -v most="$least" '
  /^  (CVC4|Z3)/ && match($0, /\([0-9]+\)/) && (n = substr($0, RSTART + 1) + 0) > most { most = n }
  END { print int(1.1 * most) }' "$log")
# Z3 counts much faster than CVC4, so in a unit that uses both, the clock stops CVC4.
seconds=60
[[ $provers != *,* ]] || seconds=3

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
