//! Answers against DuckDB's. `scripts/test.sh` installs it and runs these.

mod fixed;
mod random;
mod shell;
mod tpch;
