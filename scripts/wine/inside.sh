#!/bin/sh
# Runs a Linux command in the folder of set-up.sh, where `wine` is, with the project at C:\project and only loopback
# for a network. Nothing outlives it.
# Usage, as root: inside.sh FOLDER PROJECT COMMAND…
set -eu

if [ "$$" != 1 ]; then exec unshare --mount --net --pid --fork --kill-child sh "$0" "$@"; fi
root=$1
project=$2
shift 2
# Not on Z:, where Wine shows Linux's files: Bun runs no plugin on that drive, and the tests' timeout is one.
mkdir -p "$root/root/.wine/drive_c/project" "$root/root/.wine/dosdevices"
ln -sfn ../drive_c "$root/root/.wine/dosdevices/c:"
ln -sfn / "$root/root/.wine/dosdevices/z:"
mount --bind "$project" "$root/root/.wine/drive_c/project"
mount --rbind /dev "$root/dev"
mount -t proc proc "$root/proc"
mount -t tmpfs tmpfs "$root/tmp"

# Wine's server is kept up, since each start of it takes seconds.
chroot "$root" /usr/bin/env -i HOME=/root PATH=/usr/sbin:/usr/bin LANG=C.UTF-8 \
  WINEPATH='Z:\opt\bin' WINEDEBUG=-all WINEDLLOVERRIDES="mscoree=;mshtml=" sh -c '
  ip link set lo up
  cd ~/.wine/drive_c/project
  wineserver --persistent
  wineboot >/dev/null 2>&1
  "$@"
  status=$?
  wineserver --kill
  exit $status' sh "$@"
