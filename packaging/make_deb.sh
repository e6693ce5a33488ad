#!/usr/bin/env bash
# Usage: make_deb.sh TREE VERSION PACKAGE
# Packs TREE, which holds an installation under usr/, as a Debian package.
set -euo pipefail
umask 022

tree=$1 version=$2 package=$3
documents=$tree/usr/share/doc/framewalk
cat "$documents/LICENSE" <(echo) "$documents/docs/licences.md" >"$documents/copyright"

# dpkg-shlibdeps names the packages of the shared libraries. It wants a debian/control to exist.
mkdir "$tree/DEBIAN" "$tree/debian"
touch "$tree/debian/control"
libraries=$(cd "$tree" && dpkg-shlibdeps -O "$PWD/usr/bin/framewalk")
rm -r "$tree/debian"

sed -e "s/@VERSION@/$version/" -e "s/@LIBRARIES@/${libraries#*=}/" \
  -e "s/@SIZE@/$(du -sk --apparent-size "$tree/usr" | cut -f1)/" \
  "$(dirname "$0")/control" >"$tree/DEBIAN/control"
(cd "$tree" && find usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)

# Most demos hold the same parts of glibc, and zstd's window reaches from one to the next.
dpkg-deb --root-owner-group -Zzstd -z9 --build "$tree" "$package" >/dev/null
