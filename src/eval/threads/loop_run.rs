//! A comprehension's outermost loop, which hands its passes to the workers once it has run for
//! long enough. This thread still takes the items and gathers the results, in order.

use std::cell::Cell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::Scheduler;
use super::batches::{Batch, Dispatcher, Job, Sent};
use super::captures::Captures;
use super::parallel_loop::ParallelLoop;
use crate::analyse::{Variables, effects_of};
use crate::diagnostic::Span;
use crate::eval::code::Needs;
use crate::eval::loops::level::{Level, Loop, Tail};
use crate::eval::loops::output::Output;
use crate::eval::{Builder, Eval, Frame, Machine};
use crate::ir::{Clause, Comprehension, Node, Pattern, VarId};
use crate::runtime::limits::CancelOnDrop;
use crate::runtime::progress;
use crate::value::parcel::Unsent;
use crate::value::{Extent, Items, Value};

impl ParallelLoop {
    #[inline(never)]
    fn run_timed(&self, m: &mut Machine, f: &mut Frame, output: &mut Output) -> Eval<()> {
        let mut items = Items::NONE;
        self.level.start(m, f, self.level.gives_one_each(&self.tail), output, &mut items)?;
        let total = items.total();
        // Taking a sequence's items ahead of their turn might never end.
        let may_run_ahead = !output.may_stop()
            || items.extent() != Extent::Unknown && items.extent() != Extent::ENDLESS;
        let mut run = Run { parallel: self, items, total, taken: 0, is_outermost: false };
        m.looping(
            || total.unwrap_or(0),
            |m, is_outermost| {
                run.is_outermost = is_outermost;
                let (started, mut may_spread) = (Instant::now(), may_run_ahead);
                loop {
                    let next_look = if may_spread { (2 * run.taken).max(1) } else { usize::MAX };
                    run.make_passes(m, f, output, next_look)?;
                    if run.taken < next_look {
                        return Ok(());
                    }
                    may_spread = run.consider(m, f, output, started.elapsed())?;
                }
            },
        )
    }
}

/// One run of a loop.
struct Run<'a> {
    parallel: &'a ParallelLoop,
    items: Items,
    total: Option<usize>,
    taken: usize,
    is_outermost: bool,
}

