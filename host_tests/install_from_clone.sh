#!/usr/bin/env bash
# Clones the committed project, installs it by make and as a package, deletes the clone, and runs
# the tests of an installation on both. It builds everything again, so `make test` leaves it out.
set -euo pipefail

work=$(mktemp -d)
trap 'chmod -R u+w "$work"; rm -rf "$work"' EXIT
chmod 755 "$work"

git clone --quiet "file://$PWD" "$work/clone"
env -u MAKEFLAGS make -C "$work/clone" install deb PREFIX="$work/by make"
dpkg-deb --extract "$work"/clone/build/*.deb "$work/by package"
rm -rf "$work/clone"

for prefix in "$work/by make" "$work/by package/usr"; do
  FRAMEWALK_TEST_PREFIX=$prefix host_tests/run.sh 'Installed.*' build/system_tests
done
