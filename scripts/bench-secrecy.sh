#!/usr/bin/env bash
# Times homomorphic encryption: scripts/bench-secrecy.sh [full|smoke|redraw|check].
# See docs/secrecy.md.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/secrecy-venv.sh
exec "$python" -m secrecy "$@"
