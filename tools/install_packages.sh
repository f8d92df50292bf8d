#!/bin/sh
# Installs those of the Debian packages named that are missing, and says so first.
set -eu

if ! command -v dpkg-query >/dev/null; then
  echo "This system has no apt. Make sure that it has the like of Debian's $*" >&2
  exit 0
fi

missing=
for package in "$@"; do
  dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null |
    grep -qx installed || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

sudo=
[ "$(id -u)" -eq 0 ] || sudo=sudo
if [ -n "$sudo" ] && ! command -v sudo >/dev/null; then
  echo "Packages are missing, and so is sudo. As root, run: apt-get install$missing" >&2
  exit 1
fi

echo "Installing with ${sudo:+sudo }apt-get:$missing"
$sudo apt-get update -qq
# The list is split into words on purpose.
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
