#!/bin/bash
# Compares an engine with the reference on one of the worlds in tests/worlds, each of which
# names its own options.
#
#   tests/worlds/compare.sh ENGINE WORLD AGENTS CYTO...
set -eu
read -ra options < <(sed -n 's/^; Options://p' "$2")
echo "$2, $3 agents"
exec "${@:4}" diff "$2" --engine ref --engine "$1" --agents "$3" "${options[@]}"
