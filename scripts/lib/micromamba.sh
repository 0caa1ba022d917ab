# shellcheck shell=bash
# Finds a conda-compatible installer.

micromamba_url=https://github.com/mamba-org/micromamba-releases/releases/download/2.9.0-0/micromamba-linux-64
micromamba_sha256=366cd9cd8be14df1ab8ed50352a82111082a36686b2d389fdb79a92c3fafb3e3

# find_installer CACHE: prints the path of micromamba, mamba or conda. Where the PATH has none, it
# is the pinned micromamba, fetched into CACHE.
find_installer() {
  local name fetched=$1/bin/micromamba
  for name in micromamba mamba conda; do
    type -P "$name" && return
  done
  if [[ ! -x $fetched ]]; then
    echo "zouave: fetching $micromamba_url" >&2
    mkdir -p "$1/bin"
    if ! curl --fail --location --silent --show-error --output "$fetched.part" "$micromamba_url"; then
      echo "zouave: cannot fetch micromamba; put micromamba, mamba or conda on the PATH" >&2
      return 1
    fi
    if [[ $(sha256sum <"$fetched.part") != "$micromamba_sha256  -" ]]; then
      rm "$fetched.part"
      echo "zouave: the checksum of the fetched micromamba is wrong" >&2
      return 1
    fi
    chmod +x "$fetched.part"
    mv "$fetched.part" "$fetched"
  fi
  echo "$fetched"
}
