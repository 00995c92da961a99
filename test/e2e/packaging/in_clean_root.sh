#!/usr/bin/env bash
# in_clean_root.sh ROOT PACKAGES SCRATCH AS_ROOT AS_USER
#
# Runs two commands in a throw-away layer over ROOT, with PACKAGES at /packages. Only the second has
# stdin and stdout. Call it as root, in mount and pid namespaces of its own.
set -euo pipefail
root=$1 packages=$2 scratch=$3 as_root=$4 as_user=$5

mount -t tmpfs tmpfs "$scratch"
cd "$scratch"
mkdir changes work merged
mount -t overlay -o "lowerdir=$root,upperdir=changes,workdir=work" overlay merged
cd merged
cp -rL "$packages" packages
chmod -R a+rX packages
mount -t proc proc proc
mount --rbind /dev dev

# After a mere chroot, the kernel would refuse to make user namespaces.
pivot_root . mnt
cd /
hash -r
export PATH=/usr/sbin:/usr/bin
umount --lazy /mnt

useradd --create-home user
env -i PATH="$PATH" sh -ec "$as_root" </dev/null >&2
cd /home/user
exec setpriv --reuid user --regid user --clear-groups \
  env -i HOME=/home/user PATH=/usr/bin LANG=C.UTF-8 sh -ec "$as_user"
