//! One preset's place in a benchmark.

use std::fmt;

use hs_core::{Description, Scheme, Security};
use hs_query::TableScheme;
use hs_report::record::Preset;

use super::Failure;
use super::family::Instance;
use super::floor::{Case, Floor, Operation};
use super::programs::ProgramCase;
use super::queries::QueryCase;
use super::settings::{Suite, VALUE_BITS};
use super::standard;
use super::subject::{Stop, Subject};
use super::table_family::TableInstance;
use super::task::Task;

#[derive(Clone, Debug)]
pub(super) struct Planned {
    pub suite: Suite,
    pub workload: String,
    pub n: usize,
    pub giant: bool,
}

type Open = dyn Fn(Instance, Option<u32>) -> Result<Box<dyn Subject>, Stop>;
type OpenTable = dyn Fn(TableInstance) -> Result<Box<dyn Subject>, Stop>;

/// A preset, and the cases to measure it on.
#[must_use]
pub struct Entry {
    pub(super) scheme: &'static str,
    pub(super) description: Description,
    pub(super) plan: Vec<Planned>,
    pub(super) floors: fn(&Case, Operation, &mut Floor<'_>),
    open: Box<Open>,
    /// Only for a [`TableScheme`].
    pub(super) open_table: Option<Box<OpenTable>>,
    keygen_seeds: Option<u32>,
    build: Option<String>,
    value_bits: Vec<(String, u32)>,
}

impl Entry {
    /// The standard cases of every suite. A case that the scheme refuses becomes a row with the
    /// reason, so a scheme need not serve them all.
    pub fn new<S: Scheme>(scheme: S) -> Self {
        let entry = Self {
            scheme: S::NAME,
            description: scheme.describe(),
            plan: Vec::new(),
            keygen_seeds: None,
            floors: |_, _, _| {},
            open: Box::new(move |instance, seeds| {
                Ok(Box::new(ProgramCase::new(scheme.clone(), instance, seeds)?))
            }),
            open_table: None,
            build: None,
            value_bits: Vec::new(),
        };
        standard::CASES
            .into_iter()
            .fold(entry, |entry, (suite, workload, n)| entry.sizes(suite, workload, n))
    }

    /// As [`Self::new`], and the preset also runs every workload on tables: the standard ones, if
    /// the feature `tables` is on, and each [`TableFamily`](super::TableFamily) that is added.
    pub fn with_tables<S: TableScheme>(scheme: S) -> Self {
        let entry = Self::new(scheme.clone());
        let open: Box<OpenTable> =
            Box::new(move |instance| Ok(Box::new(QueryCase::new(scheme.clone(), instance))));
        Self { open_table: Some(open), ..entry }
    }

    /// Replaces this preset's own sizes at which `suite` runs the workload of this name.
    pub fn sizes(mut self, suite: Suite, workload: &str, sizes: &[usize]) -> Self {
        self.plan.retain(|case| (case.suite, &*case.workload) != (suite, workload));
        self.plan.extend(sizes.iter().map(|&n| Planned {
            suite,
            workload: workload.into(),
            n,
            giant: false,
        }));
        self
    }

    /// Adds to the scale suite a case so slow that by default it runs only on all cores.
    pub fn giant(mut self, workload: &str, n: usize) -> Self {
        self.plan.push(Planned { suite: Suite::Scale, workload: workload.into(), n, giant: true });
        self
    }

    /// Drops the cases that `suite` has so far.
    pub fn without(mut self, suite: Suite) -> Self {
        self.plan.retain(|case| case.suite != suite);
        self
    }

    /// Runs `workload` on unsigned values of `bits` bits, from 1 to 63. The report says so.
    /// `HS_BENCH_BITS` takes precedence.
    pub fn value_bits(mut self, workload: &str, bits: u32) -> Self {
        self.value_bits.push((workload.into(), bits));
        self
    }

    /// Says that key generation is a random search, to be timed over `seeds` seeds in every round.
    pub fn keygen_seeds(self, seeds: u32) -> Self {
        Self { keygen_seeds: Some(seeds), ..self }
    }

    /// Records how a native library under the scheme was compiled. Runs with different builds are
    /// not pooled, and `hs diff` points the difference out.
    pub fn built_with(self, build: &str) -> Self {
        Self { build: Some(build.into()), ..self }
    }

    /// Gives the function that states each operation's [`Floor`] on a standard workload. It runs on
    /// one thread.
    pub fn floors(self, floors: fn(&Case, Operation, &mut Floor<'_>)) -> Self {
        Self { floors, ..self }
    }

    pub(super) fn name(&self) -> String {
        format!("{}/{}", self.scheme, self.description.preset)
    }

    /// Refuses a workload that is none of `tasks`, and a width that no value has.
    pub(super) fn check(&self, tasks: &[Task]) -> Result<(), Failure> {
        let (name, known) = (self.name(), Vec::from_iter(tasks.iter().map(Task::name)));
        let planned = self.plan.iter().map(|case| &case.workload);
        let mut named = planned.chain(self.value_bits.iter().map(|(workload, _)| workload));
        if let Some(workload) = named.find(|workload| !known.contains(&workload.as_str())) {
            let known = known.join(", ");
            return Err(format!("{name}: {workload:?} is none of the workloads {known}").into());
        }
        match self.value_bits.iter().find(|(_, bits)| !VALUE_BITS.contains(bits)) {
            Some((workload, bits)) => {
                let fault =
                    format!("value_bits for {workload} is {bits}, but must be from 1 to 63");
                Err(format!("{name}: {fault}").into())
            }
            None => Ok(()),
        }
    }

    pub(super) fn open(&self, instance: Instance) -> Result<Box<dyn Subject>, Stop> {
        (self.open)(instance, self.keygen_seeds)
    }

    pub(super) fn bits(&self, workload: &str) -> Option<u32> {
        self.value_bits.iter().rfind(|(changed, _)| *changed == workload).map(|&(_, bits)| bits)
    }

    pub(super) fn is_giant(&self, workload: &str, n: usize) -> bool {
        self.plan.iter().any(|case| case.giant && (&*case.workload, case.n) == (workload, n))
    }

    /// The description as a results file holds it.
    pub(super) fn record(&self) -> Preset {
        let Description { preset, class, security, assumption, .. } = &self.description;
        let mut record = Preset::new(self.scheme, preset, security.bits(), assumption);
        if let Security::Insecure(reason) = security {
            record.insecure_reason = Some(reason.clone());
        }
        record.notion = Some(self.description.notion.clone());
        record.function_class = Some(class.to_string());
        let caveat = self.description.caveat.clone();
        if self.description.unreviewed {
            record.unreviewed = Some(caveat.unwrap_or_else(|| "unreviewed".into()));
        } else {
            record.caveat = caveat;
        }
        record.hiding = Some(self.description.hiding);
        record.build.clone_from(&self.build);
        record.succinct = Some(self.description.succinct);
        record.amortised = Some(self.description.amortised);
        // The trait demands it: `sign` takes a dataset's name.
        record.many_datasets = Some(true);
        record.composable = Some(self.description.composable);
        record.post_quantum = Some(self.description.post_quantum);
        record
    }
}

impl fmt::Debug for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Entry").field("name", &self.name()).finish_non_exhaustive()
    }
}
