#!/usr/bin/env bash
# Packs a release. `make dist` runs it, with the image's files and the folder to fill.
set -euo pipefail
root=$(realpath "$1")
rm -rf "$2"
mkdir -p "$2"
dist=$(realpath "$2")
source=$(realpath "$(dirname "$0")/..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

read -r _ version commit < <("$root/berth" --version | tr -d '()')

# The same files give the same bytes, whoever packs them.
pack() {
  tar --create --sort=name --owner=0 --group=0 --numeric-owner --mode=go=rX --mtime="@${SOURCE_DATE_EPOCH:-0}" "$@"
}

name=berth-$version-linux-amd64
mkdir -p "$work/$name/completions"
cp -r "$root/berth" "$root/licences" "$source/README.md" "$source/docs" "$work/$name"
ln -s berth "$work/$name/kubectl-berth"
for shell in bash fish zsh; do
  "$root/berth" completions "$shell" >"$work/$name/completions/berth.$shell"
done
pack --directory "$work" "$name" | gzip --no-name >"$dist/$name.tar.gz"

helm package "$source/deploy/berth" --version "$version" --app-version "$version" --destination "$dist" >/dev/null

# Moves standard input into the image's layout, and prints its descriptor.
blob() {
  cat >"$work/blob"
  read -r digest _ < <(sha256sum "$work/blob")
  printf '{"mediaType": "application/vnd.oci.image.%s", "digest": "sha256:%s", "size": %d}' "$1" "$digest" "$(wc -c <"$work/blob")"
  mv "$work/blob" "$work/image/blobs/sha256/$digest"
}

mkdir -p "$work/image/blobs/sha256"
pack --directory "$root" . >"$work/layer.tar"
read -r unpacked _ < <(sha256sum "$work/layer.tar")
layer=$(gzip --no-name <"$work/layer.tar" | blob layer.v1.tar+gzip)
config=$(blob config.v1+json <<JSON
{
  "architecture": "amd64",
  "os": "linux",
  "config": {
    "User": "65532:65532",
    "ExposedPorts": {"9000/tcp": {}},
    "Entrypoint": ["/berth"],
    "Cmd": ["serve", "--auth=token", "--listen=0.0.0.0:9000"],
    "Labels": {"org.opencontainers.image.version": "$version", "org.opencontainers.image.revision": "$commit"}
  },
  "rootfs": {"type": "layers", "diff_ids": ["sha256:$unpacked"]}
}
JSON
)
manifest=$(blob manifest.v1+json <<JSON
{"schemaVersion": 2, "mediaType": "application/vnd.oci.image.manifest.v1+json", "config": $config, "layers": [$layer]}
JSON
)
echo '{"imageLayoutVersion": "1.0.0"}' >"$work/image/oci-layout"
echo "{\"schemaVersion\": 2, \"manifests\": [$manifest]}" >"$work/image/index.json"
# Copying checks every digest. The image has no signature for a policy to ask for.
skopeo --insecure-policy copy --quiet "oci:$work/image" "oci-archive:$dist/berth-$version-image.tar:$version"

cd "$dist"
sha256sum berth-* >SHA256SUMS
cat SHA256SUMS
