#!/bin/sh
# Makes ./configure. A release tarball has it already.
set -eu
cd "$(dirname "$0")"
autoreconf --install
