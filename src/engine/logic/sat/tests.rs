//! Random clauses, against trying every assignment.

use proptest::prelude::*;

use super::{Lit, Solver};

const VARS: usize = 10;

fn lit() -> impl Strategy<Value = Lit> {
    (2..2 * VARS as u32 + 2).prop_map(Lit)
}

fn is_true(lit: Lit, bits: u32) -> bool {
    (bits >> (lit.var() - 1) & 1 == 1) == lit.is_positive()
}

proptest! {
    #![proptest_config(crate::engine::seeded(300))]

    #[test]
    fn searches_under_assumptions_agree_with_trying_every_assignment(
        clauses in prop::collection::vec(prop::collection::vec(lit(), 3..6), 30..90),
        rounds in prop::collection::vec(prop::collection::vec(lit(), 0..5), 8),
    ) {
        let mut solver = Solver::default();
        for _ in 0..VARS {
            solver.new_lit();
        }
        clauses.iter().for_each(|clause| solver.add_clause(clause.iter().copied()));
        let meets = |bits| clauses.iter().all(|clause| clause.iter().any(|it| is_true(*it, bits)));
        let models: Vec<u32> = (0..1 << VARS).filter(|bits| meets(*bits)).collect();
        let allows = |lits: &[Lit]| models.iter().any(|bits| lits.iter().all(|it| is_true(*it, *bits)));
        for (round, assumptions) in rounds.iter().enumerate() {
            if round == 4 {
                solver.probe(1000).unwrap();
            }
            prop_assert_eq!(solver.solve(assumptions, u64::MAX).unwrap(), Some(allows(assumptions)));
            if allows(assumptions) {
                let bits = (0..VARS).map(|at| u32::from(solver.now().is_true(Lit::of_var(at + 1))) << at).sum();
                prop_assert!(meets(bits) && assumptions.iter().all(|it| is_true(*it, bits)));
            } else {
                let core = solver.core();
                prop_assert!(!allows(&core) && core.iter().all(|it| assumptions.contains(it)));
            }
        }
    }
}
