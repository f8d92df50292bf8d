#!/bin/sh
# Prints the C table behind hls/support/embedded.h for the files named.
set -eu
echo '#include "support/embedded.h"'
echo 'const EmbeddedFile embedded_files[] = {'
for path in "$@"; do
  echo "{\"$path\", (const char[]){"
  od -An -v -td1 "$path" | sed 's/[0-9][0-9]*/&,/g'
  echo '0}},'
done
echo '{0, 0}};'
