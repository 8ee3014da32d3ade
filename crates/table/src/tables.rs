//! The tables that a question reads, put together from the signed parts that a server holds.

use hs_core::Fingerprint;
use hs_core::wire::Bytes;
use hs_query::crew::Crew;
use serde::{Deserialize, Serialize};

use crate::backend::{self, Chosen};
use crate::chain::{self, Chain, Dataset};
use crate::error::{Error, Invalid, Result};
use crate::expected::{Expected, Wanted};
use crate::manifest::Manifest;
use crate::plan::{Capacity, Plan};
use crate::question::Question;
use crate::server::Server;
use crate::signer::SignedTable;

/// What every machine knows of a part.
#[derive(Clone, Serialize, Deserialize)]
pub struct About {
    pub scheme: String,
    pub key: Fingerprint,
    pub manifest: Manifest,
    pub fingerprint: Fingerprint,
    pub certificate: Bytes,
}

pub struct Part<'a> {
    /// The place of its table in the plan.
    pub table: usize,
    pub about: About,
    /// Unless another machine holds it.
    pub signed: Option<&'a SignedTable>,
}

/// At least one table, in the order of their plan.
pub struct Tables<'a> {
    /// Each as one manifest.
    pub manifests: Vec<Manifest>,
    /// Their datasets, table by table, in two forms.
    pub chains: Vec<Chain>,
    pub datasets: Vec<Dataset>,
    /// The parts of those in turn.
    pub parts: Vec<Part<'a>>,
    pub crew: Crew<'a>,
}

/// The parts of one dataset, in order.
type Held<'a> = (Wanted, Vec<Part<'a>>);

impl<'a> Tables<'a> {
    /// Plans `question` for a key of this `capacity`. All machines call it together.
    pub fn read_by(
        question: &Question,
        server: &Server<'a>,
        capacity: &Capacity,
    ) -> Result<(Tables<'a>, Plan)> {
        let (mut held, sources) = by_dataset(server)?;
        let all = Tables::of(held.iter(), server.crew)?;
        let absent = sources.absent_from(&all.datasets);
        let plan = Plan::among(question, &all.manifests, &absent, capacity).map_err(|error| {
            let Error::Invalid(Invalid::Lacks(table)) = &error else { return error };
            sources
                .wanted()
                .iter()
                .find(|it| it.table == *table)
                .map_or(error, |it| it.absent().into())
        })?;

        let mut read = Vec::new();
        for (table, &index) in plan.reads().iter().enumerate() {
            let name = &all.manifests[index].dataset;
            let own = Vec::from_iter(held.extract_if(.., |(wanted, _)| wanted.table == *name));
            let mut listed = sources.wanted().iter().filter(|it| it.table == *name);
            if let Some(lacking) = listed.find(|it| own.iter().all(|(wanted, _)| wanted != *it)) {
                return Err(lacking.absent().into());
            }
            read.extend(own.into_iter().map(|(wanted, parts)| {
                (wanted, parts.into_iter().map(|part| Part { table, ..part }).collect())
            }));
        }
        let mut tables = Tables::of(read.iter(), server.crew)?;
        chain::check_size(&tables.chains)?;
        tables.parts = read.into_iter().flat_map(|(_, parts)| parts).collect();
        Ok((tables, plan))
    }

    /// The tables of these datasets, as yet without their parts.
    fn of<'h>(held: impl Iterator<Item = &'h Held<'h>>, crew: Crew<'a>) -> Result<Tables<'a>> {
        let (mut chains, mut datasets) = (Vec::new(), Vec::new());
        for (wanted, parts) in held {
            let About { key, manifest, .. } = &parts[0].about;
            if parts.len() > 1 && parts.iter().all(|part| part.about.manifest.place.is_default()) {
                return Err(Error::SameDataset([
                    manifest.dataset.clone(),
                    manifest.dataset.clone(),
                ]));
            }
            let mut chain = Chain::lone(*key, manifest.clone());
            chain.table.clone_from(&wanted.table);
            parts[1..].iter().try_for_each(|part| chain.push(&part.about.manifest))?;
            let signings = Vec::from_iter(parts.iter().map(|part| part.about.fingerprint));
            chain.check(&signings)?;
            datasets.push(chain.dataset(&signings)?);
            chains.push(chain);
        }
        Ok(Tables {
            manifests: chain::tables(&chains, &datasets)?,
            chains,
            datasets,
            parts: vec![],
            crew,
        })
    }

    pub fn backend(&self) -> Result<&'static Chosen> {
        backend::of(&self.parts[0].about.scheme, &self.manifests[0])
    }

    pub fn names(&self) -> Vec<&str> {
        self.manifests.iter().map(|table| table.dataset.as_str()).collect()
    }

    /// The cells of each part of each table, if they are typed and all at hand.
    pub fn cells(&self) -> Result<Option<Vec<Vec<&'a hs_query::Table>>>> {
        let backend = self.backend()?;
        let cells =
            |parts: &[Part<'a>]| parts.iter().map(|part| backend.cells(part.signed?)).collect();
        Ok(self.parts.chunk_by(|a, b| a.table == b.table).map(cells).collect())
    }
}

