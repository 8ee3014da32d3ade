//! The prose that the page, the Markdown and the LaTeX share.

use hs_text::units;

use crate::Results;

pub(crate) const TITLE: &str = "Homomorphic signatures compared";

pub(crate) const OPENING: &str = "With a homomorphic signature, a signer signs a dataset once \
    (sign). An untrusted server computes a function of it and derives a proof (eval). Anyone with \
    the verifying key checks the result from that proof (verify).";

pub(crate) const TERMS: &str = "A preset is a scheme with one set of parameters. A workload is the \
    function computed, and n is its size: as a rule, the number of signed values. Verify prepared \
    is what remains of verify once the verifier has precomputed for the function.";

pub(crate) const WARNING: &str = "Nothing here has been audited, and no preset is fit to protect \
    real data. One marked unreviewed is a construction of our own. One marked insecure can be \
    forged: never read its costs against the others.";

/// In Markdown.
pub(crate) const SECRECY: &str = "The server sees the data in every scheme here. To keep it from \
    the server, see [the comparison with encryption](secrecy.html).";

/// The usual workloads in the order of the report, and what each computes.
pub(crate) const WORKLOADS: [(&str, &str); 24] = [
    ("variance", "The variance of n values."),
    ("weighted-sum", "A weighted sum of n values."),
    ("covariance", "The covariance of two columns of n values."),
    ("dense", "A quadratic form in n values, with a coefficient on every product."),
    ("variance-32", "The variance of n values of 32 bits."),
    ("third-moment", "The third moment of n values."),
    ("deep", "A product of n + 1 values, as a circuit of depth n."),
    ("table-variance", "An SQL query for the variance of a column of n rows."),
    ("parts-365", "The variance of a column of n rows that were signed in 365 parts."),
    ("signers-10", "Query 1 of TPC-H, on about n line items from ten signers."),
    ("table-median", "An SQL query for the median of a column of n rows."),
    ("private-average", "An SQL query for whether a weighted average of n rows reaches a bound."),
    ("tpch-q1", "Query 1 of TPC-H, on about n line items: a summary of prices."),
    (
        "tpch-q3",
        "Query 3 of TPC-H, on about n line items: the ten largest unshipped orders, from three tables.",
    ),
    ("tpch-q4", "Query 4 of TPC-H, on about n line items: orders with a late item, by EXISTS."),
    (
        "tpch-q5",
        "Query 5 of TPC-H, on about n line items: revenue by nation, from a cycle of six tables.",
    ),
    ("tpch-q6", "Query 6 of TPC-H, on about n line items: one filtered sum."),
    (
        "tpch-q7",
        "Query 7 of TPC-H, on about n line items: trade between two nations, from five tables.",
    ),
    ("tpch-q8", "Query 8 of TPC-H, on about n line items: a market share, from seven tables."),
    (
        "tpch-q10",
        "Query 10 of TPC-H, on about n line items: the twenty customers who returned most, from four tables.",
    ),
    (
        "tpch-q12",
        "Query 12 of TPC-H, on about n line items: late items by mode of shipping, from two tables.",
    ),
    (
        "tpch-q14",
        "Query 14 of TPC-H, on about n line items: the share of promotions, from two tables.",
    ),
    ("tpch-q18", "Query 18 of TPC-H, on about n line items: the largest orders, by IN and HAVING."),
    (
        "tpch-q19",
        "Query 19 of TPC-H, on about n line items: a sum under three alternative conditions, from two tables.",
    ),
];

/// A heading, and what a reader must know to read what is under it.
pub(crate) struct Question {
    pub id: &'static str,
    pub title: &'static str,
    pub introduction: &'static str,
}

pub(crate) const COSTS: Question = Question {
    id: "costs",
    title: "What does each scheme cost?",
    introduction: "Times are medians with their 95% intervals. Times in one column that share a \
        letter, such as =a, overlap and are tied. Sizes are exact.",
};

