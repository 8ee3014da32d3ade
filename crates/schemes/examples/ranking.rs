//! A verifiable ranking that publishes scores, and no grades.
//!
//! A university signs its grades. An untrusted publisher ranks the students by weighted average.
//! Anyone with the verifying key checks each entry and the order, and under `sumcheck` learns
//! each score and nothing else. Any other scheme runs too, but then a verifier can test guesses of
//! the grades against the proofs.
//!
//! ```text
//! cargo run --release -p hs-schemes --example ranking
//! cargo run --release -p hs-schemes --features bf11 --example ranking -- bf11/n64 --allow-insecure
//! ```

use std::{cmp::Ordering, env, process::ExitCode};

use hs_core::{
    BigInt, DatasetId, EvaluationKey, Keys, Program, Proof, Scheme, SignedDataset, VerifyingKey,
    rng,
};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const DATASET: &str = "final grades";
const STUDENTS: usize = 4;
const COURSES: usize = 3;

/// Public: the credits of each student's courses. A verifier takes them from the university.
const CREDITS: [[i64; COURSES]; STUDENTS] = [[10, 5, 5], [5, 5, 5], [10, 10, 5], [10, 5, 10]];

/// Made up. The dataset holds them row by row.
const GRADES: [[i64; COURSES]; STUDENTS] = [[71, 88, 64], [93, 85, 90], [58, 79, 97], [84, 91, 80]];

/// One line of the ranking. The average is `points` over the student's credits.
#[derive(Clone)]
struct Entry<S: Scheme> {
    student: usize,
    points: BigInt,
    proof: Proof<S>,
}

impl<S: Scheme> Entry<S> {
    /// Puts the higher average first, comparing exactly.
    fn rank_against(&self, other: &Self) -> Ordering {
        (&other.points * credits(self.student)).cmp(&(&self.points * credits(other.student)))
    }
}

fn credits(student: usize) -> i64 {
    CREDITS[student].iter().sum()
}

/// `Σ credits·grade` over one student's slots.
fn points_of(student: usize) -> Result<Program> {
    let weights = [&vec![0; student * COURSES][..], &CREDITS[student]].concat();
    Ok(Program::weighted_sum(&weights)?)
}

/// The university.
fn sign<S: Scheme>(scheme: &S, allow_insecure: bool) -> Result<(Keys<S>, SignedDataset<S>)> {
    // A key that serves the sum over all students serves each student's part of it.
    let limits = scheme.limits_for(&Program::weighted_sum(CREDITS.as_flattened())?, 0..=100)?;
    let limits = if allow_insecure { limits.allow_insecure() } else { limits };
    let keys = scheme.keygen(&limits, &mut rng::system())?;
    let grades = GRADES.as_flattened();
    let signed = scheme.sign(&keys.signing, DATASET.as_bytes(), grades, &mut rng::system())?;
    Ok((keys, signed))
}

/// The publisher, who has the evaluation key and the signed grades.
fn rank<S: Scheme>(
    scheme: &S,
    key: &EvaluationKey<S>,
    signed: &SignedDataset<S>,
) -> Result<Vec<Entry<S>>> {
    let entry = |student| {
        let (mut result, proof) = scheme.eval(key, signed, &points_of(student)?)?;
        Ok(Entry { student, points: result.remove(0), proof })
    };
    let mut ranking = (0..STUDENTS).map(entry).collect::<Result<Vec<_>>>()?;
    ranking.sort_by(Entry::rank_against);
    Ok(ranking)
}

/// Anyone, with the verifying key and the credits.
fn verify<S: Scheme>(scheme: &S, key: &VerifyingKey<S>, ranking: &[Entry<S>]) -> Result<()> {
    let mut students: Vec<usize> = ranking.iter().map(|entry| entry.student).collect();
    students.sort_unstable();
    if !students.into_iter().eq(0..STUDENTS) {
        return Err("the ranking does not list each student once".into());
    }
    let dataset = DatasetId::new(DATASET, STUDENTS * COURSES);
    for Entry { student, points, proof } in ranking {
        scheme
            .verify(key, &dataset, &points_of(*student)?, std::slice::from_ref(points), proof)
            .map_err(|error| format!("student {student}: {error}"))?;
        // If the grades were signed twice, a publisher could pick a version for each student.
        if proof.fingerprint() != ranking[0].proof.fingerprint() {
            return Err("the entries come from different signings".into());
        }
    }
    if !ranking.is_sorted_by(|above, below| above.rank_against(below).is_le()) {
        return Err("the entries are out of order".into());
    }
    Ok(())
}

