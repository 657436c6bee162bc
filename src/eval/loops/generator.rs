//! A comprehension that is a library function's first argument, and hands it each item in turn.

use super::comprehension::collect_list;
use super::level::{Loop, Taker};
use super::output::{Output, fold_up};
use crate::eval::machine::Jump;
use crate::eval::solve::Guarded;
use crate::eval::{Builder, Eval, Expr, Frame, Machine, Site, closure};
use crate::ir::{Collect, Kind, Node};
use crate::library::{Builtin, Fold, Intrinsic, Overload};
use crate::runtime::stack::deeper;
use crate::value::{self, Sink, Value};

pub struct Generator {
    run: Loop,
    must_finish: bool,
}

impl Generator {
    pub fn feed(
        &self,
        m: &mut Machine,
        f: &mut Frame,
        site: &Site,
        may_stop: bool,
        sink: &mut Sink,
    ) -> value::Result<()> {
        let mut output =
            Output::Library { sink: Some(sink), site, may_stop: may_stop && !self.must_finish };
        match (self.run)(m, f, &mut output) {
            Err(_) if m.jump != Jump::StopFeeding => Err(m.suspend()),
            _ => Ok(()),
        }
    }

    pub fn folded(self, fold: Fold, site: Box<Site>) -> Expr {
        closure(move |m, f| fold_up(m, f, &self.run, fold, &site))
    }

    pub fn collect(&self, m: &mut Machine, f: &mut Frame, site: &Site) -> Eval<Value> {
        collect_list(&self.run, m, f, &site.whole)
    }
}

impl Builder<'_> {
    /// `node` as the first of the `args` of a library call, if it is fed to that.
    pub(in crate::eval) fn generator(
        &mut self,
        node: &Node,
        overloads: &[Overload],
        args: &[Node],
    ) -> Option<Generator> {
        let (Kind::Comprehension(comprehension), true) = (&node.kind, node.is_stream()) else {
            return None;
        };
        let must_finish = comprehension.collect == Collect::WholeStream;
        let mut builtins = overloads.iter().map(|overload| overload.builtin);
        let taker = builtins.find(|builtin| builtin.takes_guarded_items && !must_finish);
        let is_quantifier =
            |it: &&Builtin| it.intrinsic == Some(Intrinsic::Quantifier) && args.len() == 1;
        let taker =
            taker.map(|builtin| Taker(Some(builtin).filter(is_quantifier).and_then(|it| it.fold)));
        let mut run = deeper(|| self.loops(comprehension, taker));
        let guarded =
            taker.map(|_| self.guarded(&node.span, [node])).filter(Guarded::may_change_vars);
        if let Some(guarded) = guarded {
            // An unknown item of `any`, `all` or `first` leaves a guard on those after it.
            run = Box::new(move |m, f, output| {
                let depth =
                    |m: &Machine| m.solving.last().map(|statement| statement.owner.guard_depth());
                let (before, outcome) = (depth(m), run(m, f, output));
                if depth(m) > before { guarded.refuse_changes(m).and(outcome) } else { outcome }
            });
        }
        Some(Generator { run, must_finish })
    }
}