pub(crate) const SCHEMES: Question = Question {
    id: "schemes",
    title: "What are these schemes?",
    introduction: "A published scheme is named by its authors' initials and its year. All the \
        code is ours.",
};

pub(crate) const LEVELS: Question = Question {
    id: "levels",
    title: "How much does the processor matter?",
    introduction: "A level is the widest kind of vector instruction that a run could use: avx512, \
        avx2 or portable. Most laptops have avx2. Times are in P, the time of one pairing in the \
        same run, which evens out the speed of machines and does not depend on the level.",
};

pub(crate) const LINEAR: Question = Question {
    id: "linear",
    title: "What does it cost to go beyond linear functions?",
    introduction: "bfkw09 proves weighted sums and nothing else. Each scheme that proves more is \
        set against it: on the same weighted sum, and on the variance of as many values.",
};

pub(crate) const ADVICE: Question = Question {
    id: "choose",
    title: "Which scheme should I use?",
    introduction: "Each answer weighs every preset that is not insecure, on the case that it \
        names. Time is the sum of keygen, sign, eval and verify. A tie in time goes to the smaller \
        download, which is the proof and the verifying key.",
};

pub(crate) const PAYOFF: Question = Question {
    id: "payoff",
    title: "When does a proof pay?",
    introduction: "The verifier's whole cost for one query: verify, the download of the proof, and \
        a share of the download of the verifying key. A proof pays below the line of the preset \
        that sends the data. Each line ends at the largest n that was measured.",
};

pub(crate) const GROWTH: Question = Question {
    id: "growth",
    title: "How do the costs grow with n?",
    introduction: "Both axes are logarithmic, and bars are 95% intervals.",
};

pub(crate) const TPCH: Question = Question {
    id: "tpch",
    title: "What does a proof of a business query cost?",
    introduction: "The queries of TPC-H, unedited, on tables with their ranges, keys and labels \
        declared. The largest table has about n rows, and 600,000 is scale factor 0.1. P is the time \
        of one pairing in the same run. Read figures from another machine as context, never as a \
        ratio. None of these is an audited result of TPC-H.",
};

pub(crate) const FEATURES: Question = Question {
    id: "features",
    title: "What does each preset offer?",
    introduction: "What each preset says of itself, on any case. Security is an estimate: the \
        lowest over the keys that were measured.",
};

pub(crate) const REFUSALS: Question = Question {
    id: "skipped",
    title: "What can a scheme not do?",
    introduction: "The cases that a scheme refused, on any number of threads, in its own words.",
};

pub(crate) const PUBLISHED: Question = Question {
    id: "published",
    title: "What have others published?",
    introduction: "Others' figures on their own cases, beside our nearest. They come from other \
        machines, other code and other parameters: read them as context, never as a ratio.",
};

pub(crate) const FLOORS: Question = Question {
    id: "floors",
    title: "How well tuned is each scheme?",
    introduction: "Each time over its floor: the price, in the same run, of the primitives that its \
        algorithm cannot avoid, divided among the threads. Near 1×, only a faster primitive or \
        another algorithm would help. The intervals are those of the times alone.",
};

pub(crate) const HISTORY: Question = Question {
    id: "history",
    title: "How have the times changed over commits?",
    introduction: "At the one n that each title names: by the clock, and in P, the time of one \
        pairing in the same run, which evens out the speed of machines.",
};

/// The name of an operation or an object, as a reader sees it.
pub(crate) fn heading(name: &str) -> String {
    name.replace('_', " ")
}

/// Where and when a suite ran.
pub(crate) fn provenance(results: &Results) -> String {
    let machines: Vec<_> = results.machines().map(ToString::to_string).collect();
    let merged = if results.times.iter().any(|row| row.pairing_ns.is_some()) {
        " Merged from several runs, each with its own P."
    } else {
        ""
    };
    format!(
        "Suite {}, commit {}, {}, on {}. One pairing (P) took {}.{merged}",
        results.suite,
        results.short_commit(),
        results.date.split('T').next().unwrap_or_default(),
        machines.join(" and on "),
        units::duration(results.pairing_ns),
    )
}
