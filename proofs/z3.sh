#!/bin/bash
# Usage: z3.sh GOAL [Z3 OPTION]...
# Z3, set up for quantifiers over arrays of structures, where a plain Z3 and CVC4 run out of time.
#
# Why3 gives it each definition as a quantifier with no trigger, so it unfolds definitions that no
# goal has used, and recursive ones without end. This adds annotations, which only steer the search:
# a definition's trigger is its own head, and a recursive one weighs enough to stop after two steps.
set -euo pipefail
# shellcheck disable=SC2016
annotate='
  s{(;;\ ((?:P_|L_|Load_|shift_)\w+?)(\x27|_)def\n \s*\(assert\s*\(forall\s*
     (\((?:[^()]++|(?4))*\))\s*) (?!\(!)((?4))}{
    my ($start, $name, $weight, $bound, $body) = ($1, $2, $3 eq "_" ? 35 : 1, $4, $5);
    my @variables = substr($bound, 1) =~ /\((\w+)\s+(?:\w+|\([^()]*\))\)/g;
    "$start(! $body :weight $weight :pattern (($name @variables)))"
  }gex'
exec z3 -smt2 -st auto_config=false smt.mbqi=false smt.case_split=3 smt.qi.eager_threshold=100 \
  smt.delay_units=true smt.arith.solver=2 smt.arith.nl=false smt.array.extensional=false "${@:2}" \
  <(perl -0pe "$annotate" "$1")
