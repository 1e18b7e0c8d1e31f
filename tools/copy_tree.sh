#!/usr/bin/env bash
# Brings a copy of the checkout up to date in the folder $1, and leaves what was built there.
set -euo pipefail
cd "$(dirname "$0")/.."
tree=$1
mkdir -p "$tree"
files() { git ls-files -z --cached --others --exclude-standard | sort -z; }
# What has left the tree must leave the copy, or it would still be compiled or run.
touch "$tree/.copied"
files | comm -z -13 - "$tree/.copied" | (cd "$tree" && xargs -0 rm -f)
files | tee "$tree/.copied" | xargs -0 cp --parents --update --no-dereference -t "$tree"
