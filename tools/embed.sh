#!/bin/sh
# Prints the C table behind hls/support/embedded.h. The first argument is the build folder, which is
# left out of the paths of the files that follow.
set -eu
build=$1
shift
echo '#include "support/embedded.h"'
echo 'const EmbeddedFile embedded_files[] = {'
for path in "$@"; do
  echo "{\"${path#"$build"/}\", $(wc -c <"$path"), (const char[]){"
  od -An -v -td1 "$path" | sed 's/[0-9][0-9]*/&,/g'
  echo '0}},'
done
echo '{0, 0, 0}};'
