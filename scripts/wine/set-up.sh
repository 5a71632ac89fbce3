#!/bin/sh
# Puts Debian 13 with Wine 10 into a folder, once. Debian 12's Wine 8 cannot start Bun.
# Usage, as root: set-up.sh FOLDER
set -eu

root=$1
[ -e "$root/.ready" ] && exit 0
command -v debootstrap >/dev/null || {
  echo "Wine is set up with debootstrap, which is not on PATH. Install it: apt-get install debootstrap" >&2
  exit 2
}

# The mounts that debootstrap makes end with the namespace, however it ends.
if [ ! -e "$root/.bootstrapped" ]; then
  mkdir -p "$root"
  unshare --mount --pid --fork --kill-child debootstrap --variant=minbase trixie "$root"
  touch "$root/.bootstrapped"
fi
DEBIAN_FRONTEND=noninteractive unshare --mount --pid --fork --kill-child --mount-proc="$root/proc" chroot "$root" sh -ec '
  apt-get update -qq
  apt-get install -y -qq -o Dpkg::Options::=--force-unsafe-io --no-install-recommends wine wine64 iproute2
  apt-get clean'
touch "$root/.ready"
