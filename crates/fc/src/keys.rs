//! The construction's three keys.

use hs_core::{Error, Limits, progress::Stage, rng::Seed, wire::bounded};
use hs_curve::{G1Affine, G1Projective, Table, Weight, normalize};
use hs_lhs::{PublicKey, SecretKey, label};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use zeroize::ZeroizeOnDrop;

use crate::{Commitment, Setup};

/// With the two secret tables, a tag costs one full and one short multiplication.
#[derive(Debug, Serialize, Deserialize, ZeroizeOnDrop)]
pub struct Signer {
    pub(crate) lhs: SecretKey,
    /// `v·H_i`.
    pub(crate) labels: Table<G1Affine>,
    /// `Σ w_l·B_{l,i}`.
    pub(crate) bases: Table<G1Affine>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Server<K> {
    pub(crate) bases: Bases,
    pub(crate) opening: K,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Verifier<K> {
    pub(crate) lhs: PublicKey,
    /// `H_i`, which anyone can recompute; reading one is a hundred times faster.
    pub(crate) labels: Table<G1Affine>,
    pub(crate) bases: Bases,
    pub(crate) checking: K,
}

/// `B_{l,i}`, a table for each `l`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Bases(#[serde(deserialize_with = "bounded::<_, _, 64>")] Vec<Table<G1Affine>>);

impl Bases {
    /// The commitment to the vector whose entries are `(slot, weight) = entry(k, &items[k])`.
    pub fn commit<T: Sync>(
        &self,
        items: &[T],
        entry: impl Fn(usize, &T) -> (usize, Weight) + Sync,
    ) -> Result<Vec<G1Projective>, Error> {
        self.0.iter().map(|bases| bases.combine_vartime(items, &entry)).collect()
    }
}

type Material<C> =
    (Signer, Server<<C as Commitment>::OpeningKey>, Verifier<<C as Commitment>::CheckingKey>);

pub(crate) fn generate<C: Commitment>(
    commitment: &C,
    limits: &Limits,
    seed: &Seed,
) -> Result<Material<C>, Error> {
    let Setup { bases, opening, checking } = commitment.setup(limits, seed)?;
    let (secret, public) = SecretKey::generate(seed, bases.len());

    let stage = Stage::start("labelling slots", limits.max_values() as u64);
    let slot = |i| {
        let terms = bases.iter().zip(secret.w()).map(|(bases, w)| Ok(bases.get(i)? * **w));
        let (label, base) = (label(i), terms.sum::<Result<G1Projective, Error>>()?);
        stage.advance(1);
        Ok((label, (label * **secret.v(), base)))
    };
    let (labels, (secret_labels, secret_bases)): (Vec<_>, (Vec<_>, Vec<_>)) =
        (0..limits.max_values()).into_par_iter().map(slot).collect::<Result<_, Error>>()?;

    let table = |points: &[G1Projective]| Table::new(&normalize(points));
    let bases = Bases(bases);
    Ok((
        Signer { lhs: secret, labels: table(&secret_labels), bases: table(&secret_bases) },
        Server { bases: bases.clone(), opening },
        Verifier { lhs: public, labels: table(&labels), bases, checking },
    ))
}
