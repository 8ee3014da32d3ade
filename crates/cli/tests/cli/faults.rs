//! Nothing is lost or left half written when a command fails.

use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use crate::parties::{Folder, HS, Parties};

const KEYS: [&str; 3] = ["signing.key", "evaluation.key", "verifying.key"];
/// Files may have 512 bytes. Past that a write fails as on a full disk, or else the process dies.
const FULL_DISK: &str = "trap '' XFSZ; ulimit -f 1;";
const KILLED_WRITING: &str = "ulimit -c 0; ulimit -f 1; exec";

fn key_pairs(folder: &Folder, keys: &str) -> [String; 3] {
    KEYS.map(|key| {
        let run = folder.sh(&format!("hs inspect {keys}/{key} --json")).succeeds();
        run.json()["key_fingerprint"].to_string()
    })
}

#[test]
fn keys_are_replaced_only_by_force_and_only_together() {
    for (keys, neighbour) in [("keys", "notes"), ("keys", "keys/notes"), (".", "notes")] {
        let folder = Folder::new();
        folder.sh(&format!("hs keygen --out {keys} && touch {neighbour}")).succeeds();
        let (old, listing) = (key_pairs(&folder, keys), folder.listing());
        folder.sh(&format!("hs keygen --out {keys}")).fails(2, "--force");
        assert_eq!(key_pairs(&folder, keys), old);

        folder.sh(&format!("umask 0; hs keygen --out {keys} --force")).succeeds();
        let new = key_pairs(&folder, keys);
        assert!(new[0] != old[0] && new.iter().all(|pair| *pair == new[0]));
        assert_eq!(folder.listing(), listing);
        let secret = folder.path(keys).join(KEYS[0]).metadata().unwrap();
        assert_eq!(secret.permissions().mode() & 0o777, 0o600);
    }
}

#[test]
fn an_output_never_replaces_a_key_or_an_input() {
    let signer = Parties::new("").signer;
    for out in ["signing.key", "./data.csv"] {
        let before = signer.read(out);
        let sign = format!("hs sign data.csv --key signing.key --dataset d --column 2 --out {out}");
        signer.sh(&sign).fails(2, "another --out");
        assert_eq!(signer.read(out), before);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_or_a_kill_leaves_everything_as_it_was() {
    let folder = Folder::new();
    let sign = "hs sign data --key keys/signing.key --dataset d --out";
    folder.sh(&format!("seq 50 > data && hs keygen --out keys && {sign} signed")).succeeds();
    let state = || (folder.listing(), key_pairs(&folder, "keys"), folder.read("signed"));
    let before = state();
    for command in [
        "hs keygen --scheme cft22 --max-values 4 --out keys --force",
        "hs keygen --scheme cft22 --max-values 4 --out new/keys",
        &format!("{sign} signed"),
        &format!("{sign} other"),
    ] {
        folder.sh(&format!("{FULL_DISK} {command}")).fails(2, "cannot write");
        assert_eq!(folder.sh(&format!("{KILLED_WRITING} {command}")).code, None);
        assert!(state() == before, "{command}");
    }
    folder.sh(&format!("{sign} /dev/full")).fails(2, "No space");
    folder.sh(&format!("{sign} absent/signed")).fails(2, "absent/signed");
}

#[test]
fn a_closed_pipe_is_an_error_and_no_panic() {
    let verifier = Parties::with_mean().verifier;
    for arguments in [
        "verify proof --key verifying.key --dataset farm --function mean --json",
        "inspect proof",
        "schemes",
        "completions bash",
        "--help",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut hs = Command::new(HS);
        hs.args(arguments.split(' ')).current_dir(verifier.path("")).stdin(Stdio::null());
        let status = hs.stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
        assert_eq!(status.code(), Some(2), "{arguments}");
    }
}
