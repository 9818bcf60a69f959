# Sourced by scripts that work in a Debian root, whose folder they name in $root.

# In a mount namespace of its own, so that no mount outlives the command.
inside() {
  unshare -m bash -ec '
    mkdir -p "$0/checkout"
    mount -t proc proc "$0/proc"
    mount --rbind /dev "$0/dev"
    mount --bind . "$0/checkout"
    mount -t tmpfs tmpfs "$0/tmp"
    exec chroot "$0" env -i -C /checkout HOME=/tmp PATH=/usr/sbin:/usr/bin LANG=C.UTF-8 \
      DEBIAN_FRONTEND=noninteractive "$@"' "$root" "$@"
}
