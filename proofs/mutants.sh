#!/bin/bash
# Usage: mutants.sh TABLE FOLDER [PATTERN]
# Plants each bug of TABLE (or of its lines that match PATTERN) in a scratch copy of ref/, and proves
# the one function again. FOLDER holds what `make prove` left.
set -euo pipefail
table=$1 folder=$(realpath "$2") pattern=${3:-.}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -r ref spec proofs "$scratch"
attempt=$scratch/mutant.attempt

# Prints $file with $old replaced by $new. Fails unless $function has $old exactly once.
plant() {
  name=$function old=$old new=$new awk '
    $0 ~ "^[a-z][^(]*[ *]" ENVIRON["name"] "\\(" { inside = 1 }
    inside && (at = index($0, ENVIRON["old"])) {
      rest = substr($0, at + length(ENVIRON["old"]))
      found += 1 + (index(rest, ENVIRON["old"]) > 0)
      $0 = substr($0, 1, at - 1) ENVIRON["new"] rest
    }
    /^}|^[a-z].*}$/ { inside = 0 }
    { print }
    END { exit found != 1 }' "$file"
}

# The most steps that a prover took on a goal of $function, when `make prove` proved it.
steps_taken() {
  awk -v goal="Goal typed_${function}_" '
    index($0, goal) && match($0, /\([0-9]+\)/) && (steps = substr($0, RSTART + 1) + 0) > most {
      most = steps
    }
    END { print most + 0 }' "$folder/${file%.c}.log"
}

# Usage: prove SECONDS CACHE-MODE
prove() (
  cd "$scratch"
  rm -f "$attempt"
  proofs/unit.sh "$file" mutant.log "$folder" -wp-fct "$function" -wp-steps "$steps" \
    -wp-timeout "$1" -wp-cache "$2" 2>/dev/null
)

# Sets $verdict to killed, survived or error, and $detail. A prover gets three times the steps that
# the original needed, and a busy machine does not shorten those. It may also run out of time, which
# counts only if the original is then proved afresh in half of it.
try() {
  verdict=error detail="the original is not proved"
  [[ -f $folder/${file%.c}.log ]] || return 0
  steps=$(steps_taken)
  steps=$((steps > 30000 ? 3 * steps : 90000))
  [[ $original == "$file $function" ]] || prove 20 replay || return 0
  original="$file $function"

  detail="the old text is not in the function exactly once"
  plant >"$scratch/$file" || return 0
  verdict=survived detail=
  if prove 20 replay; then return; fi
  verdict=error detail="it does not compile, or Frama-C failed"
  grep -qs '^\[wp\] Proved goals' "$attempt" || return 0

  verdict=killed
  detail=$(awk '/Goal typed_/ && !/: Valid/ { sub(/.*Goal typed_/, ""); print $1; exit }' "$attempt")
  grep -qE ': +(Timeout|Failed)' "$attempt" || return 0
  cp "$file" "$scratch/$file"
  prove 10 none || verdict=error detail="the original times out too: the machine is too busy"
}

original='' bugs=0 killed=0 wrong=0
while IFS=$'\t' read -r -u 3 file function old new meaning; do
  try
  cp "$file" "$scratch/$file"
  printf '  %-8s %s: %s%s\n' "$verdict" "$function" "$meaning" "${detail:+ [$detail]}"
  if [[ $meaning == harmless* ]]; then
    [[ $verdict == survived ]] || wrong=$((wrong + 1))
  else
    bugs=$((bugs + 1))
    [[ $verdict != killed ]] || killed=$((killed + 1))
  fi
done 3< <(grep -v -e '^#' -e '^$' "$table" | grep -E -e "$pattern")

echo "Mutants killed by the proofs: $killed / $bugs"
((wrong == 0)) || echo "Harmless changes that did not survive: $wrong" >&2
((bugs > 0 && killed == bugs && wrong == 0))
