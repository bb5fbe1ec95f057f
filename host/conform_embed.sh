#!/bin/sh
# Writes the C source of host_suite, which holds the files that are named.
set -eu

echo '#include "host/conform.h"'
echo 'const host_suite_file host_suite[] = {'
for file; do
  echo "{\"$file\","
  od -An -v -tx1 "$file" | sed 's/ /\\x/g; s/.*/"&"/'
  echo ", $(wc -c < "$file")},"
done
echo '};'
echo "const size_t host_suite_size = $#;"