impl Run<'_> {
    /// On this thread, until so many items are taken or there are no more.
    fn make_passes(
        &mut self,
        m: &mut Machine,
        f: &mut Frame,
        output: &mut Output,
        until: usize,
    ) -> Eval<()> {
        let (parallel, is_outermost, mut taken) = (self.parallel, self.is_outermost, self.taken);
        parallel.level.each.run(
            m,
            f,
            (&mut self.items, taken),
            #[inline(always)]
            |m, f| {
                if is_outermost {
                    progress::advance(1);
                }
                taken += 1;
                parallel.pass(m, f, output).map(|()| taken < until)
            },
        )?;
        self.taken = taken;
        Ok(())
    }

    fn bind_next(&mut self, m: &mut Machine, f: &mut Frame) -> Eval<bool> {
        let has_next = self.parallel.level.each.bind_numbered(m, f, &mut self.items, self.taken)?;
        self.count(has_next.into());
        Ok(has_next)
    }

    fn count(&mut self, taken: usize) {
        self.taken += taken;
        if self.is_outermost {
            progress::advance(taken);
        }
    }

    /// Spreads the rest if that should pay. Gives whether to think of it again later.
    #[cold]
    fn consider(
        &mut self,
        m: &mut Machine,
        f: &mut Frame,
        output: &mut Output,
        spent: Duration,
    ) -> Eval<bool> {
        let Some(Scheduler { pool, sources, .. }) = m.scheduler.as_deref() else {
            return Ok(false);
        };
        let parallel = self.parallel;
        let each = spent.as_secs_f64() / self.taken as f64;
        let left = self.total.map_or(self.taken + 1, |total| total.saturating_sub(self.taken));
        if spent < pool.patience / 4 {
            return Ok(true);
        }
        parallel.short_runs.set(0);
        if left < 2
            || each * (left as f64) < pool.patience.as_secs_f64()
            || !pool.is_due()
            || pool.size < 2
        {
            return Ok(true);
        }
        let costs = pool.costs();
        // What is left is a guess, so copying must also be in proportion to what is done.
        let budget = costs.budget(duration_of(left, each).min(10 * spent));
        if !costs.is_pass_worth_it(duration_of(1, each), self.is_counted())
            || budget / 2 < parallel.short_budget.get()
        {
            return Ok(true);
        }
        let local = |&slot: &usize| match m.seal.cell(&f[slot]) {
            Some(cell) => ((slot, true), cell.value.borrow().clone()),
            None => ((slot, false), f[slot].clone()),
        };
        let (script, locals) =
            ((&*m.functions, &*m.globals), parallel.read.iter().map(local).unzip());
        match Captures::pack(script, parallel.needs.clone(), locals, sources, budget) {
            Ok((captures, refs)) => {
                static JOBS: AtomicU64 = AtomicU64::new(0);
                let (id, fold) = (JOBS.fetch_add(1, Relaxed), output.fold());
                let job = Arc::new(Job { id, address: parallel.address, captures, fold, costs });
                let (pool, sources, cancel) =
                    (Arc::clone(pool), Rc::clone(sources), CancelOnDrop::default());
                let dispatcher = Dispatcher { pool, job, sources, refs, cancel };
                self.spread(m, f, output, dispatcher, each).map(|()| false)
            }
            Err(unsent) => {
                parallel.is_not_worth_it.set(unsent == Unsent::Unfit);
                parallel.short_budget.set(budget);
                Ok(unsent == Unsent::TooLarge)
            }
        }
    }

    /// Whether its passes can be handed out as a range.
    fn is_counted(&self) -> bool {
        matches!(self.items, Items::Ints(_)) && self.parallel.level.each.binds_one_name()
    }

    /// The next passes, at most `most`. An error in taking an item is left in the machine.
    fn next_batch(
        &mut self,
        m: &mut Machine,
        f: &mut Frame,
        most: usize,
    ) -> (Batch<Vec<Value>>, Eval<bool>) {
        if self.is_counted()
            && let Items::Ints(ints) = &mut self.items
        {
            let batch =
                ints.start..ints.start.saturating_add(most as i64).min(ints.end.max(ints.start));
            ints.start = batch.end;
            let (has_more, batch) = (ints.start < ints.end, Batch::Ints(batch));
            self.count(batch.len());
            return (batch, Ok(has_more));
        }
        let (mut count, mut values, mut has_more) = (0, Vec::new(), Ok(true));
        while count < most {
            has_more = self.bind_next(m, f);
            let Ok(true) = has_more else { break };
            values.extend(self.parallel.bound.iter().map(|&slot| f[slot].take()));
            count += 1;
        }
        (Batch::Rows(count, values), has_more)
    }

    /// Hands out the passes until they are all made, or until that goes wrong or does not pay.
    /// `each` is the seconds that a pass has taken so far.
    fn spread(
        &mut self,
        m: &mut Machine,
        f: &mut Frame,
        output: &mut Output,
        mut dispatcher: Dispatcher,
        mut each: f64,
    ) -> Eval<()> {
        let (parallel, started) = (self.parallel, Instant::now());
        let (costs, threads) = (dispatcher.job.costs, dispatcher.pool.size);
        let (mut queue, mut has_more, mut busy) = (VecDeque::<Sent>::new(), true, Duration::ZERO);
        let (mut last_error, mut first_reply) = (None, None);
        let span = &parallel.level.each.span;
        loop {
            while has_more && queue.len() < costs.batches {
                let left = self.total.map_or(usize::MAX, |total| total.saturating_sub(self.taken));
                let most = (costs.patience.as_secs_f64() / each) as usize;
                let most = most.min(left / (4 * threads)).min(costs.largest_batch());
                let (batch, more) = self.next_batch(m, f, most.max(1));
                has_more = matches!(more, Ok(true));
                last_error = more.is_err().then(|| m.take_error());
                let work = duration_of(batch.len(), each);
                queue.push_back(dispatcher.hand_out(batch, work));
            }
            let Some(sent) = queue.front_mut() else { break };
            let reply = dispatcher.receive(sent);
            let Some((items, took)) = reply.map_err(|halt| m.fail(halt.into(), span))? else {
                parallel.is_not_worth_it.set(true);
                break;
            };
            each = f64::midpoint(each, took.as_secs_f64() / sent.batch.len().max(1) as f64);
            queue.pop_front();
            output.gather(m, items, &parallel.item_span)?;
            busy += took;
            // Where copying takes longer than the work, the workers are mostly idle.
            let since =
                started.elapsed().saturating_sub(*first_reply.get_or_insert(started.elapsed()));
            if has_more && since > 50 * costs.patience && busy < since && !costs.patience.is_zero()
            {
                parallel.is_not_worth_it.set(true);
                has_more = false;
            }
        }
        drop(dispatcher);
        for batch in queue.into_iter().map(|sent| sent.batch) {
            parallel.run_batch(m, f, batch, output)?;
        }
        last_error.map_or(Ok(()), |error| Err(m.raise(error)))
    }
}

