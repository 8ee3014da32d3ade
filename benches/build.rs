//! Passes on the compiler flags that FLINT's `configure` chose, since they change BF11's times.

use std::path::Path;
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let Some(include) = env::var_os("DEP_FLINT_INCLUDE_DIR") else { return };
    // flint3-sys builds in a copy of the sources, beside the folder that it installs to.
    let sources = Path::new(&include).with_file_name("flint");
    let read = |name| fs::read_to_string(sources.join(name)).unwrap_or_default();
    let (version, makefile) = (read("VERSION"), read("Makefile"));
    let build = match makefile.lines().find_map(|line| line.strip_prefix("_CFLAGS:=")) {
        Some(flags) => {
            let flags = flags.split_whitespace().filter(|flag| !flag.starts_with("-W"));
            format!("FLINT {} with {}", version.trim(), flags.collect::<Vec<_>>().join(" "))
        }
        None => "a FLINT whose flags are not known".into(),
    };
    println!("cargo::rustc-env=FLINT_BUILD={build}");
}
