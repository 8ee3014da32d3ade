//! Tests of the whole scheme that need to reach inside keys and proofs.

mod forgeries;
mod hostile;

use hs_core::{BigInt, DatasetId, Encoding, Error, Keys, Program, Proof, Scheme, SignedDataset};

use crate::kernels::{FORCED, Simd};
use crate::testing::stream;
use crate::{Gvw15, Preset};

/// An honest proof of the variance of two values.
struct Run {
    scheme: Gvw15,
    keys: Keys<Gvw15>,
    signed: SignedDataset<Gvw15>,
    program: Program,
    result: Vec<BigInt>,
    proof: Proof<Gvw15>,
}

impl Run {
    fn new(preset: Preset) -> Self {
        let (scheme, program) = (Gvw15::new(preset), Program::variance(2).unwrap());
        let limits = scheme.limits_for(&program, -9..=9).unwrap().allow_insecure();
        let keys = scheme.keygen(&limits, &mut stream(1)).unwrap();
        let signed = scheme.sign(&keys.signing, b"data", &[-3, 7], &mut stream(2)).unwrap();
        let (result, proof) = scheme.eval(&keys.evaluation, &signed, &program).unwrap();
        let run = Self { scheme, keys, signed, program, result, proof };
        run.verify(&run.result, &run.proof).unwrap();
        run
    }

    fn verify(&self, result: &[BigInt], proof: &Proof<Gvw15>) -> Result<(), Error> {
        let dataset = DatasetId::new("data", 2);
        self.scheme.verify(&self.keys.verifying, &dataset, &self.program, result, proof)
    }

    fn encodings(&self) -> [Vec<u8>; 5] {
        let Keys { signing, evaluation, verifying, .. } = &self.keys;
        let (signed, proof) = (self.signed.to_bytes(), self.proof.to_bytes());
        [signing.to_bytes(), evaluation.to_bytes(), verifying.to_bytes(), signed, proof]
    }
}

#[test]
fn seeded_output_is_the_same_at_any_thread_count_and_instruction_set() {
    for &preset in Preset::ALL {
        let mut outputs = (1..).zip(Simd::available()).map(|(threads, simd)| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
            let pool = pool.start_handler(move |_| FORCED.set(Some(simd))).build().unwrap();
            let run = pool.install(|| Run::new(preset));
            assert_eq!(run.keys.evaluation.material().ring().simd(), simd);
            run.encodings()
        });
        let portable = outputs.next().unwrap();
        assert!(portable == Run::new(preset).encodings(), "{preset:?}");
        assert!(outputs.all(|output| output == portable), "{preset:?}");
    }
}
