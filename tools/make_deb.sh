#!/bin/sh
# Packs a tree that `make install` has filled as a Debian package, which goes beside that tree.
# usage: make_deb.sh TREE 'PACKAGES NEEDED' 'PACKAGES RECOMMENDED'
set -eu
umask 022
cd "$1"

with_commas() { echo "$1" | sed 's/ /, /g'; }

# dpkg-shlibdeps insists on a source package's folder.
mkdir debian DEBIAN
touch debian/control
libraries=$(dpkg-shlibdeps -O usr/bin/weft | sed 's/^shlibs:Depends=//')
rm -r debian
test -n "$libraries"
gzip -9n usr/share/man/man1/weft.1

cat > DEBIAN/control <<END
Package: weft
Version: $(usr/bin/weft --version | cut -d' ' -f2)
Architecture: $(dpkg --print-architecture)
Maintainer: The weft project
Installed-Size: $(du -sk usr | cut -f1)
Depends: $libraries, $(with_commas "$2")
Recommends: $(with_commas "$3")
Section: electronics
Priority: optional
Description: high-level synthesis from C to Verilog
 weft turns a C function, a data-flow graph, an actor network or a system of
 recurrence equations into Verilog, and co-simulates that against its source.
END
dpkg-deb -Zgzip --root-owner-group --build . ..
