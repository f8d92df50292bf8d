#!/bin/sh
# Runs a libFuzzer target for some seconds, from the files that its `// seeds:` lines name.
# usage: fuzz_parser.sh PROGRAM SOURCE SECONDS
set -eu
program=$1 source=$2 seconds=$3

corpus=$program.corpus
mkdir -p "$corpus"
# The patterns are expanded on purpose.
for seed in $(sed -n 's|^// seeds: ||p' "$source"); do
  cp "$seed" "$corpus/$(echo "$seed" | tr / -)"
done

# Arenas are freed after each input; what other libraries hold at a refusal is not.
ASAN_OPTIONS=detect_leaks=0:quarantine_size_mb=64 exec "$program" -max_total_time="$seconds" \
  -max_len=8192 -timeout=20 -rss_limit_mb=4096 -close_fd_mask=3 -verbosity=0 -print_final_stats=1 \
  -artifact_prefix="$program." "$corpus"