/// Verifies an honest ranking, and fails unless each dishonest one is refused.
fn demonstrate<S: Scheme>(scheme: &S, allow_insecure: bool) -> Result<()> {
    let (keys, signed) = sign(scheme, allow_insecure)?;
    let description = scheme.describe();
    println!("{}/{}, {}", S::NAME, description.preset, keys.verifying.info().security());
    description.caveat.iter().for_each(|caveat| println!("{caveat}"));
    match description.hiding {
        true => println!("The proofs show each score, and no grade."),
        false => println!("Do not publish these proofs: they give the grades away."),
    }

    let ranking = rank(scheme, &keys.evaluation, &signed)?;
    verify(scheme, &keys.verifying, &ranking)?;
    for (place, entry) in (1..).zip(&ranking) {
        let average = f64::from(i32::try_from(&entry.points)?) / credits(entry.student) as f64;
        println!("{place}. student {}  {average:.2}  verified", entry.student);
    }

    let (mut raised, mut swapped, mut mixed) = (ranking.clone(), ranking.clone(), ranking.clone());
    raised[0].points += 1;
    swapped.swap(1, 2);
    let grades = GRADES.as_flattened();
    let again = scheme.sign(&keys.signing, DATASET.as_bytes(), grades, &mut rng::system())?;
    mixed[1] = rank(scheme, &keys.evaluation, &again)?.remove(1);
    for (cheat, ranking) in [
        ("a raised average", &raised[..]),
        ("two places swapped", &swapped),
        ("the winner left out", &ranking[1..]),
        ("two signings mixed", &mixed),
    ] {
        match verify(scheme, &keys.verifying, ranking) {
            Ok(()) => return Err(format!("a ranking with {cheat} was accepted").into()),
            Err(reason) => println!("refused {cheat}: {reason}"),
        }
    }
    Ok(())
}

/// Runs the first preset that matches `scheme` or `scheme/preset`.
struct Choice<'a> {
    name: &'a str,
    allow_insecure: bool,
    known: Vec<String>,
    outcome: Option<Result<()>>,
}

impl hs_schemes::Visitor for Choice<'_> {
    fn visit<S: Scheme>(&mut self, scheme: S) {
        let full_name = format!("{}/{}", S::NAME, scheme.describe().preset);
        if self.outcome.is_none() && [S::NAME, &full_name].contains(&self.name) {
            self.outcome = Some(demonstrate(&scheme, self.allow_insecure));
        }
        self.known.push(full_name);
    }
}

fn run(name: &str, allow_insecure: bool) -> Result<()> {
    let mut choice = Choice { name, allow_insecure, known: Vec::new(), outcome: None };
    hs_schemes::for_each(&mut choice);
    let known = choice.known.join(", ");
    choice.outcome.unwrap_or_else(|| Err(format!("no scheme {name:?}; choose from {known}").into()))
}

fn main() -> ExitCode {
    let words: Vec<String> = env::args_os().skip(1).map(|w| w.to_string_lossy().into()).collect();
    let outcome = match &words[..] {
        [] => run("sumcheck", false),
        [name] => run(name, false),
        [name, flag] if flag == "--allow-insecure" => run(name, true),
        _ => Err("usage: ranking [SCHEME[/PRESET] [--allow-insecure]]".into()),
    };
    outcome
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

#[cfg(test)]
mod tests {
    use super::run;

    #[test]
    fn each_scheme_accepts_the_honest_ranking_and_refuses_the_others() {
        for name in ["sumcheck", "plain", "power-sums", "cft22", "bcfl23", "gvw15"] {
            run(name, false).unwrap_or_else(|error| panic!("{name}: {error}"));
        }
        assert!(run("unknown", false).unwrap_err().to_string().contains("cft22/default"));
    }

    #[cfg(feature = "bf11")]
    #[test]
    fn bf11_runs_only_with_the_opt_in() {
        run("bf11/n64", true).unwrap();
        assert!(run("bf11/n64", false).unwrap_err().to_string().contains("insecure"));
    }
}
