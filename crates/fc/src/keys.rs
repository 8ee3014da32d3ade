//! The construction's three keys.

use hs_core::{Error, Limits, progress::Stage, rng::Seed, wire::bounded};
use hs_curve::{G1Affine, G1Projective, G2Affine, PointTable, Weight, normalize};
use hs_lhs::{PublicKey, SecretKey, label};
use rayon::prelude::*;
use serde::{Deserialize, Deserializer, Serialize};
use zeroize::ZeroizeOnDrop;

use crate::{Commitment, Setup, in_subgroup};

/// With the two secret tables, a tag costs one full and one short multiplication.
#[derive(Debug, Serialize, Deserialize, ZeroizeOnDrop)]
pub struct Signer {
    pub(crate) lhs: SecretKey,
    /// `v·H_i`.
    #[serde(deserialize_with = "in_subgroup")]
    pub(crate) labels: PointTable<G1Affine>,
    /// `Σ w_l·B_{l,i}`.
    #[serde(deserialize_with = "in_subgroup")]
    pub(crate) bases: PointTable<G1Affine>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Server<K> {
    pub(crate) bases: Bases,
    pub(crate) opening: K,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Verifier<K> {
    #[serde(deserialize_with = "lhs_in_subgroup")]
    pub(crate) lhs: PublicKey,
    /// `H_i`, which anyone can recompute; reading one is a hundred times faster.
    #[serde(deserialize_with = "in_subgroup")]
    pub(crate) labels: PointTable<G1Affine>,
    pub(crate) bases: Bases,
    pub(crate) checking: K,
}

impl Signer {
    /// Refuses tables of other sizes than the limits call for.
    pub(crate) fn check_lengths(&self, limits: &Limits) -> Result<(), Error> {
        self.labels.check_len(limits.max_values())?;
        self.bases.check_len(limits.max_values())
    }
}

impl<K> Verifier<K> {
    /// As [`Signer::check_lengths`].
    pub(crate) fn check_lengths(&self, limits: &Limits) -> Result<(), Error> {
        self.lhs.check_width(self.bases.0.len())?;
        self.labels.check_len(limits.max_values())?;
        self.bases.check_lengths(limits)
    }
}

fn lhs_in_subgroup<'de, D: Deserializer<'de>>(from: D) -> Result<PublicKey, D::Error> {
    in_subgroup::<D, G2Affine>(from).map(PublicKey::from)
}

/// `B_{l,i}`, a table for each `l`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Bases(#[serde(deserialize_with = "bounded::<_, _, 64>")] Vec<Basis>);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
struct Basis(#[serde(deserialize_with = "in_subgroup")] PointTable<G1Affine>);

impl Bases {
    /// As [`Signer::check_lengths`].
    pub fn check_lengths(&self, limits: &Limits) -> Result<(), Error> {
        self.0.iter().try_for_each(|Basis(bases)| bases.check_len(limits.max_values()))
    }

    /// The commitment to the vector whose entries are `(slot, weight) = entry(k, &items[k])`.
    pub fn commit<T: Sync>(
        &self,
        items: &[T],
        entry: impl Fn(usize, &T) -> (usize, Weight) + Sync,
    ) -> Result<Vec<G1Projective>, Error> {
        self.0.iter().map(|Basis(bases)| bases.combine_vartime(items, &entry)).collect()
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

    let table = |points: &[G1Projective]| PointTable::new(&normalize(points));
    let bases = Bases(bases.into_iter().map(Basis).collect());
    Ok((
        Signer { lhs: secret, labels: table(&secret_labels), bases: table(&secret_bases) },
        Server { bases: bases.clone(), opening },
        Verifier { lhs: public, labels: table(&labels), bases, checking },
    ))
}
