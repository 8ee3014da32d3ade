use hs_core::{
    BigInt, Error, Program,
    program::{Builder, Interval, Wire},
    rng::{Rng, seeded},
};

fn build(output: impl Fn(&mut Builder, [Wire; 3]) -> Wire) -> Result<Program, Error> {
    let mut b = Builder::new();
    let x = [0, 1, 2].map(|slot| b.input(slot));
    let output = output(&mut b, x);
    b.build([output])
}

#[test]
fn results_are_exact_past_128_bits() {
    let program = build(|b, x| b.pow(x[0], 5)).unwrap();
    assert_eq!(program.evaluate(&[i64::MIN]).unwrap(), [BigInt::from(i64::MIN).pow(5)]);
    assert_eq!((program.degree(), program.depth(), program.slots()), (5, 3, &[0][..]));
}

#[test]
fn constant_programs_are_refused_however_they_are_written() {
    let identity = |b: &mut Builder, [x, y, _]: [Wire; 3]| {
        let (sum, difference) = (b.add(x, y), b.sub(x, y));
        let terms = [(1, b.mul(sum, difference)), (-1, b.mul(x, x)), (1, b.mul(y, y))];
        b.linear(terms, 7)
    };
    let constants = [
        build(|b, x| b.sub(x[0], x[0])),
        build(|b, _| b.constant(3)),
        build(identity),
        Program::weighted_sum(&[0, 0]),
        Program::variance(0),
    ];
    assert!(constants.iter().all(|program| matches!(program, Err(Error::ConstantProgram))));
    assert!(Program::weighted_sum(&[(1 << 61) - 1]).is_ok());
    assert!(build(|b, x| (0..5).fold(x[0], |x, _| b.scale(1 << 62, x))).is_ok());
}

#[test]
fn faults_of_the_builder_are_named() {
    let foreign = Builder::new().input(0);
    let faults = [
        (build(|b, x| b.mul(x[0], foreign)), "another builder"),
        (build(|b, _| b.input(usize::MAX)), "this many values"),
        (Builder::new().build([]), "no output"),
        (Program::variance(usize::MAX), "gates and terms"),
    ];
    for (program, cause) in faults {
        assert!(program.unwrap_err().to_string().contains(cause), "{cause}");
    }
}

#[test]
fn runaway_values_are_refused_and_bounded_ones_run_at_any_depth() {
    let program = build(|b, x| (0..100).fold(x[0], |x, _| b.mul(x, x))).unwrap();
    assert_eq!((program.degree(), program.depth()), (u32::MAX, 100));
    assert!(matches!(program.evaluate(&[2]), Err(Error::InvalidProgram(_))));
    assert!(matches!(program.intervals(0..=2), Err(Error::InvalidProgram(_))));
    assert_eq!(program.intervals(-1..=1).unwrap(), [Interval::new(0.into(), 1.into())]);
}

#[test]
fn intervals_hold_every_result() {
    let mut rng = seeded(1);
    for _ in 0..200 {
        let mut below = |bound: usize| rng.next_u64() as usize % bound;
        let mut b = Builder::new();
        let mut wires = vec![b.input(0), b.input(1)];
        for _ in 0..5 {
            let (u, v) = (wires[below(wires.len())], wires[below(wires.len())]);
            let [c, d, e] = [0; 3].map(|_| below(9) as i64 - 4);
            wires.push(if below(2) == 0 { b.mul(u, v) } else { b.linear([(c, u), (d, v)], e) });
        }
        let (program, min) = (b.build(wires).unwrap(), below(9) as i64 - 6);
        let range = min..=min + 3;
        let intervals = program.intervals(range.clone()).unwrap();
        for (x, y) in range.clone().flat_map(|x| range.clone().map(move |y| (x, y))) {
            let results = program.evaluate(&[x, y]).unwrap();
            assert!(intervals.iter().zip(&results).all(|(interval, y)| interval.contains(y)));
        }
    }
}

