//! DuckDB's times for the queries of TPC-H, with no proof: what the answer alone costs.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::{Command, ExitCode};

use hs_query::{Kind, Table};
use hs_report::record::{Case, Details, Preset, Time};
use hs_report::{Report, Results, median};
use hs_text::units;

use super::{Failure, host, say};
use crate::tables::tpch;

/// The name of the program, and of the suite and the scheme in its results.
const DUCKDB: &str = "duckdb";
const RUNS: usize = 11;
/// Prints DuckDB's own clock, in microseconds. The timer of its shell counts whole milliseconds.
const READ_CLOCK: &str = "SELECT 'clock ' || epoch_us(now());";

/// Times the `duckdb` on the `PATH` on each TPC-H workload, at the sizes of the scale suite. It
/// writes `results/duckdb.json` in `root`, and draws the report there again.
pub fn time_duckdb(root: &Path) -> ExitCode {
    match measure(root).and_then(|results| write(&root.join("results"), results)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            eprintln!("error: {failure}");
            ExitCode::FAILURE
        }
    }
}

fn measure(root: &Path) -> Result<Results, Failure> {
    let version = run(&[], "SELECT version();")?.trim().to_owned();
    let method = format!(
        "on one thread, with the same rows and columns already in its memory, and no index. Each \
         time is the median of {RUNS} runs after a warm-up, from the text of the query to its \
         printed rows, with one reading of DuckDB's clock"
    );
    let mut results = host::blank_results(DUCKDB, root);
    results.presets.push(Preset::new(DUCKDB, &version, 0, "none: it proves nothing"));
    for (number, n) in tpch::MEASURED.into_iter().flat_map(|q| tpch::SIZES.map(|n| (q, n))) {
        let tables = tpch::tables(number, n)?;
        let runs_ns = time(&tables, tpch::sql(number))?;
        let case = Case::new(DUCKDB, &version, &tpch::workload(number), n as u64);
        say(&format!("{case}: {}", units::duration(median(&runs_ns))));

        let cells = |table: &Table| table.schema().rows() * table.schema().columns().len();
        let values: usize = tables.iter().map(|(_, table)| cells(table)).sum();
        let mut details = Details::new(case.clone(), values as u64, 64, 0);
        details.note = Some(method.clone());
        results.details.push(details);

        let fastest = runs_ns.iter().copied().fold(f64::MAX, f64::min);
        let slowest = runs_ns.iter().copied().fold(0.0, f64::max);
        // The runs are one burst, so they are samples and not rounds.
        let ns = [fastest, median(&runs_ns), slowest];
        results.times.push(Time::new(case, 1, "eval", ns, RUNS as u64));
    }
    Ok(results)
}

fn write(folder: &Path, results: Results) -> Result<(), Failure> {
    Report::updated(folder, results, |error| eprintln!("warning: not drawn: {error}"))?
        .write(folder)?;
    say(&format!("Open {}", folder.join("index.html").display()));
    Ok(())
}

/// The nanoseconds of each run of `sql`, but the first.
fn time(tables: &[(&str, Table)], sql: &str) -> Result<Vec<f64>, Failure> {
    let printed = run(tables, &format!("{sql}\n{READ_CLOCK}\n").repeat(RUNS + 1))?;
    let readings = printed.lines().filter_map(|line| line.strip_prefix("clock ")?.parse().ok());
    let readings: Vec<i64> = readings.collect();
    if readings.len() != RUNS + 1 || !readings.is_sorted_by(|a, b| a < b) {
        return Err(format!("duckdb's clock gave {readings:?} for {} runs", RUNS + 1).into());
    }
    Ok(readings.windows(2).map(|pair| (pair[1] - pair[0]) as f64 * 1e3).collect())
}

/// What DuckDB prints for `statements`, on one thread and with `tables` loaded.
fn run(tables: &[(&str, Table)], statements: &str) -> Result<String, Failure> {
    let folder = tempfile::tempdir()?;
    let mut script = String::from("SET threads = 1;\n");
    for (name, table) in tables {
        write_csv(&folder.path().join(format!("{name}.csv")), table)?;
        script += &load(name, table);
    }
    fs::write(folder.path().join("script.sql"), script + statements)?;
    let flags = ["-no-init", "-bail", "-list", "-noheader", "-f", "script.sql"];
    let output = Command::new(DUCKDB).args(flags).current_dir(&folder).output();
    let output = output.map_err(|error| {
        format!("cannot run duckdb: {error}; scripts/bench-duckdb.sh installs it")
    })?;
    if !output.status.success() {
        return Err(format!("duckdb failed: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

/// Labels as text, and all else as the integers that the table holds. TPC-H has no missing cell,
/// and no label with a quotation mark.
fn write_csv(path: &Path, table: &Table) -> io::Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    for row in 0..table.schema().rows() {
        for (index, column) in table.schema().columns().iter().enumerate() {
            let (cells, comma) = (table.cells(index), if index == 0 { "" } else { "," });
            let cell = cells.values()[row];
            match &column.kind {
                Kind::Category(labels) => write!(file, "{comma}\"{}\"", labels[cell as usize]),
                Kind::Text => write!(file, "{comma}\"{}\"", cells.labels()[cell as usize]),
                _ => write!(file, "{comma}{cell}"),
            }?;
        }
        writeln!(file)?;
    }
    file.flush()
}

/// The statement that reads what [`write_csv`] wrote, into the types of DuckDB's own TPC-H tables.
fn load(name: &str, table: &Table) -> String {
    let (mut written, mut typed) = (Vec::new(), Vec::new());
    for column in table.schema().columns() {
        let cell = &column.name;
        let (as_written, value) = match column.kind {
            Kind::Category(_) | Kind::Text => ("VARCHAR", cell.clone()),
            Kind::Date => ("INTEGER", format!("DATE '1970-01-01' + {cell}")),
            Kind::Number(2) => ("BIGINT", format!("({cell} * 0.01)::DECIMAL(15, 2)")),
            _ => ("BIGINT", cell.clone()),
        };
        written.push(format!("'{cell}': '{as_written}'"));
        typed.push(format!("{value} AS {cell}"));
    }
    let (written, typed) = (written.join(", "), typed.join(", "));
    format!(
        "CREATE TABLE {name} AS SELECT {typed}
        FROM read_csv('{name}.csv', auto_detect = false, header = false, columns = {{{written}}});\n"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[ignore = "needs duckdb"]
    fn duckdb_gets_the_rows_of_dbgen() {
        let printed = run(&tpch::tables(1, 60_000).unwrap(), "FROM lineitem LIMIT 1;").unwrap();
        assert_eq!(printed, "17|24710.35|0.04|0.02|N|O|1996-03-13\n");
    }

    #[test]
    #[ignore = "needs duckdb"]
    fn every_measured_query_is_timed_and_a_failure_is_reported() {
        for number in tpch::MEASURED {
            let runs_ns = time(&tpch::tables(number, 600).unwrap(), tpch::sql(number)).unwrap();
            assert_eq!(runs_ns.len(), RUNS);
        }
        let failure = time(&[], tpch::sql(1)).unwrap_err().to_string();
        assert!(failure.contains("lineitem does not exist"), "{failure}");
    }
}
