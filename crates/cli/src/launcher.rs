//! How `hs` starts another process of itself.

use std::ffi::OsString;
use std::process::Command;
use std::sync::OnceLock;
use std::{env, io};

static HOST: OnceLock<(OsString, Vec<OsString>)> = OnceLock::new();

/// Says that `hs` runs inside another program, such as Python, and that this `program` with these
/// first `arguments` starts it. Only the first call counts.
pub fn started_by(program: OsString, arguments: Vec<OsString>) {
    HOST.get_or_init(|| (program, arguments));
}

/// `hs`, with no arguments of its own yet.
pub fn command() -> io::Result<Command> {
    let Some((program, arguments)) = HOST.get() else {
        return env::current_exe().map(Command::new);
    };
    let mut command = Command::new(program);
    command.args(arguments);
    Ok(command)
}