#[test]
fn an_interval_is_tight_at_its_ends_and_at_the_modulus() {
    let interval = &Program::weighted_sum(&[2, -1]).unwrap().intervals(0..=10).unwrap()[0];
    let members = [-11, -10, 20, 21].map(|y| interval.contains(&y.into()));
    assert_eq!(members, [false, true, true, false]);
    assert!(interval.check_below(&31.into()).is_ok());
    assert!(matches!(interval.check_below(&30.into()), Err(Error::ResultTooWide { .. })));
}

#[test]
fn the_digest_follows_the_live_gates_alone() {
    let digest = |output: fn(&mut Builder, [Wire; 3]) -> Wire| build(output).unwrap().digest();
    let with_dead_gate = digest(|b, x| {
        b.mul(x[2], x[2]);
        b.add(x[0], x[1])
    });
    assert_eq!(with_dead_gate, Program::weighted_sum(&[1, 1]).unwrap().digest());
    let all = [
        with_dead_gate,
        digest(|b, x| b.add(x[0], x[2])),
        digest(|b, x| b.sub(x[0], x[1])),
        digest(|b, x| b.mul(x[0], x[1])),
        digest(|b, x| b.linear([(1, x[0]), (1, x[1])], 1)),
    ];
    assert_eq!(std::collections::HashSet::from(all).len(), all.len());
    assert_eq!(
        Program::variance(2).unwrap().digest().to_string(),
        "774036cf171fa166321f23ef0533394803b85b7b970c388bb9a9313f8bc57867"
    );
}

#[test]
fn a_program_is_read_back_whole() {
    use hs_core::Encoding;
    let mut b = Builder::new();
    let (far, near, seven) = (b.input(usize::MAX - 1), b.input(0), b.constant(7));
    let linear = b.linear([(i64::MIN, far), (i64::MAX, near), (1, seven)], -1);
    let square = b.mul(linear, linear);
    let program = b.build([square, seven, near, square]).unwrap();
    let read = Program::from_bytes(&program.to_bytes()).unwrap();
    assert_eq!((read.gates(), read.outputs()), (program.gates(), program.outputs()));
    assert_eq!(read.digest(), program.digest());
}

#[test]
fn words_that_no_builder_gives_are_no_program() {
    use hs_core::{Encoding, envelope::Header};
    let read = |words: &[i64], outputs: &[i64]| {
        let mut file = Vec::new();
        Header::new("", "program", [0; 32].into()).write(&mut file, &(words, outputs)).unwrap();
        Program::from_bytes(&file).map_err(|error| error.to_string())
    };
    assert_eq!(read(&[0, 0, 0, 1, 2, 0, 1], &[2]).unwrap().evaluate(&[3, 5]).unwrap(), [15.into()]);
    let cases: [(&[i64], &[i64], &str); 11] = [
        (&[0, 0, 2, 0], &[1], "cut short"),
        (&[0, 0, 1, 0, i64::MAX, 1, 0], &[1], "cut short"),
        (&[0, 0, 3, 0, 0], &[1], "cut short"),
        (&[0, 0, 2, 0, 1], &[1], "no earlier gate"),
        (&[0, 0], &[-1], "no earlier gate"),
        (&[0, 0], &[], "no output"),
        (&[0, 1, 0, 0, 2, 0, 1], &[2], "valid order"),
        (&[0, 0, 0, 1], &[0], "valid order"),
        (&[0, 0, 1, 0, 2, 0, 0, 1, 0], &[1], "valid order"),
        (&[0, 0, 1, 0, 2, 1, 0, -1, 0], &[1], "constant"),
        (&[0, -1], &[0], "this many values"),
    ];
    for (words, outputs, cause) in cases {
        let error = read(words, outputs).unwrap_err();
        assert!(error.contains(cause), "{words:?}: {error}");
    }
}
