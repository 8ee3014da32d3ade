//! Running `hs` as the three parties.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use ciborium::Value as Cbor;
use hs_core::envelope::Header;
use serde_json::Value;
use tempfile::TempDir;

pub const HS: &str = env!("CARGO_BIN_EXE_hs");

pub const TABLE: &str =
    "plot,rain,yield\nnorth,1.5,25\n\"east, low\",2.5,0\nsouth,-1,100\nwest,4,-200\n";

pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    #[track_caller]
    pub fn succeeds(self) -> Run {
        assert_eq!(self.code, Some(0), "{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn fails(self, code: i32, words: &str) -> Run {
        assert_eq!(self.code, Some(code), "{}{}", self.stdout, self.stderr);
        assert!(self.stderr.contains(words), "{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Folder {
        Folder(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    /// Runs a shell line here, in which `hs` is the binary under test and remembers no name.
    pub fn sh(&self, line: &str) -> Run {
        let folder = Path::new(HS).parent().unwrap().display();
        let path = format!("{folder}:{}", std::env::var("PATH").unwrap());
        let mut shell = Command::new("sh");
        let state = TempDir::new().unwrap();
        shell.args(["-c", line]).env("PATH", path).env("HS_STATE", state.path());
        let output = shell.current_dir(&self.0).output().unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Run {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    /// Every file and folder below, hidden ones too.
    pub fn listing(&self) -> String {
        self.sh("find . | sort").succeeds().stdout
    }

    /// Changes a file's body and makes its checksum right again, as a dishonest server would.
    pub fn forge(&self, name: &str, change: impl FnOnce(&mut Vec<Cbor>)) {
        let file = self.read(name);
        let mut rest = &file[..];
        let header = Header::read(&mut rest).unwrap();
        let mut body: Vec<Cbor> = header.read_body(rest).unwrap();
        change(&mut body);
        header.write(fs::File::create(self.path(name)).unwrap(), &body).unwrap();
    }
}

pub fn items(value: &mut Cbor) -> &mut Vec<Cbor> {
    value.as_array_mut().unwrap()
}

/// The manifest in the body of a proof.
pub fn manifest(body: &mut [Cbor]) -> &mut Vec<Cbor> {
    items(&mut items(&mut body[0])[0])
}

/// The outputs of the programs in the body of a proof.
pub fn outcome(body: &mut [Cbor]) -> &mut Vec<Cbor> {
    items(&mut body[1].as_map_mut().unwrap()[0].1)
}

/// Changes the numerator of the one number that a query's proof gives as its answer.
pub fn misstate(body: &mut [Cbor], numerator: u8) {
    let answer = body[1].as_map_mut().unwrap()[0].1.as_bytes_mut().unwrap();
    let mut fraction: Cbor = ciborium::from_reader(&answer[..]).unwrap();
    items(&mut fraction)[0] = vec![numerator].into();
    answer.clear();
    ciborium::into_writer(&fraction, answer).unwrap();
}

/// Keys that sign value by value, and are quick to make.
pub const BY_VALUE: &str = "--scheme power-sums";
/// Keys of the default scheme that are quick to make.
pub const SMALL: &str = "--max-values 16";

pub struct Parties {
    pub signer: Folder,
    pub server: Folder,
    pub verifier: Folder,
}

impl Parties {
    /// The signer has [`TABLE`] as `data.csv`, generates keys and hands two of them over.
    #[track_caller]
    pub fn new(keygen_flags: &str) -> Parties {
        let [signer, server, verifier] = [(); 3].map(|()| Folder::new());
        signer.write("data.csv", TABLE);
        signer.sh(&format!("hs keygen --out . {keygen_flags}")).succeeds();
        for (party, key) in [(&server, "evaluation.key"), (&verifier, "verifying.key")] {
            party.write(key, signer.read(key));
            fs::remove_file(signer.path(key)).unwrap();
        }
        Parties { signer, server, verifier }
    }

    pub fn try_sign(&self, flags: &str) -> Run {
        self.signer
            .sh(&format!("hs sign data.csv --key signing.key --dataset farm --out signed {flags}"))
    }

    #[track_caller]
    pub fn sign(&self, flags: &str) -> Run {
        let run = self.try_sign(flags).succeeds();
        self.server.write("signed", self.signer.read("signed"));
        run
    }

    pub fn try_eval(&self, function: &str) -> Run {
        self.server
            .sh(&format!("hs eval signed --key evaluation.key --out proof --function {function}"))
    }

    #[track_caller]
    pub fn eval(&self, function: &str) {
        self.try_eval(function).succeeds();
        self.verifier.write("proof", self.server.read("proof"));
    }

    pub fn verify(&self, function: &str) -> Run {
        self.verifier.sh(&format!(
            "hs verify proof --key verifying.key --dataset farm --function {function}"
        ))
    }

    /// The verifier's JSON for a function that the server proved.
    #[track_caller]
    pub fn proved(&self, function: &str) -> Value {
        self.eval(function);
        self.verify(&format!("{function} --json")).succeeds().json()
    }

    /// Has the server prove a query, and hands the verifier any proof that comes of it.
    pub fn eval_query(&self, sql: &str) -> Run {
        self.server.write("q.sql", sql);
        let run =
            self.server.sh("hs eval signed --key evaluation.key --out proof --query-file q.sql");
        if run.code == Some(0) {
            self.verifier.write("proof", self.server.read("proof"));
        }
        run
    }

    pub fn verify_query(&self, sql: impl AsRef<[u8]>, flags: &str) -> Run {
        self.verifier.write("q.sql", sql);
        let verify = "hs verify proof --key verifying.key --dataset farm --query-file q.sql";
        self.verifier.sh(&format!("{verify} {flags}"))
    }

    /// The verifier's JSON for a query that the server proved.
    #[track_caller]
    pub fn answered(&self, sql: &str) -> Value {
        self.eval_query(sql).succeeds();
        self.verify_query(sql, "--json").succeeds().json()
    }

    /// Parties with [`SMALL`] keys, who have signed this table.
    #[track_caller]
    pub fn with_table(table: &str, flags: &str) -> Parties {
        let parties = Parties::new(SMALL);
        parties.signer.write("data.csv", table);
        parties.sign(flags);
        parties
    }

    /// Parties with [`BY_VALUE`] keys, who have got as far as a proof of the mean of `rain`.
    pub fn with_mean() -> Parties {
        let parties = Parties::new(BY_VALUE);
        parties.sign("--column rain");
        parties.eval("mean");
        parties
    }
}