/// The parts of all machines, table by table, and the sources that they are sorted by. Without any,
/// each dataset is a table.
fn by_dataset<'a>(server: &Server<'a>) -> Result<(Vec<Held<'a>>, Expected)> {
    let mut own = Vec::new();
    for signed in server.signed {
        let (scheme, manifest) = (signed.scheme().to_owned(), signed.manifest().clone());
        let certificate = Bytes(backend::of(&scheme, &manifest)?.certificate(signed)?);
        let (key, fingerprint) = (signed.key_fingerprint(), signed.fingerprint());
        own.push(About { scheme, key, manifest, fingerprint, certificate });
    }
    let mut parts = Vec::new();
    for (machine, described) in server.crew.each(own)?.into_iter().enumerate() {
        let signed = |index: usize| (machine == server.crew.number()).then(|| server.signed[index]);
        let part = |(index, about)| Part { table: 0, about, signed: signed(index) };
        parts.extend(described.into_iter().enumerate().map(part));
    }
    if let Some(other) = parts.iter().find(|part| part.about.scheme != parts[0].about.scheme) {
        let (found, key) = (other.about.scheme.clone(), parts[0].about.scheme.clone());
        return Err(Error::WrongKey(crate::Mismatch::Scheme { found, key }));
    }

    let sources = sources(server, &parts)?;
    parts.sort_by_key(|part| part.about.manifest.place.index);
    let mut held = Vec::new();
    for wanted in sources.wanted() {
        let own =
            parts.extract_if(.., |part| wanted.is(part.about.key, &part.about.manifest.dataset));
        held.push((wanted.clone(), Vec::from_iter(own)));
    }
    if let Some(About { key, manifest, .. }) = parts.pop().map(|part| part.about) {
        return Err(Error::NoSource { dataset: manifest.dataset, key });
    }
    held.retain(|(_, parts)| !parts.is_empty());
    let first_of = |table: &String| sources.wanted().iter().position(|it| it.table == *table);
    held.sort_by_cached_key(|(wanted, _)| first_of(&wanted.table));
    Ok((held, sources))
}

/// The lead's sources. Only their names and keys matter to a server.
fn sources(server: &Server, parts: &[Part]) -> Result<Expected> {
    let listed = server.sources.iter().flat_map(|sources| sources.wanted());
    let listed = listed.map(|it| (it.table.clone(), it.dataset.clone(), it.key));
    let mut wanted = Vec::from_iter(
        server
            .crew
            .shared(Vec::from_iter(listed))?
            .into_iter()
            .map(|(table, dataset, key)| Wanted { table, key, ..Wanted::new(dataset) }),
    );
    if wanted.is_empty() {
        for About { key, manifest, .. } in parts.iter().map(|part| &part.about) {
            if !wanted.iter().any(|it| it.is(*key, &manifest.dataset)) {
                wanted.push(Wanted { key: Some(*key), ..Wanted::new(&manifest.dataset) });
            }
        }
        // Only sources can say that two signers' datasets of one name are one table.
        crate::manifest::check_distinct(wanted.iter().map(|it| it.dataset.as_str()))?;
    }
    let sources = Expected::of(wanted).filter(|_| !parts.is_empty());
    let sources = sources.ok_or_else(|| Error::Undefined("no signed table is given".into()))?;
    sources.check_distinct().map(|()| sources)
}