fn duration_of(passes: usize, seconds_each: f64) -> Duration {
    Duration::from_nanos((passes as f64 * seconds_each * 1e9) as u64)
}

impl Builder<'_> {
    /// Gives `usual`, the loop on one thread, what it needs to spread, if it may.
    pub fn spreading(
        &mut self,
        whole: &Comprehension,
        (level, tail, item_span): (Rc<Level>, Rc<Tail>, Span),
        usual: Loop,
    ) -> Loop {
        if !self.may_use_threads {
            return usual;
        }
        let (tables, all) = (self.tables, &self.functions[self.function.0].parallel_loops);
        let parts: Vec<&Node> =
            whole.clauses[1..].iter().map(Clause::node).chain([&whole.item]).collect();
        let patterns: Vec<&Pattern> = whole.clauses.iter().filter_map(Clause::pattern).collect();
        let Variables { used, declared } = Variables::of(tables, &patterns, &parts);
        let bound = Variables::of(tables, &patterns[..1], &[]).declared;
        let mut effects = effects_of(tables, parts.iter().copied());
        effects.writes.retain(|var| !declared.contains(var));
        effects.reads.retain(|var| !declared.contains(var));
        let is_fit = effects.is_quiet()
            && !effects.remembers_globally
            && !parts.iter().any(|part| part.leaves());
        if !is_fit || bound.iter().any(|&var| tables[var].is_shared) {
            return usual;
        }
        let mut named = Vec::new();
        parts.iter().for_each(|part| part.each(|node| named.extend(node.function())));
        let outer = used.difference(&declared).filter(|&&var| !tables[var].is_global());
        let slot = |var: &VarId| self.frame_index(*var);
        let parallel = Rc::new(ParallelLoop {
            address: (self.function, all.borrow().len()),
            level,
            tail,
            item_span,
            bound: bound.iter().map(slot).collect(),
            read: outer.map(slot).collect(),
            needs: Needs::of(tables, used.iter().copied(), named.into_iter()),
            reads_var: !effects.reads.is_empty(),
            short_runs: Cell::new(0),
            short_budget: Cell::new(0),
            is_not_worth_it: Cell::new(false),
        });
        all.borrow_mut().push(Rc::clone(&parallel));
        Box::new(move |m, f, output| {
            if parallel.is_timed(m, output) {
                parallel.run_timed(m, f, output)
            } else {
                usual(m, f, output)
            }
        })
    }
}
