# shellcheck shell=bash
# Makes the wheel, the Debian package and the tarball, all from one installation of the release build.

staged=build/package/prefix

# Prints the oldest glibc that has every symbol which the staged executables use.
oldest_glibc() {
  objdump --private-headers "$staged"/bin/* | grep -oP 'GLIBC_\K\d+\.\d+' | sort -V | tail -n 1
}

# The wheel's tag and the Debian package's Depends both promise this.
require_only_glibc() {
  local others
  others=$(objdump --private-headers "$staged"/bin/* |
    awk '$1 == "NEEDED" && $2 !~ /^(lib(c|m|dl|pthread|rt)\.so|ld-linux)/ { print $2 }')
  [[ -z $others ]] || die "the executables need ${others//$'\n'/, }, so they would not run" \
    "elsewhere. Install the static libraries, and leave SANDCELL_STATIC on."
}

# package_wheel GLIBC: pyproject.toml says what SANDCELL_STAGED_WHEEL does.
package_wheel() {
  SANDCELL_STAGED_WHEEL=1 SKBUILD_WHEEL_TAGS=py3-none-manylinux_${1/./_}_$(uname -m) \
    "$cache/package-venv/bin/python" -m pip wheel --quiet --disable-pip-version-check \
    --no-build-isolation --no-deps --no-index --wheel-dir dist .
}

# package_deb GLIBC
package_deb() {
  local root=build/package/deb
  mkdir -p "$root/DEBIAN"
  cp -a "$staged" "$root/usr"
  mv "$root"/usr/share/zsh/{site-functions,vendor-completions} # Where Debian's zsh looks.
  gzip -9 --no-name "$root/usr/share/man/man1/sandcell.1"
  cat LICENSE packaging/notices/NOTICE.md >"$root/usr/share/doc/sandcell/copyright"
  sed -e "s/@VERSION@/$(<VERSION)/" -e "s/@GLIBC@/$1/" \
    -e "s/@ARCHITECTURE@/$(dpkg --print-architecture)/" \
    -e "s/@SIZE@/$(du -sk "$root/usr" | cut -f1)/" \
    packaging/debian/control.in >"$root/DEBIAN/control"
  (cd "$root" && find usr -type f -exec md5sum {} + >DEBIAN/md5sums)
  dpkg-deb --root-owner-group --build "$root" dist >/dev/null
}

package_tarball() {
  local name
  name=sandcell-$(<VERSION)-linux-$(uname -m)
  tar --create --gzip --file "dist/$name.tar.gz" --directory "$staged" --sort name \
    --owner 0 --group 0 --numeric-owner --transform "s,^,$name/," bin lib share
}

make_packages() {
  need_packages scripts/packages/package.txt
  need_venv "$cache/package-venv" packaging/requirements.txt
  build release sandcell sandcell-guest manual
  rm -rf build/package dist/sandcell[-_]*
  mkdir -p dist
  cmake --install build --prefix "$staged" --strip >/dev/null
  require_only_glibc

  local glibc
  glibc=$(oldest_glibc)
  say "Packaging for glibc $glibc and later"
  package_wheel "$glibc"
  package_tarball
  if command -v dpkg-deb >/dev/null; then
    package_deb "$glibc"
  else
    say "Making no Debian package, because there is no dpkg-deb"
  fi
  ls -1 dist/sandcell[-_]*
}

dev_package() {
  (($# == 0)) || usage_error "package takes no arguments"
  make_packages
}

# install_clean_root DIRECTORY SUITE
install_clean_root() {
  local mirror components=main
  # shellcheck disable=SC2016 # apt expands it.
  mirror=$(apt-get indextargets --format '$(REPO_URI)' "Release: $2" 'Component: main' | sed -n 1p)
  [[ -n $mirror ]] || die "apt knows no mirror of $2. Run apt-get update, and try again."
  if grep -qx ID=ubuntu /etc/os-release; then components+=,universe; fi
  say "Installing a minimal $2 with debootstrap into $1"
  mkdir -p "$1"
  as_root rm -rf --one-file-system "$1/root"
  # What debootstrap mounts ends with its namespace, even if it is interrupted.
  as_root unshare --mount debootstrap --variant minbase --components "$components" \
    --include bubblewrap,python3,python3-venv "$2" "$1/root" "$mirror" >/dev/null
}

# The heavy tests install fresh packages in a clean system of this machine's release.
need_heavy_tools() {
  local suite
  suite=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
  need_packages scripts/packages/heavy.txt
  provide "$cache/clean-root" "$suite" install_clean_root "$cache/clean-root" "$suite"
  make_packages
  export SANDCELL_TEST_CLEAN_ROOT=$cache/clean-root/root SANDCELL_TEST_DIST=$PWD/dist
}
