#!/bin/sh
# Installs the programs that the deployment's tests need into the given folder, from conda-forge.
set -eu
target=$1

command -v micromamba >/dev/null || { echo "Without micromamba, the tests of the manifests are skipped."; exit; }
micromamba create -q -y -p "$(realpath -m "$target")" -c conda-forge \
    kustomize=5.8.1 docker-compose=5.5.1 kubernetes-server=1.34.3 etcd=3.4.16 || { rm -rf "$target"; exit 1; }
